"""Each query's method: its arguments, and the type of its reply."""

import json
import re
import subprocess
import sys
import types
import typing
import unittest
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import rado

ROOT = Path(__file__).resolve().parents[3]
TOWN, CRYPT, ISLAND = (rado.load(f"teaching/{name}") for name in ("town", "crypt", "island"))


def fits(value: Any, shape: Any) -> bool:
    """Whether a value has exactly this type, with no field missing or added."""
    origin, parts = typing.get_origin(shape), typing.get_args(shape)
    if typing.is_typeddict(shape):
        fields = typing.get_type_hints(shape)
        has_keys = type(value) is dict and shape.__required_keys__ <= value.keys() <= fields.keys()
        return has_keys and all(fits(value[key], fields[key]) for key in value)
    if origin in (typing.Union, types.UnionType):
        return any(fits(value, part) for part in parts)
    if origin is typing.Literal:
        return value in parts
    if origin is list:
        return type(value) is list and all(fits(part, parts[0]) for part in value)
    if origin is dict:
        return type(value) is dict and all(fits(part, parts[1]) for part in value.values())
    return type(value) is shape


def placed(logic: rado.Logic) -> rado.replies.Placement:
    reply = logic.generate(42)
    assert reply["possible"]
    return reply["placement"]


def calls() -> list[tuple[Callable[..., Any], dict[str, Any]]]:
    """Every method and every argument, in every form of reply."""
    stuck = {"items": {"Coffin": "Mace", "Urn": "Key", "Niche": "Key", "Grave": "Crown"}}
    lost = {"items": {"Coffin": "Crown", "Shelf": "Key", "Altar": "Key", "Grave": "Mace"}}
    clash = {"placement": {"items": {"Shelf": "Key", "Altar": "Key"}}}
    barred = {"placement": {"items": {"Grave": "Key"}}}
    doors = {"random": {"seal": "Sun"}, "items": {"Roof": "Sun"}, "shuffles": {"Doors": {"Boathouse": "Inn"}}}
    so_far = {"have": {"Key": 1}, "done": ["Grave"], "skip": ["Urn"], "at": "Hall"}
    whole: list[tuple[rado.Logic, dict[str, Any]]] = [
        (logic, {"placement": placed(logic)}) for logic in (TOWN, CRYPT, ISLAND)
    ]
    whole += [(CRYPT, {"placement": stuck}), (CRYPT, {"placement": lost})]
    return [
        *((logic.list, {}) for logic in (TOWN, ISLAND)),
        (TOWN.generate, {"seed": "text", "fair": True, "settings": {"doors": False}, "budget_ms": 100_000}),
        (TOWN.generate, {"seed": 1, "placement": doors}),
        (
            TOWN.generate,
            {
                "seed": 1,
                "placement": {"items": {"Counter": "Oar"}, "shuffles": {"Doors": {"Boathouse": "Shop"}}},
            },
        ),
        (CRYPT.generate, {"seed": 2**70, "engine": "z3"}),
        *(
            (getattr(logic, name), given)
            for logic, given in whole
            for name in ("verify", "required", "spoiler", "hints")
        ),
        (CRYPT.reach, so_far),
        (CRYPT.contested, {"have": {"Key": 1}}),
        (CRYPT.where, {"item": "Key", "engine": "varisat"}),
        (CRYPT.where, {"item": "Mace", "assume": True, "have": {"Key": 1}}),
        (CRYPT.needs, {"target": "Coffin", "limit": 1, **so_far}),
        (CRYPT.needs, {"target": "goal", "minimum": True}),
        *((CRYPT.why_not, given) for given in ({}, clash, barred)),
        (CRYPT.blocked, {"target": "Coffin", "placement": lost}),
        (CRYPT.formula, {"region": "Crypt", "limit": 10}),
        (ISLAND.formula, {"target": "Beacon"}),
        (CRYPT.stats, {"seed": 1, "count": 5, "fair": True, "items": ["Key"]}),
        (CRYPT.stats, {"seed": 1, "count": 5, **clash}),
        (CRYPT.with_text("item Idle * 0  location Never needs Idle").check, {"combinations": 4}),
        (
            CRYPT.diff,
            {"overrides": "override Crypt.Tomb.Coffin needs true", "new_settings": {"careful": True}},
        ),
        (CRYPT.diff, {"files": {"new.rado": "item Crown  location Well  goal Crown"}}),
        (TOWN.test, {"text": "test None\n  unreachable Fountain", "file": "town.expect"}),
        (CRYPT.graph, {"of": "playthrough", "placement": placed(CRYPT)}),
        (ISLAND.encode, {"format": "smtlib"}),
    ]


