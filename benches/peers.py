#!/usr/bin/env python3
"""Times Rado beside OoT-Randomizer and clingo on the two Ocarina of Time logics, and prints the ratios.

Everything runs in turn, on one thread. Rado's times are the `micros` of a warm `rado query`, and the peers'
are the CPU times that their own scripts report. `where` and `needs` ask Rado the very questions that clingo
answered, and stop if the answers differ. Build Rado first, with `./cargo.sh build --release`.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parent.parent
LOGICS = ["default", "sanity"]
PARTS = ["process", "generate", "verify", "reach", "required", "playthrough", "where", "needs"]
REPEATS = 5


@dataclass
class Row:
    work: str
    rado: str
    peer: str
    ratio: str
    aim: str
    met: bool


def faster(work: str, rado_ms: float, peer: str, peer_ms: float, aim: int) -> Row:
    ratio = peer_ms / rado_ms
    return Row(
        work, f"{rado_ms:,.3f} ms", f"{peer_ms:,.1f} ms ({peer})", f"{ratio:,.0f}x", f"{aim}x", ratio >= aim
    )


def json_lines(text: str) -> list[Json]:
    return [json.loads(line) for line in text.splitlines()]


class Comparison:
    """The measurements on one logic. Each part is a method that yields rows."""

    def __init__(self, options: argparse.Namespace, name: str, scratch: Path) -> None:
        self.options, self.name, self.scratch = options, name, scratch
        self.logic: Path = options.shared / "corpus" / "ootr" / f"{name}.rado"
        self.server = subprocess.Popen(
            [options.rado, "query", self.logic],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )

    def ask(self, request: Json) -> Json:
        assert self.server.stdin and self.server.stdout
        print(json.dumps(request), file=self.server.stdin, flush=True)
        reply: Json = json.loads(self.server.stdout.readline())
        if "error" in reply or "unknown" in reply:
            sys.exit(f"{self.name}: Rado replied {reply}")
        return reply

    def rado_ms(self, requests: Iterable[Json], repeats: int = REPEATS) -> float:
        """The median over the requests, of each one's median."""
        times: list[float] = [median(self.ask(each)["micros"] for _ in range(repeats)) for each in requests]
        return median(times) / 1000

    def peer(self, script: str, *arguments: object) -> str:
        command = [sys.executable, self.options.shared / "peers" / script, *map(str, arguments)]
        environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
        return subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout

    def cases(self, query: str) -> list[Json]:
        return [case for case in self.corpus if case["query"] == query]

    @cached_property
    def corpus(self) -> list[Json]:
        return json_lines(self.logic.with_suffix(".jsonl").read_text(encoding="utf-8"))

    @cached_property
    def listing(self) -> Json:
        return self.ask({"query": "list"})

    def paths(self, *kinds: str) -> dict[str, str]:
        """From the display names that the peers use to Rado's paths."""
        return {entry["name"]: entry["id"] for kind in kinds for entry in self.listing[kind]}

    @cached_property
    def randomizer_ms(self) -> dict[str, float]:
        report = self.peer(
            "ootr_oracle.py", "time", self.options.checkout, self.name, "--seeds", self.options.seeds
        )
        return {work: times["median"] for work, times in json.loads(report)["cpu_ms"].items()}

    @cached_property
    def dump(self) -> Path:
        """A copy of the peer's model, because clingo's script writes its answers beside it."""
        folder = self.scratch / self.name
        if self.options.dumps:
            folder.mkdir()
            for file in ("world.json", "cases.jsonl"):
                shutil.copyfile(self.options.dumps / self.name / file, folder / file)
        else:
            self.peer("ootr_oracle.py", "dump", self.options.checkout, self.name, self.scratch)
        return folder

    def clingo(self, *arguments: object) -> Iterator[tuple[Json, float]]:
        """Each case that clingo finished, with its milliseconds of grounding and solving."""
        timings = json_lines(self.peer("clingo_peer.py", self.dump, "--cap", self.options.cap, *arguments))
        saved = self.dump / "solver_cases.jsonl"
        answers = {case["id"]: case for case in json_lines(saved.read_text() if saved.exists() else "")}
        for timing in timings:
            about = [timing[key] or "goal" for key in ("task", "target", "item", "share") if key in timing]
            key = "/".join(map(str, [self.name, *about]))
            if key in answers:
                yield answers[key], 1000 * (timing["ground_s"] + timing["solve_s"])
            else:
                print(f"left out, since clingo did not finish: {key}", file=sys.stderr)

    def beside_clingo(self, work: str, questions: list[tuple[Json, float]], aim: int) -> Iterator[Row]:
        """The medians, and the question on which Rado's lead is least."""
        if times := [(self.rado_ms([request]), peer_ms) for request, peer_ms in questions]:
            ours, theirs = zip(*times, strict=True)
            yield faster(f"{work}, median of {len(times)}", median(ours), "clingo", median(theirs), aim)
            rado_ms, peer_ms = min(times, key=lambda pair: pair[1] / pair[0])
            yield faster(f"{work}, least ratio", rado_ms, "clingo", peer_ms, aim)

    def agree(self, request: Json, ours: object, theirs: object) -> None:
        if ours != theirs:
            sys.exit(f"{self.name}: Rado and clingo differ on {json.dumps(request)[:200]}")

    def process(self) -> Iterator[Row]:
        """CPU time from spawn to exit, like the peer's. The peak includes what this script held at the spawn."""
        times, peaks = [], []
        quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        for seed in range(21):
            command = [str(self.options.rado), "generate", str(self.logic), "--seed", str(seed)]
            _, status, usage = os.wait4(
                os.posix_spawn(command[0], command, os.environ, file_actions=quiet), 0
            )
            times.append(1000 * (usage.ru_utime + usage.ru_stime))
            peaks.append(usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6)
            if status:
                sys.exit(f"{' '.join(command)} failed")
        peer_ms = self.randomizer_ms["build"] + self.randomizer_ms["fill"]
        yield faster("whole process", median(times), "build and fill", peer_ms, 30)
        yield Row("peak memory", f"at most {max(peaks):.0f} MB", "", "", "under 50 MB", max(peaks) < 50)

    def generate(self) -> Iterator[Row]:
        rado_ms = self.rado_ms(({"query": "generate", "seed": seed} for seed in range(101)), repeats=1)
        yield faster("generate", rado_ms, "fill", self.randomizer_ms["fill"], 300)

    def on_seeds(self, query: str) -> float:
        """Times a query on placements that the peer generated, as the peer's own timing does."""
        return self.rado_ms(
            {"query": query, "placement": case["placement"]} for case in self.cases("required")
        )

    def verify(self) -> Iterator[Row]:
        yield faster(
            "verify", self.on_seeds("verify"), "can_beat_game", self.randomizer_ms["can_beat_game"], 50
        )

    def reach(self) -> Iterator[Row]:
        """As in the peer's timing, the player has each progression item with a chance of 80%."""
        items, path = json.loads((self.dump / "world.json").read_text())["items"], self.paths("items")
        pool = [path[item["name"]] for item in items if item["progression"] for _ in range(item["pool"])]
        chance = random.Random(0)
        inventories = [Counter(item for item in pool if chance.random() < 0.8) for _ in range(25)]
        rado_ms = self.rado_ms({"query": "reach", "have": have} for have in inventories)
        yield faster("reach", rado_ms, "search", self.randomizer_ms["reach"], 50)

    def required(self) -> Iterator[Row]:
        rado_ms = self.on_seeds("required")
        verifies = rado_ms / self.on_seeds("verify")
        yield Row("required", f"{rado_ms:,.3f} ms", "", f"{verifies:.1f} verifies", "under 20", verifies < 20)

    def playthrough(self) -> Iterator[Row]:
        peer_ms = self.randomizer_ms["playthrough"]
        yield faster("spoiler", self.on_seeds("spoiler"), "create_playthrough", peer_ms, 100)

    def where(self) -> Iterator[Row]:
        location, item = self.paths("locations"), self.paths("items")
        asked = {case["item"] for case in self.cases("where")}
        items = [f"--item={name}" for name, path in item.items() if path in asked]
        questions = []
        for case, peer_ms in self.clingo("--tasks=where", "--witnesses=0", *items):
            placed = {location[spot]: item[held] for spot, held in case["partial"].items()}
            request = {"query": "where", "item": item[case["item"]], "placement": {"items": placed}}
            self.agree(
                request, set(self.ask(request)["locations"]), {location[spot] for spot in case["legal"]}
            )
            questions.append((request, peer_ms))
        yield from self.beside_clingo("where", questions, 20)

    def needs(self) -> Iterator[Row]:
        location, item = self.paths("locations"), self.paths("items")
        all_sets, smallest = [], []
        for case, peer_ms in self.clingo("--tasks=sets"):
            request: Json = {
                "query": "needs",
                "target": location[case["target"]] if case["target"] else "goal",
            }
            if case["kind"] == "minimal_sets":
                request["limit"] = 1000
                theirs = {frozenset((item[name], n) for name, n in each.items()) for each in case["sets"]}
                self.agree(request, {frozenset(each.items()) for each in self.ask(request)["sets"]}, theirs)
                all_sets.append((request, peer_ms))
            elif case["kind"] == "minimum":
                request["minimum"] = True
                self.agree(request, self.ask(request)["size"], case["size"])
                smallest.append((request, peer_ms))
        yield from self.beside_clingo("needs, all sets", all_sets, 10)
        yield from self.beside_clingo("needs, minimum", smallest, 10)


