"""Writes the setup.json that `rado import randovania` reads, from a Randovania preset or seed.

Run it with a Python in which `randovania` is installed. docs/randovania.md describes the output.
"""

import argparse
import asyncio
import copy
import dataclasses
import importlib
import itertools
import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random
from typing import Any

Json = dict[str, Any]

# The items that the multiplier on all damage may depend on. Its table has a row for each subset.
MOST_SUITS = 12


def library(module: str) -> Any:
    """One of Randovania's modules. They load slowly, so `--help` does without them."""
    try:
        return importlib.import_module(f"randovania.{module}")
    except ModuleNotFoundError as error:
        sys.exit(f"error: {error}; this script needs `pip install randovania==11.1.1`, on Python 3.12")


def node_name(identifier: Any) -> str:
    return f"{identifier.region}/{identifier.area}/{identifier.node}"


def requirement_json(requirement: Any) -> Json:
    written: Json = library("game_description.data_writer").write_requirement(requirement)
    return written


def items_in(value: object) -> Iterator[str]:
    """The items that the requirements anywhere in some JSON mention."""
    if isinstance(value, dict):
        if value.get("type") == "items":
            yield value["name"]
        value = list(value.values())
    if isinstance(value, list):
        for part in value:
            yield from items_in(part)


def effect_of(pickup: Any) -> Json:
    def amounts(gains: Iterable[tuple[Any, int]]) -> list[tuple[str, int]]:
        return [(item.short_name, amount) for item, amount in gains]

    effect: Json = {"stages": amounts(pickup.progression), "extra": amounts(pickup.extra_resources)}
    if (lock := pickup.resource_lock) is None:
        return effect | {"lock": None}
    items = {"key": lock.locked_by, "item": lock.item_to_lock, "temporary": lock.temporary_item}
    names = {role: item.short_name for role, item in items.items()}
    return effect | {"lock": names | {"unlocks": pickup.unlocks_resource}}


