#!/usr/bin/env python3
"""Asks each query through each interface, checks that the replies agree, and prints the times side by side.

It first builds each interface from this checkout. With --seeds it times nothing, and only checks that each interface
makes the same placements. The exit code is 1 if any reply differs.

A driver loads the logic in its arguments and reads lines of `REPEATS REQUEST`. For each it writes `TIME REPLY`,
where the time is the nanoseconds of the quickest of that many calls, each with the freeing of its reply.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from time import perf_counter_ns
from typing import Any

Json = dict[str, Any]

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
WASM = ROOT / "bindings/wasm"
# The interfaces take turns, so that a busy moment falls on all alike.
ROUNDS = 7
TURN_NANOSECONDS = 20_000_000
SEEDS = [42, "a seed with spaces, and ünïcode", str(2**64 - 1)]


def install_wheel(profile: str, scratch: Path) -> str:
    """A Python that has the package."""
    python = str(scratch / "python/bin/python")
    subprocess.check_call([sys.executable, "-m", "venv", scratch / "python"])
    install = [python, "-m", "pip", "install", "--quiet", str(ROOT / "bindings/python")]
    subprocess.check_call(install, env=os.environ | {"MATURIN_PEP517_ARGS": f"--profile {profile}"})
    return python


def build(profile: str, python: str, scratch: Path) -> tuple[dict[str, list[str]], list[str]]:
    """The commands of the drivers, and of the command line."""
    packages = [f"--package={name}" for name in ("rado", "rado-encodings", "rado-c")]
    cargo = [str(ROOT / "cargo.sh"), "build", "--locked", f"--profile={profile}", *packages]
    targets = ["--lib", "--bin=rado", "--bench=interfaces", "--message-format=json-render-diagnostics"]
    built = map(json.loads, subprocess.check_output(cargo + targets, cwd=ROOT).splitlines())
    programs = {it["target"]["name"]: it["executable"] for it in built if it.get("executable")}
    folder, c_driver = Path(programs["rado"]).parent, str(scratch / "driver")
    link = [f"-I{ROOT}/bindings/c/include", f"-L{folder}", f"-Wl,-rpath,{folder}", "-lrado"]
    subprocess.check_call(["cc", "-O2", "-o", c_driver, HERE / "driver.c", *link])
    module = subprocess.check_output([WASM / "build.sh", "--prepare"], text=True).rstrip("\n")
    drivers = {
        "Rust": [programs["interfaces"]],
        "C": [c_driver],
        "Python": [python, str(HERE / "driver.py")],
        # The flag skips V8's baseline compiler, whose code a long-running program soon leaves behind.
        "WebAssembly": ["node", "--no-liftoff", str(WASM / "benches/driver.js"), module],
    }
    return drivers, [programs["rado"], "query"]


class Driver:
    def __init__(self, command: list[str], stack: ExitStack) -> None:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        self.process = stack.enter_context(process)

    def exchange(self, line: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(line, file=self.process.stdin, flush=True)
        return str(
            self.process.stdout.readline() or sys.exit(f"{self.process.args!r} stopped on {line:.200}")
        )

    def ask(self, request: Json, repeats: int = 1) -> tuple[float, Json]:
        time, reply = self.exchange(f"{repeats} {json.dumps(request)}").split(" ", 1)
        return float(time), json.loads(reply)


class CommandLine(Driver):
    """`rado query`, timed from here as a round trip through its pipes."""

    def ask(self, request: Json, repeats: int = 1) -> tuple[float, Json]:
        line, times = json.dumps(request), []
        for _ in range(repeats):
            began = perf_counter_ns()
            reply = self.exchange(line)
            times.append(perf_counter_ns() - began)
        return min(times), json.loads(reply)


def requests(native: Driver) -> Iterator[Json]:
    """One of each query, about seed 1. `where` is given half of it, and `reach` the items of that half."""
    listing, generate = native.ask({"query": "list"})[1], {"query": "generate", "seed": 1}
    whole = native.ask(generate)[1]["placement"]
    pool = {item["id"] for item in listing["items"] if item["kind"] != "filler"}
    items = [(location, item) for location, item in whole["items"].items() if item in pool]
    half, (last, unplaced) = {**whole, "items": dict(items[::2])}, items[1::2][-1]
    have = dict.fromkeys(half["items"].values(), 1)
    yield {"query": "list"}
    yield generate
    yield from ({"query": query, "placement": whole} for query in ("verify", "required", "spoiler", "hints"))
    yield from ({"query": query, "have": have} for query in ("reach", "contested"))
    yield {"query": "where", "item": unplaced, "placement": half}
    yield from ({"query": query, "target": last, "have": have} for query in ("needs", "formula"))
    yield {"query": "blocked", "placement": half}
    yield {"query": "why_not", "placement": {"items": {last: unplaced}}}
    yield {"query": "stats", "seed": 1, "count": 1}
    yield {"query": "test", "text": f"test Deep\n  reachable {last}"}
    yield {"query": "diff", "overrides": "override goal previous"}
    yield from ({"query": query} for query in ("graph", "encode", "check"))


def answer(reply: Json) -> Json:
    """A build without z3 gives the same answers by another engine."""
    return {field: value for field, value in reply.items() if field not in ("micros", "engine")}


def measure(drivers: dict[str, Driver], request: Json, once: float) -> str:
    repeats, rounds = max(1, int(TURN_NANOSECONDS / once)), ROUNDS if once < 1e8 else 2
    turns = [[driver.ask(request, repeats)[0] for driver in drivers.values()] for _ in range(rounds)]
    native, *others = map(min, zip(*turns, strict=True))
    return (
        f"| `{request['query']}` | {native / 1e6:.3f} ms | "
        + " | ".join(f"{it / native:.2f}x" for it in others)
        + " |"
    )


def compare(logic: str, drivers: dict[str, Driver], only_seeds: bool) -> bool:
    native, agree = drivers["Rust"], True
    print(f"{logic}: {', '.join(drivers)}")
    for request in (
        [{"query": "generate", "seed": seed} for seed in SEEDS] if only_seeds else requests(native)
    ):
        once, expected = native.ask(request)
        if "error" in expected or "unknown" in expected:
            print(f"{request['query']} has no answer: {expected}")
            agree &= not only_seeds
            continue
        others = [name for name, driver in drivers.items() if driver is not native]
        if differing := [
            name for name in others if answer(drivers[name].ask(request)[1]) != answer(expected)
        ]:
            print(f"{request['query']} differs in {', '.join(differing)}")
            agree = False
        if not only_seeds:
            print(measure(drivers, request, once), flush=True)
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("logics", nargs="+", help="files, or shipped logics by name")
    parser.add_argument("--profile", default="release", help="cargo's profile for all but WebAssembly")
    parser.add_argument("--python", help="a Python that already has the package, in place of a new wheel")
    parser.add_argument("--seeds", action="store_true", help="only compare the placements of a few seeds")
    options = parser.parse_args()
    agree = True
    with tempfile.TemporaryDirectory() as scratch:
        python = options.python or install_wheel(options.profile, Path(scratch))
        commands, command_line = build(options.profile, python, Path(scratch))
        for logic in options.logics:
            with ExitStack() as stack:
                drivers = {name: Driver([*command, logic], stack) for name, command in commands.items()}
                drivers["rado query"] = CommandLine([*command_line, logic], stack)
                agree &= compare(logic, drivers, options.seeds)
    sys.exit(0 if agree else 1)


if __name__ == "__main__":
    main()