def read_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("checkout", type=Path, help="a checkout of OoT-Randomizer")
    add("--shared", type=Path, default=ROOT.parent / "shared", help="the folder with corpus/ and peers/")
    add("--rado", type=Path, default=ROOT / "target" / "release" / "rado", help="the program to time")
    add("--dumps", type=Path, help="what `ootr_oracle.py dump` wrote, to save doing it again")
    add("--logics", nargs="+", choices=LOGICS, default=LOGICS)
    add("--parts", nargs="+", choices=PARTS, default=PARTS, help="clingo's `where` takes minutes on sanity")
    add("--seeds", type=int, default=10, help="how many fills to time OoT-Randomizer on")
    add("--cap", type=float, default=600, help="CPU seconds that clingo may take on one question")
    return parser.parse_args()


def main() -> None:
    options = read_options()
    print("| Logic | Work | Rado | Peer | Ratio | Aim | Met |\n|---|---|--:|--:|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        comparisons = [Comparison(options, name, Path(scratch)) for name in options.logics]
        # `process` comes first, while this script is still small.
        for part in (part for part in PARTS if part in options.parts):
            for comparison in comparisons:
                for row in getattr(comparison, part)():
                    cells = [comparison.name, row.work, row.rado, row.peer, row.ratio, row.aim]
                    print("|", " | ".join([*cells, "yes" if row.met else "no"]), "|", flush=True)
        for comparison in comparisons:
            comparison.server.communicate()


if __name__ == "__main__":
    main()