class World:
    """One world of a seed, as Randovania's resolver is given it."""

    def __init__(self, patches: Any) -> None:
        self.patches, self.configuration = patches, patches.configuration
        self.bootstrap = self.configuration.game.generator.bootstrap
        self.database: Path = self.configuration.game.data_path / "logic_database"
        self.files = {path.name: json.loads(path.read_bytes()) for path in self.database.glob("*.json")}
        filtered = library("layout.filtered_database").game_description_for_layout(self.configuration)
        self.game = filtered.get_mutable()
        # Setting the resolver up applies the preset's changes to the game.
        library("resolver.resolver").setup_resolver([(self.game, self.configuration, patches)])
        self.resources = self.game.resource_database
        self.held = self.bootstrap.starting_resources_for_patches(self.configuration, self.resources, patches)
        pickup_nodes = self.nodes(library("game_description.db.pickup_node").PickupNode)
        self.locations = {node.pickup_index: node_name(node.identifier) for node in pickup_nodes}
        self.named: dict[str, Any] = {}

    def nodes(self, kind: type) -> list[Any]:
        return [node for _, _, node in self.game.iterate_nodes_of_type(kind)]

    def name_of(self, pickup: Any) -> str:
        """Its name, with a number if an earlier pickup has the same name and another effect."""
        names = itertools.chain([pickup.name], (f"{pickup.name} ({n})" for n in itertools.count(2)))
        return next(
            name for name in names if effect_of(self.named.setdefault(name, pickup)) == effect_of(pickup)
        )

    def placement(self) -> dict[str, str | None]:
        placed = {index: self.name_of(at.pickup) for index, at in self.patches.pickup_assignment.items()}
        return {location: placed.get(index) for index, location in self.locations.items()}

    def setup(self) -> Json:
        """All but `origin` and `fill`."""
        setup = {
            "layers": sorted(self.configuration.active_layers()),
            "start": node_name(self.patches.starting_location),
            "victory": requirement_json(self.game.victory_condition),
            "resources": self.starting_resources(),
            "energy": self.energy(),
            "damage": self.damage(),
            "templates": self.changed_templates(),
            **self.changed_docks(),
            "configurable_nodes": {
                node_name(node): requirement_json(requirement)
                for node, requirement in self.game.get_configurable_node_requirements().items()
            },
        }
        return setup | {"pickups": self.pickups(self.useful_items(setup))}

    def starting_resources(self) -> Json:
        keys = {"ITEM": "items", "EVENT": "events", "TRICK": "tricks", "MISC": "misc", "VERSION": "versions"}
        held: Json = {key: {} for key in keys.values()}
        for resource, amount in self.held.as_resource_gain():
            if amount:
                held[keys[resource.resource_type.name]][resource.short_name] = amount
        return held

    def energy(self) -> Json:
        """A game without health has none of these attributes."""
        state = self.bootstrap.create_damage_state(self.game, self.configuration)
        tank, part = (getattr(state, name, None) for name in ("_energy_tank", "_energy_part_item"))
        return {
            "base": getattr(state, "_starting_energy", 1),
            "per_tank": getattr(state, "_energy_per_tank", 0),
            "tank": tank.short_name if tank else None,
            "part": part.short_name if part else None,
            "parts_immediate": getattr(state, "_use_immediate_energy_parts", False),
        }

    def damage(self) -> Json:
        def row(reduction: Any) -> Json:
            item = reduction.inventory_item.short_name if reduction.inventory_item else None
            return {
                "item": item,
                "quantity": reduction.item_quantity,
                "multiplier": reduction.damage_multiplier,
            }

        reductions = self.resources.damage_reductions
        return {
            "strictness": self.configuration.damage_strictness.value,
            "base": self.base_multipliers(),
            "reductions": {kind.short_name: list(map(row, rows)) for kind, rows in reductions.items()},
        }

    def base_multipliers(self) -> list[Json]:
        """Each game computes this in Python, so it is tried on inventories to see which items count."""
        items = self.resources.get_all_items()
        constants = [gain for gain in self.held.as_resource_gain() if gain[0].resource_type.name != "ITEM"]

        def multiplier(inventory: Iterable[Any]) -> float:
            held = self.resources.create_resource_collection()
            held.add_resource_gain([*constants, *((item, 1) for item in inventory)])
            return float(self.resources.base_damage_reduction(self.resources, held))

        def counts(item: Any) -> bool:
            others = [other for other in items if other != item]
            return multiplier([item]) != multiplier([]) or multiplier(others) != multiplier(items)

        suits = list(filter(counts, items))
        if len(suits) > MOST_SUITS:
            sys.exit(f"error: damage depends on more than {MOST_SUITS} items")
        rows: list[tuple[set[str], float]] = []
        for size in range(len(suits) + 1):
            for worn in itertools.combinations(suits, size):
                names, value = {suit.short_name for suit in worn}, multiplier(worn)
                implied = min((lower for fewer, lower in rows if fewer <= names), default=float("inf"))
                if value > implied:
                    sys.exit(
                        f"error: holding {', '.join(sorted(names))} raises damage, which a setup cannot say"
                    )
                if value < implied:
                    rows.append((names, value))
        return [{"items": sorted(names), "multiplier": value} for names, value in rows]

    def changed_templates(self) -> Json:
        stored = self.files["header.json"]["resource_database"]["requirement_template"]
        now = {
            name: requirement_json(it.requirement) for name, it in self.resources.requirement_template.items()
        }
        return {name: body for name, body in now.items() if body != stored[name]["requirement"]}

    def changed_docks(self) -> Json:
        by_type = self.game.dock_type_database.weaknesses
        targets, weaknesses = {}, {}
        for dock in self.nodes(library("game_description.db.dock_node").DockNode):
            name = node_name(dock.identifier)
            target, weakness = (
                self.patches.get_dock_connection_for(dock),
                self.patches.get_dock_weakness_for(dock),
            )
            if target != dock.default_connection:
                targets[name] = node_name(target)
            if weakness is not dock.default_dock_weakness:
                kind = next(kind for kind in by_type if by_type[kind].get(weakness.name) == weakness)
                weaknesses[name] = {"type": kind.short_name, "name": weakness.name}
        return {"dock_targets": targets, "dock_weaknesses": weaknesses}

    def useful_items(self, setup: Json) -> set[str]:
        """Those that the logic reads at any level of tricks."""
        energy, damage = setup["energy"], setup["damage"]
        return {
            *items_in([self.files, setup]),
            energy["tank"],
            energy["part"],
            *(item for row in damage["base"] for item in row["items"]),
            *(row["item"] for rows in damage["reductions"].values() for row in rows),
        }

    def pickups(self, useful: set[str]) -> Json:
        described = {}
        for name, copies in sorted(Counter(filter(None, self.placement().values())).items()):
            pickup = self.named[name]
            effect = effect_of(pickup)
            gives = {item for item, amount in effect["stages"] + effect["extra"] if amount > 0}
            if effect["lock"] and effect["lock"]["unlocks"]:
                gives.add(effect["lock"]["item"])
            described[name] = {
                "copies": copies,
                "progression": not gives.isdisjoint(useful),
                "category": pickup.generator_params.preferred_location_category.value,
                "expansion": pickup.is_expansion,
                **effect,
            }
        return described

    def fill(self) -> Json:
        pool = library("generator.pickup_pool.pool_creator").calculate_pool_results(
            self.configuration, self.game
        )
        fixed = {self.locations[index]: self.name_of(pickup) for index, pickup in pool.assignment.items()}
        groups = []

        def note(_rng: Random, pickups: list[Any], nodes: Iterable[Any], *_rest: object) -> None:
            names = [node_name(node.identifier) for node in nodes]
            groups.append({"pickups": Counter(map(self.name_of, pickups)), "locations": names})

        # Games confine pickups in code, so that code is run with its placing step replaced.
        recorder = copy.copy(self.bootstrap)
        recorder.pre_place_pickups_weighted = note
        unfilled = dataclasses.replace(self.patches, pickup_assignment={})
        recorder.assign_pool_results(Random(0), self.configuration, unfilled, pool)
        available = self.configuration.available_locations
        return {
            "fixed": fixed,
            "preplace": [group for group in groups if group["pickups"]],
            "excluded": [
                name for index, name in self.locations.items() if index in available.excluded_indices
            ],
            "major_minor": available.randomization_mode.name == "MAJOR_MINOR_SPLIT",
        }


