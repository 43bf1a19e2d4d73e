#!/usr/bin/env python3
"""Generates seeds for the games in logics/, and prints what failed and how long the rest took.

Each preset must give a seed every time. Each random mix of settings must give a seed or a proof that there
is none. Times are the `micros` of one `rado query`, on one thread. Build Rado first, with
`./cargo.sh build --release`. The exit code is 1 if anything failed or missed its aim.
"""

import argparse
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
GAMES = {"alttp": "alttp/main.rado", "super-metroid": "super-metroid/main.rado", "combo": "combo.rado"}


@dataclass
class Case:
    name: str
    requests: list[Json]
    # The most that its median may be, in medians of the baseline.
    aim: int | None = None
    may_be_impossible: bool = False


class Server:
    """A `rado query` that has loaded one logic."""

    def __init__(self, options: argparse.Namespace, logic: Path) -> None:
        self.budget_ms: int = options.budget_ms
        self.process = subprocess.Popen(
            [options.rado, "query", logic], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def close(self) -> None:
        self.process.communicate()

    def ask(self, request: Json) -> Json:
        assert self.process.stdin and self.process.stdout
        print(json.dumps({"budget_ms": self.budget_ms} | request), file=self.process.stdin, flush=True)
        reply: Json = json.loads(self.process.stdout.readline() or sys.exit(f"Rado stopped on {request}"))
        return reply

    def measure(self, case: Case) -> tuple[list[float], int, int]:
        """The milliseconds of each request, how many were proved impossible, and how many failed."""
        times, impossible, failed = [], 0, 0
        for request in case.requests:
            reply = self.ask(request)
            times.append(reply["micros"] / 1000)
            if case.may_be_impossible and reply.get("possible") is False:
                impossible += 1
            elif not reply.get("possible"):
                failed += 1
                print(f"failed: {json.dumps(request)}\n  {json.dumps(reply)}", file=sys.stderr)
        return times, impossible, failed


def seeds(count: int, **fields: object) -> list[Json]:
    return [{"query": "generate", "seed": seed, **fields} for seed in range(count)]


def any_value(setting: Json, chance: random.Random) -> object:
    if setting["type"] == "number":
        return chance.randint(setting["low"], setting["high"])
    return chance.choice(setting.get("values", [False, True]))


def cases(game: str, listing: Json, options: argparse.Namespace) -> Iterator[Case]:
    yield Case("default", seeds(options.seeds), aim=None if game == "combo" else 10)
    if game == "alttp":
        yield Case("entrance shuffle", seeds(options.seeds, settings={"shuffle_entrances": True}), aim=100)
    for preset in listing["presets"]:
        yield Case(f"preset {preset['id']}", seeds(options.seeds, presets=[preset["id"]]))
    chance = random.Random(0)
    mixes = [
        request | {"settings": {setting["id"]: any_value(setting, chance) for setting in listing["settings"]}}
        for request in seeds(options.mixes)
    ]
    yield Case("random settings", mixes, may_be_impossible=True)


def time_baseline(options: argparse.Namespace) -> float:
    with closing(Server(options, options.baseline)) as server:
        times, _, failed = server.measure(Case("baseline", seeds(options.seeds)))
    if failed:
        sys.exit("the baseline must give a seed every time")
    return median(times)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("baseline", type=Path, help="the logic whose time for a seed the others are compared with")
    add("--rado", type=Path, default=ROOT / "target" / "release" / "rado", help="the program to time")
    add("--games", nargs="+", choices=GAMES, default=list(GAMES))
    add("--seeds", type=positive, default=1000, help="how many seeds under each preset")
    add("--mixes", type=positive, default=200, help="how many random mixes of settings")
    add("--budget-ms", type=positive, default=60_000, help="the time after which a seed has failed")
    return parser.parse_args()


def main() -> int:
    options = read_options()
    baseline_ms = time_baseline(options)
    print(f"The baseline's median is {baseline_ms:,.2f} ms.\n")
    print("| Game | Settings | Seeds | Proofs of none | Failures | Median | Worst | Baselines | Aim | Met |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|---|")
    all_met = True
    for game in options.games:
        with closing(Server(options, ROOT / "logics" / GAMES[game])) as server:
            for case in cases(game, server.ask({"query": "list"}), options):
                times, impossible, failed = server.measure(case)
                ratio = median(times) / baseline_ms
                met = not failed and (case.aim is None or ratio <= case.aim)
                all_met &= met
                cells = [game, case.name, len(times) - impossible - failed, impossible, failed]
                cells += [f"{median(times):,.2f} ms", f"{max(times):,.1f} ms", f"{ratio:,.1f}x"]
                cells += [f"{case.aim}x" if case.aim else "", "yes" if met else "no"]
                print("|", " | ".join(map(str, cells)), "|", flush=True)
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
