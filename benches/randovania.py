#!/usr/bin/env python3
"""Times Rado beside Randovania on its games, and prints the ratios.

Run it with a Python in which Randovania is installed, after `./cargo.sh build --release`. Everything runs in
turn, on one thread. Rado's times are the `micros` of a warm `rado query`, and Randovania's are CPU times.
If Randovania's compiled modules are missing, its times are divided by what they would gain.
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from peers import ROOT, Json, Row, faster, json_lines

TIMED_GAMES = ["prime1", "prime2", "dread"]
PARTS = ["load", "generate", "verify", "reach", "needs", "where", "seeds"]
# How much longer plain Python takes than the compiled modules, to fill and to resolve.
PLAIN_FILL, PLAIN_RESOLVE = 2, 7
REPEATS = 3


def cost_of(*command: object) -> tuple[float, float]:
    """CPU milliseconds and peak megabytes. The peak includes what this script held at the spawn."""
    words = list(map(str, command))
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    _, status, usage = os.wait4(os.posix_spawn(words[0], words, os.environ, file_actions=quiet), 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return 1000 * (usage.ru_utime + usage.ru_stime), megabytes


class Comparison:
    """The measurements on one setup. Each part is a method that yields rows."""

    def __init__(self, options: argparse.Namespace, folder: Path, scratch: Path) -> None:
        self.options, self.folder, self.name = options, folder, f"{folder.parent.name}/{folder.name}"
        self.database = folder.parent / "logic_database"
        self.setup: Json = json.loads((folder / "setup.json").read_bytes())
        self.logic = scratch / f"{folder.parent.name}-{folder.name}.rado"
        self.translate()
        self.server = subprocess.Popen(
            [options.rado, "query", self.logic],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def translate(self) -> tuple[float, float]:
        files = ["--setup", self.folder / "setup.json", "--out", self.logic]
        return cost_of(self.options.rado, "import", "randovania", self.database, *files)

    def ask(self, request: Json) -> Json:
        assert self.server.stdin and self.server.stdout
        print(json.dumps(request), file=self.server.stdin, flush=True)
        reply: Json = json.loads(self.server.stdout.readline())
        if "error" in reply:
            sys.exit(f"{self.name}: Rado replied {reply}")
        return reply

    def rado_ms(self, request: Json, repeats: int = REPEATS) -> float:
        replies = [self.ask(request) for _ in range(repeats)]
        if "unknown" in replies[0]:
            sys.exit(f"{self.name}: Rado replied {replies[0]}")
        return float(median(reply["micros"] for reply in replies)) / 1000

    def cases(self, query: str) -> list[Json]:
        cases = json_lines((self.folder / "cases.jsonl").read_text(encoding="utf-8"))
        asked = ({key: case[key] for key in case.keys() - {"note", "expect"}} for case in cases)
        return [case for case in asked if case["query"] == query][: self.options.most]

    def generated(self, seed: int) -> Json:
        """Location to item, or nothing if no seed was made."""
        items: Json = self.ask({"query": "generate", "seed": seed}).get("placement", {}).get("items", {})
        return items

    @cached_property
    def listing(self) -> Json:
        return self.ask({"query": "list"})

    @cached_property
    def report(self) -> Json:
        """From a process of its own, so that the load is cold."""
        origin = self.setup["origin"]
        command = [sys.executable, "-B", self.options.shared / "peers" / "randovania_oracle.py", "time"]
        command += [origin["game"], "--preset", origin["preset"], "--seeds", str(self.options.peer_seeds)]
        command += ["--tricks", origin["tricks"]] if origin["tricks"] else []
        report: Json = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        return report

    @cached_property
    def oracle(self) -> Any:
        return importlib.import_module("randovania_oracle")

    @cached_property
    def world(self) -> Any:
        return self.oracle.reopen(self.folder)[0]

    def resolver_ms(self, graph: Any, state: Any) -> float:
        """A resolver that is stopped at the cap counts as having taken only that long."""
        spent: float = self.world.resolve(graph, state, self.options.cap).cpu_ms
        return spent / (1 if self.oracle.is_native() else PLAIN_RESOLVE)

    def load(self) -> Iterator[Row]:
        runs = [(self.translate(), cost_of(self.options.rado, "list", self.logic)) for _ in range(REPEATS)]
        rado_ms = median(importing[0] + loading[0] for importing, loading in runs)
        peak = max(megabytes for run in runs for _, megabytes in run)
        yield faster("import and load", rado_ms, "load", self.report["load_ms"], 1)
        yield Row("peak memory", f"at most {peak:.0f} MB", "", "", "under 200 MB", peak < 200)

    def generate(self) -> Iterator[Row]:
        fill, resolve = (1, 1) if self.report["native"] else (PLAIN_FILL, PLAIN_RESOLVE)
        runs = [run for run in self.report["runs"] if "resolve_ms" in run]
        peer_ms = median(
            run["generate_ms"] / fill + run["graph_ms"] + run["resolve_ms"] / resolve for run in runs
        )
        seeds = range(101)[: self.options.most]
        rado_ms = median(self.rado_ms({"query": "generate", "seed": seed}, repeats=1) for seed in seeds)
        yield faster("generate", rado_ms, "validated seed", peer_ms, 100)

    def verify(self) -> Iterator[Row]:
        times = [
            (self.rado_ms(case), self.resolver_ms(*self.world.start(case["placement"]["items"])))
            for case in self.cases("verify")
        ]
        ours, theirs = zip(*times, strict=True)
        yield faster(f"verify, median of {len(times)}", median(ours), "resolver", median(theirs), 100)
        rado_ms, peer_ms = min(times, key=lambda pair: pair[1] / pair[0])
        yield faster("verify, least ratio", rado_ms, "resolver", peer_ms, 1)

    def reach(self) -> Iterator[Row]:
        """The resolver answers the same question if it has no goal. The tracker makes only one walk."""
        ours, theirs = [], []
        for case in self.cases("reach"):
            graph, state = self.world.start({}, list(Counter(case["have"]).elements()))
            graph.victory_condition = self.oracle.GraphRequirementSet.impossible()
            ours.append(self.rado_ms(case))
            theirs.append(self.resolver_ms(graph, state))
        work = f"reach, median of {len(ours)}"
        yield faster(work, median(ours), "resolver", median(theirs), 30)
        if self.report["tracker_reach_ms"] is None:
            sys.exit(
                f"{self.name}: Randovania won none of its seeds, so its tracker has no times; raise --peer-seeds"
            )
        walk_ms = self.report["tracker_reach_ms"] / (1 if self.report["native"] else PLAIN_RESOLVE)
        yield faster(work, median(ours), "tracker", walk_ms, 30)

    def within_a_second(self, work: str, requests: list[Json]) -> Row:
        replies = [self.ask(request) for request in requests]
        times = [reply["micros"] / 1000 for reply in replies]
        unknown = sum("unknown" in reply for reply in replies)
        figures = (
            f"median {median(times):,.1f} ms, worst {max(times):,.1f} ms, {unknown} of {len(times)} unknown"
        )
        return Row(work, figures, "", "", "median under 1 s", median(times) < 1000)

    def needs(self) -> Iterator[Row]:
        locations = [entry["id"] for entry in self.listing["locations"]]
        Random(0).shuffle(locations)
        for work, targets in (("a location", locations[: self.options.most]), ("the goal", ["goal"])):
            requests = [{"query": "needs", "target": target, "limit": 1} for target in targets]
            yield self.within_a_second(f"needs, one set for {work}", requests)

    def where(self) -> Iterator[Row]:
        """A tenth of a seed's locations are undecided again, one of which held the major pickup asked about."""
        pickups = self.setup["pickups"]
        keys = {name for name, it in pickups.items() if it["progression"] and not it["expansion"]}
        majors = {entry["id"] for entry in self.listing["items"] if entry["name"] in keys}
        requests = []
        for seed in range(30)[: self.options.most]:
            items = self.generated(seed) or sys.exit(f"{self.name}: seed {seed} was not generated")
            spots = Random(seed).sample(list(items), len(items))
            asked = next(spot for spot in spots if items[spot] in majors)
            kept = [spot for spot in spots if spot != asked][: round(0.9 * len(spots))]
            placement = {"items": {spot: items[spot] for spot in kept}}
            requests.append({"query": "where", "item": items[asked], "placement": placement})
        yield self.within_a_second("where, 90% placed", requests)

    def seeds(self) -> Iterator[Row]:
        wanted = len(range(1000)[: self.options.most])
        made = [items for seed in range(wanted) if (items := self.generated(seed))]
        yield Row("seeds generated", f"{len(made):,} of {wanted:,}", "", "", "all", len(made) == wanted)

        checker = importlib.import_module("randovania_check")
        world = checker.World(self.database, self.setup)
        names = {
            entry["id"]: entry["name"] for kind in ("locations", "items") for entry in self.listing[kind]
        }
        sample, won, stopped = Random(0).sample(made, min(20, len(made))), 0, 0
        for items in sample:
            placement = {names[spot]: item and names[item] for spot, item in items.items()}
            try:
                won += checker.answer(world, {"kind": "verify", "placement": placement}, 120)[0][
                    "completable"
                ]
            except checker.OutOfTime:
                stopped += 1
        figures = f"{won} of {len(sample)}" + (f", {stopped} out of time" if stopped else "")
        yield Row("seeds won by the checker", figures, "", "", "all", 0 < won == len(sample))


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shared", type=Path, default=ROOT.parent / "shared", help="the folder with corpus/ and peers/")
    add("--rado", type=Path, default=ROOT / "target" / "release" / "rado", help="the program to time")
    timed = ", ".join(TIMED_GAMES)
    add(
        "--setups",
        nargs="+",
        metavar="GAME/SETUP",
        help=f"default: all for `seeds`, else the starters of {timed}",
    )
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="the last three run without Randovania")
    add("--peer-seeds", type=int, default=5, help="how many seeds to time Randovania's generator on")
    add("--cap", type=float, default=5, help="CPU seconds that Randovania's resolver may take on one case")
    add("--most", type=int, help="ask no more than this many questions in each part, for a quick look")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    # This replaces the script's own folder, in which this file would hide the package of the same name.
    sys.path[0] = str(options.shared / "peers")
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(20_000)
    corpus = options.shared / "corpus" / "randovania"
    everything = sorted(path.parent for path in corpus.glob("*/*/setup.json"))
    chosen = [corpus / name for name in options.setups or []]
    starters = [corpus / game / "starter" for game in TIMED_GAMES]

    print("| Setup | Work | Rado | Randovania | Ratio | Aim | Met |\n|---|---|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        comparisons: dict[Path, Comparison] = {}
        # `load` comes first, while this script is still small.
        for part in (part for part in PARTS if part in options.parts):
            for folder in chosen or (everything if part == "seeds" else starters):
                if folder not in comparisons:
                    comparisons[folder] = Comparison(options, folder, Path(scratch))
                for row in getattr(comparisons[folder], part)():
                    cells = [comparisons[folder].name, row.work, row.rado, row.peer, row.ratio, row.aim]
                    print("|", " | ".join([*cells, "yes" if row.met else "no"]), "|", flush=True)
        for comparison in comparisons.values():
            comparison.server.communicate()


if __name__ == "__main__":
    main()
