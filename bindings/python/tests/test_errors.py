"""Loading, and what bad input raises."""

import itertools
import pickle
import tempfile
import unittest
from pathlib import Path
from typing import Any

import rado

CAVE = "setting lamps: 0 to 1 = 1  item Lamp * lamps  location Porch  goal Lamp"


class Loading(unittest.TestCase):
    def test_each_source_gives_the_same_logic(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "höhle.rado")
            path.write_text(CAVE, encoding="utf-16")
            logics = [
                rado.load(path),
                rado.load(path.name, folder=folder),
                rado.load("cave", files={"cave.rado": CAVE}),
                rado.load("cave", files={"cave": path.read_bytes()}),
            ]
        self.assertEqual(len({logic.fingerprint for logic in logics}), 1)

    def test_a_shipped_logic_takes_overrides(self) -> None:
        self.assertIn("alttp", rado.shipped())
        logic = rado.load("teaching/crypt", "easy.rado", files={"easy.rado": "override goal true"})
        self.assertEqual(logic.needs()["sets"], [{}])

    def test_a_folder_confines(self) -> None:
        with tempfile.TemporaryDirectory() as outer:
            Path(outer, "cave.rado").write_text(CAVE)
            Path(outer, "inner").mkdir()
            Path(outer, "inner/main.rado").write_text('include "../cave.rado"')
            with self.assertRaisesRegex(rado.LogicError, "outside the logic's folder"):
                rado.load("main.rado", folder=Path(outer, "inner"))

    def test_errors_are_located_and_cross_processes(self) -> None:
        with self.assertRaisesRegex(rado.LogicError, "a.rado:2:6") as wrong:
            rado.load("a.rado", files={"a.rado": "item Lamp\ngoal Lump"})
        with self.assertRaisesRegex(OSError, "did you mean the shipped logic `alttp`") as missing:
            rado.load("altp")
        self.assertEqual(wrong.exception.diagnostics[0]["hint"], "did you mean `Lamp`?")
        for error in (wrong.exception, missing.exception):
            copy = pickle.loads(pickle.dumps(error))
            self.assertEqual((type(copy), str(copy), vars(copy)), (type(error), str(error), vars(error)))


class Requests(unittest.TestCase):
    logic: Any = rado.load("cave", files={"cave": CAVE})

    def test_a_method_raises_what_query_returns(self) -> None:
        with self.assertRaisesRegex(rado.RequestError, "did you mean `Lamp`") as raised:
            self.logic.where("Lump")
        self.assertEqual(self.logic.query({"query": "where", "item": "Lump"})["error"], str(raised.exception))
        self.assertRaises(rado.UnknownError, self.logic.stats, count=10**9, budget_ms=1)
        self.assertIn("unknown", self.logic.query({"query": "stats", "count": 10**9, "budget_ms": 1}))

    def test_a_misspelt_keyword_gets_a_suggestion(self) -> None:
        self.assertRaisesRegex(rado.RequestError, "did you mean `have`", self.logic.reach, hvae={})

    def test_settings_can_show_an_error_in_the_logic(self) -> None:
        with self.assertRaises(rado.LogicError) as raised:
            self.logic.with_text("place Lamp at Porch  item Odd * (lamps - 1)").list(settings={"lamps": 0})
        self.assertEqual(raised.exception.diagnostics[0]["file"], "text")

    def test_what_is_not_json_is_refused(self) -> None:
        cycle: list[object] = []
        cycle.append(cycle)
        cases: list[tuple[type[Exception], dict[str, object]]] = [
            (TypeError, {"at": object()}),
            (TypeError, {"at": b"Porch"}),
            (TypeError, {"have": {1: 1}}),
            (ValueError, {"done": cycle}),
            (ValueError, {"at": "\ud800"}),
            (rado.RequestError, {"done": "Porch"}),
            (rado.RequestError, {"budget_ms": float("nan")}),
            (rado.RequestError, {"have": {"Lamp": -1}}),
            (rado.RequestError, {"done": itertools.repeat("Porch" * 10_000)}),
        ]
        for error, keywords in cases:
            with self.subTest(error=error), self.assertRaises(error):
                self.logic.reach(**keywords)