def find_preset(source: str) -> Path:
    """A file, or else GAME or GAME/PRESET among Randovania's own."""
    if source.endswith(".rdvpreset"):
        return Path(source)
    game, _, name = source.partition("/")
    presets = {
        f"{each.value}/{path.stem}": path
        for each in library("game.game_enum").RandovaniaGame
        for path in sorted((each.data_path / "presets").glob("*.rdvpreset"))
    }
    found: Path | None = presets.get(f"{game}/{name or 'starter_preset'}")
    return found or sys.exit(f"error: {source} is no .rdvpreset, .rdvgame or one of: {', '.join(presets)}")


def generate(preset_file: Path, seed: int) -> Any:
    """A preset leaves the start, doors and elevators to chance, so it takes a seed to settle them."""
    preset = library("layout.versioned_preset").VersionedPreset.from_file_sync(preset_file).get_preset()
    parameters = library("layout.generator_parameters").GeneratorParameters(
        seed, spoiler=True, presets=[preset]
    )
    generator = library("generator.generator")
    return asyncio.run(generator.generate_and_validate_description(parameters, None, False))


def save(path: Path, content: Json) -> None:
    partial = path.with_name(path.name + ".partial")
    partial.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m rado.randovania_setup", description=__doc__)
    add = parser.add_argument
    add("source", help="a .rdvgame, a .rdvpreset, or a built-in preset as GAME or GAME/PRESET")
    add("--out", type=Path, default=Path("."), help="the folder for setup.json, and a seed's placement.json")
    add("--seed", type=int, default=1, help="settles what a preset leaves to chance, apart from the items")
    options = parser.parse_args()

    is_seed = options.source.endswith(".rdvgame")
    try:
        if is_seed:
            layout = library("layout.layout_description").LayoutDescription.from_file(Path(options.source))
        else:
            layout = generate(find_preset(options.source), options.seed)
    except Exception as error:  # noqa: BLE001 - Randovania's errors have no common class.
        sys.exit(f"error: {options.source}: {error}")
    if layout.world_count != 1:
        sys.exit(f"error: {options.source} is a multiworld seed, and a setup describes one world")

    world = World(layout.all_patches[0])
    origin = {"randovania": sys.modules["randovania"].VERSION, "source": Path(options.source).name}
    # Randovania's last pass ignores the rules of its fill, so a finished seed is not held to them.
    setup = {"format": 1, "origin": origin, **world.setup(), "fill": {} if is_seed else world.fill()}
    options.out.mkdir(parents=True, exist_ok=True)
    save(options.out / "setup.json", setup)
    if is_seed:
        save(options.out / "placement.json", {"items": world.placement()})
    print(world.database)


if __name__ == "__main__":
    main()
