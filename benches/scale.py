#!/usr/bin/env python3
"""Times each query on generated logics of growing size, and prints how the times grow.

A logic of size 1 is one land with about as many nodes, locations, events and rules as Ocarina of Time. Each further
land lies behind an earlier one, and all share one pool. Times are the `micros` of one `rado query`; loading and
memory are read from Linux's /proc. Build Rado first, with `./cargo.sh build --release`.
"""

import argparse
import random
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from shipped import ROOT, Json, Server, positive

FIELDS, DUNGEONS, ROOMS, TOOLS, RULES = 250, 8, 10, 40, 60
KINDS = {
    "plain": "small keys are counted, and the player can warp home",
    "keys": "small keys are spent, and must be safe in any order",
    "health": "moves cost health, some go one way, and there is no warp",
}


class Land:
    """Fields in a tree with some cycles, and dungeons off them. Later fields may need later tools."""

    def __init__(self, index: int, kind: str) -> None:
        self.name, self.kind, self.chance = f"L{index}", kind, random.Random(index)

    def needs(self, depth: float) -> str:
        rules = int(depth * RULES)
        if not rules or self.chance.random() < 0.5:
            return ""
        return f" needs can{self.chance.randrange(rules)}" + " or Sign0" * (self.chance.random() < 0.05)

    def rules(self) -> Iterator[str]:
        for rule in range(RULES):
            a, b, c = (f"Tool{self.chance.randrange(1 + rule * TOOLS // RULES)}" for _ in range(3))
            earlier = f"can{self.chance.randrange(rule)}" if rule else a
            yield f"rule can{rule} = {a} and {earlier} or {b} and {c}"

    def field(self, index: int) -> Iterator[str]:
        depth = index / FIELDS
        yield f"node F{index} {{"
        yield f"  location Chest{self.needs(depth)}" * (index % 4 != 3)
        yield f"  location Bush{self.needs(depth)}  place Rupee at Bush"
        yield "  on enter { refill Health }" * (self.kind == "health" and index % 5 == 0)
        yield "}"
        yield f"extend F{index} {{ event Seen{self.needs(1)} }}" if index else "event Sign0 needs can59"
        if index:
            parent = self.chance.randrange(max(0, index - 20), index)
            hurts = self.kind == "health" and self.chance.random() < 0.1
            cost = " needs spend(Health, if Tool0 then 1 else 2)" if hurts else self.needs(depth)
            yield f"link F{parent} <-> F{index}{cost}"
            yield f"link F{index} -> F{self.chance.randrange(index)}" * (index % 3 == 0)

    def dungeon(self, index: int) -> Iterator[str]:
        is_spent = self.kind == "keys"
        yield f"region D{index} {{"
        yield f"  {'consumable' if is_spent else 'item'} Key * 3"
        for room in range(ROOMS):
            yield f"  node R{room} {{ location Chest{self.needs(0.9) * (room > 1)} }}"
            way = f"R{self.chance.randrange(max(0, room - 3), room)} <-> R{room}" if room else ""
            if room in (3, 6, 9):
                yield (
                    f"  lock {way} needs spend(Key)" if is_spent else f"  link {way} needs Key >= {room // 3}"
                )
            elif room:
                yield f"  link {way}"
        yield f"  extend R{ROOMS - 1} {{ event Boss{self.needs(1)} }}"
        yield "}"
        yield f"link F{self.chance.randrange(FIELDS)} <-> D{index}.R0"
        yield f"restrict D{index}.Key to D{index}"

    def source(self) -> Iterator[str]:
        yield f"region {self.name} {{"
        yield from (f"item Tool{tool}" for tool in range(TOOLS))
        yield from self.rules()
        for index in range(FIELDS):
            yield from self.field(index)
        for index in range(DUNGEONS):
            yield from self.dungeon(index)
        yield "rule cleared = " + " and ".join(f"D{index}.R{ROOMS - 1}.Boss" for index in range(DUNGEONS))
        yield "}"


def source(size: int, kind: str) -> Iterator[str]:
    yield "filler Rupee  start at L0.F0  require reachable everything"
    yield "resource Health: 0 to 20" if kind == "health" else "warp L0.F0"
    for index in range(size):
        yield from Land(index, kind).source()
        if index:
            yield f"link L{(index - 1) // 2}.F{FIELDS - 1 - index % 2} <-> L{index}.F0"
    yield "goal " + " and ".join(f"L{index}.cleared" for index in range(size))


def requests(placement: Json, listing: Json) -> dict[str, Json]:
    items = list(placement["items"].items())
    tool = next(item for _, item in items if "Tool" in item)
    most = {"items": {spot: item for index, (spot, item) in enumerate(items) if index % 10 and item != tool}}
    have = {
        item["id"]: 1 for index, item in enumerate(listing["items"]) if "Tool" in item["id"] and index % 5
    }
    target, whole = items[-1][0], {"placement": placement}
    return {
        "generate": {"query": "generate", "seed": 2},
        **{query: {"query": query, **whole} for query in ["verify", "required", "spoiler", "hints"]},
        "reach": {"query": "reach", "have": have},
        "contested": {"query": "contested", "have": have},
        "where": {"query": "where", "item": tool, "placement": most},
        "needs": {"query": "needs", "target": target, "limit": 5},
        "blocked": {"query": "blocked", "target": target, "have": have},
    }


def load(server: Server) -> dict[str, float]:
    """The CPU time and the memory that the process has used by its first answer."""
    server.ask({"query": "reach"})
    process = Path("/proc") / str(server.process.pid)
    nanoseconds = sum(int(task.read_text().split()[0]) for task in process.glob("task/*/schedstat"))
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    return {"load": nanoseconds / 1e6, "memory (MB)": int(status["VmHWM"].split()[0]) / 1024}


def measure(options: argparse.Namespace, logic: Path) -> dict[str, float | None]:
    """Milliseconds by query, or None for one that ended in `unknown`."""
    with closing(Server(options, logic)) as server:
        row: dict[str, float | None] = {**load(server)}
        listing, seed = server.ask({"query": "list"}), server.ask({"query": "generate", "seed": 1})
        if "placement" not in seed:
            return row | {"generate": None}
        for name, request in requests(seed["placement"], listing).items():
            if options.queries and name not in options.queries:
                continue
            replies = [server.ask(request)]
            replies += [server.ask(request) for _ in range(4 * (replies[0]["micros"] < 50_000))]
            if "error" in replies[0]:
                sys.exit(replies[0]["error"])
            row[name] = None if "unknown" in replies[0] else median(r["micros"] for r in replies) / 1000
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--rado", type=Path, default=ROOT / "target" / "release" / "rado", help="the program to time")
    add("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    add("--sizes", nargs="+", type=positive, default=[1, 10, 100])
    add("--queries", nargs="+", help="only these")
    add("--budget-ms", type=positive, default=60_000)
    add("--keep", type=Path, help="write the logics to this folder")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for kind in options.kinds:
            rows = []
            for size in options.sizes:
                logic = (options.keep or Path(scratch)) / f"{kind}-{size}.rado"
                logic.write_text("".join(f"{line}\n" for line in source(size, kind) if line))
                rows.append(measure(options, logic))
            print(f"\nIn ms, where {KINDS[kind]}:\n")
            print("| Work |", " | ".join(f"{size}x" for size in options.sizes), "|")
            print("|---|" + "--:|" * len(rows))
            for name in rows[0]:
                times = (row.get(name) for row in rows)
                cells = ("unknown" if time is None else f"{time:,.2f}" for time in times)
                print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