class Queries(unittest.TestCase):
    def test_every_query_has_a_method(self) -> None:
        names = re.findall(r'^    \("(\w+)", ', (ROOT / "src/query/request.rs").read_text(), re.MULTILINE)
        self.assertEqual({method.__name__ for method, _ in calls()}, set(names))

    def test_a_method_gives_its_querys_reply_in_its_declared_type(self) -> None:
        for method, arguments in calls():
            with self.subTest(method.__name__, arguments=arguments):
                reply = method(**arguments)
                self.assertTrue(fits(reply, typing.get_type_hints(method)["return"]), reply)
                logic = typing.cast(types.MethodType, method).__self__
                assert isinstance(logic, rado.Logic)
                plain = logic.query({"query": method.__name__, **arguments})
                self.assertEqual(reply | {"micros": 0}, plain | {"micros": 0})

    def test_seeds_are_the_golden_ones(self) -> None:
        files = list((ROOT / "tests/cli/golden").glob("*.json"))
        self.assertTrue(files)
        for file in files:
            golden = json.loads(file.read_text())
            reply: dict[str, object] = dict(rado.load(f"teaching/{file.stem}").generate(golden["seed"]))
            self.assertEqual({field: reply[field] for field in golden}, golden)

    def test_a_reply_is_the_callers_to_change(self) -> None:
        expected = json.dumps(CRYPT.list()["items"])
        for _ in range(3):
            items = CRYPT.list()["items"]
            self.assertEqual(json.dumps(items), expected)
            items[0]["tags"].append("mine")
            items[1]["name"] = "Mine"

    def test_diff_takes_a_loaded_logic(self) -> None:
        easier = CRYPT.with_text("override goal true")
        self.assertEqual([change["kind"] for change in CRYPT.diff(easier)["easier"]], ["goal"])
        self.assertTrue(CRYPT.diff(CRYPT)["equivalent"])
        self.assertRaises(rado.RequestError, CRYPT.diff, easier, overrides="")

    def test_any_mapping_or_iterable_serves(self) -> None:
        have = types.MappingProxyType(Counter(["Key", "Key"]))
        reply = CRYPT.reach(have=have, done={"Grave"}, skip=(name for name in ["Urn"]), presets=(), at=None)
        self.assertEqual(reply["locations"]["Crypt.Chapel.Altar"], "reachable")

    def test_the_example_makes_valid_seeds(self) -> None:
        for seed in "123":
            command = [sys.executable, str(ROOT / "examples/randomizer.py"), "teaching/crypt", "--seed", seed]
            items = dict(
                line.split(": ") for line in subprocess.check_output(command, text=True).splitlines()
            )
            self.assertTrue(CRYPT.verify({"items": items})["valid"])

    def test_the_randovania_script_is_in_the_package(self) -> None:
        command = [sys.executable, "-m", "rado.randovania_setup", "--help"]
        self.assertIn("setup.json", subprocess.check_output(command, text=True))

    def test_the_manual_is_true(self) -> None:
        snippets = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
        self.assertTrue(snippets)
        subprocess.check_call([sys.executable, "-c", "\n".join(snippets)])
