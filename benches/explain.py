#!/usr/bin/env python3
"""Times each explanation, `check` and `diff` on some logics, and prints a row for each.

The questions are drawn from each logic's own seeds and rules. A time is the `micros` of a warm `rado query`, or
the CPU time of its process if that is less, as it is on a busy machine; that takes Linux's /proc. Build Rado
first, with `./cargo.sh build --release`.
"""

import argparse
import json
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import median

from shipped import GAMES, ROOT, Json, Server, positive

PARTS = ["why_not", "blocked", "formula", "spoiler", "hints", "contested", "graph", "stats", "check", "diff"]
# What makes a reply less than a whole answer.
GAPS = ["unknown", "undecided", "maybe_remedies"]


class Questions:
    """The requests for one logic. Each part is a method that yields them."""

    def __init__(self, server: Server, logic: Path, count: int) -> None:
        self.server, self.logic, self.count = server, logic, count
        self.listing = server.ask({"query": "list"})
        self.pool = {item["id"]: item["pool"] for item in self.listing["items"] if item["pool"]}

    @cached_property
    def seeds(self) -> list[Json]:
        return [self.server.ask({"query": "generate", "seed": n})["placement"] for n in range(self.count)]

    @cached_property
    def cycles(self) -> list[tuple[Json, str, str]]:
        """For each seed, an open location of its playthrough and a single item that the way there uses."""
        chance, cycles = Random(0), []
        for seed in self.seeds:
            legs = self.server.ask({"query": "spoiler", "placement": seed}).get("playthrough", [])
            pairs = [
                (leg["location"], item)
                for leg in legs
                for item in leg["uses"]
                if leg.get("location") in seed["items"] and self.pool.get(item) == 1
            ]
            cycles += [(seed, *chance.choice(pairs))] if pairs else []
        return cycles

    def why_not(self) -> Iterator[Json]:
        return ({"placement": {"items": {location: item}}} for _, location, item in self.cycles)

    def blocked(self) -> Iterator[Json]:
        for seed, location, item in self.cycles:
            items = {
                at: seed["items"][location] if held == item else held for at, held in seed["items"].items()
            }
            yield {"placement": seed | {"items": items | {location: item}}}

    def formula(self) -> Iterator[Json]:
        yield {"target": "goal"}
        yield from ({"target": location} for _, location, _ in self.cycles[1:])

    def spoiler(self) -> Iterator[Json]:
        return ({"placement": seed} for seed in self.seeds)

    hints = spoiler

    def contested(self) -> Iterator[Json]:
        """The player has each copy with a chance of 70%."""
        chance = Random(0)
        for seed in self.seeds:
            have = {item: sum(chance.random() < 0.7 for _ in range(n)) for item, n in self.pool.items()}
            yield {"have": have, "placement": seed | {"items": {}}}

    def graph(self) -> Iterator[Json]:
        yield {}

    check = graph

    def stats(self) -> Iterator[Json]:
        yield {"seed": 0, "count": 100}

    def diff(self) -> Iterator[Json]:
        """Rules that give a truth, in turn made easier and harder by an item."""
        folder = [*self.logic.parent.glob("*.rado")] if self.logic.name == "main.rado" else [self.logic]
        text = "\n".join(file.read_text(encoding="utf-8") for file in sorted(folder))
        rules = re.findall(r'^rule (\w+)(?: "[^"]*")? =', text, re.MULTILINE)
        singles = sorted({item for _, _, item in self.cycles})
        chance, made = Random(0), 0
        for rule in chance.sample(rules, len(rules)) if singles else []:
            edit = f"override rule {rule} = previous {['or', 'and'][made % 2]} {chance.choice(singles)}"
            trial = {"query": "diff", "overrides": edit, "budget_ms": 0}
            if made < self.count and "error" not in self.server.ask(trial):
                made += 1
                yield {"overrides": edit}


def timed(server: Server, request: Json) -> tuple[float, bool]:
    """The milliseconds, and whether the answer is whole."""

    def cpu_ms() -> float:
        return int(Path(f"/proc/{server.process.pid}/schedstat").read_text().split()[0]) / 1e6

    before = cpu_ms()
    reply = server.ask(request)
    if "error" in reply:
        sys.exit(f"Rado replied {reply}")
    # The file counts one thread, and `stats` uses them all.
    spent = float("inf") if request["query"] == "stats" else cpu_ms() - before
    is_whole = reply.get("complete", True) and not any(reply.get(gap) for gap in GAPS)
    return min(reply["micros"] / 1000, spent), is_whole


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    shipped = [ROOT / "logics" / game for game in GAMES.values()]
    add("logics", type=Path, nargs="*", default=shipped, help="the main file of each [default: the shipped]")
    add("--rado", type=Path, default=ROOT / "target" / "release" / "rado", help="the program to time")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--count", type=positive, default=10, help="how many questions of each kind")
    add("--budget-ms", type=positive, default=60_000, help="the budget of each question")
    add("--verbose", action="store_true", help="print each question's time too")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    print("| Logic | Query | Questions | Not whole | Median | Worst |\n|---|---|--:|--:|--:|--:|")
    for logic in options.logics:
        with closing(Server(options, logic)) as server:
            questions = Questions(server, logic, options.count)
            for part in options.parts:
                times, gaps = [], 0
                for request in getattr(questions, part)():
                    time, is_whole = timed(server, request | {"query": part})
                    times.append(time)
                    gaps += not is_whole
                    if options.verbose:
                        print(f"{time:,.1f} ms, {is_whole=}: {json.dumps(request)[:150]}", file=sys.stderr)
                if times:
                    name = logic.parent.name if logic.name == "main.rado" else logic.stem
                    cells = [
                        name,
                        part,
                        len(times),
                        gaps,
                        f"{median(times):,.1f} ms",
                        f"{max(times):,.1f} ms",
                    ]
                    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
