#!/usr/bin/env python3
"""Times each command on each logic, as a whole process, and prints a row for each logic.

With no logic named, it takes the shipped ones, and those of the corpus if `--shared` has it. The questions are about
seed 1: `where` is given nine tenths of it, and the commands about a game in progress the items of half of it. Times
are CPU milliseconds. Build Rado first, with `./cargo.sh build --release`.
"""

import argparse
import json
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from shipped import GAMES, ROOT, Json, positive

OUTCOMES = {2: "refused", 3: "unknown"}
QUIET = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]


def corpus(options: argparse.Namespace, scratch: Path) -> Iterator[Path]:
    yield from sorted(options.shared.glob("corpus/ootr/*.rado"))
    for setup in sorted(options.shared.glob("corpus/randovania/*/*/setup.json")):
        game = setup.parents[1]
        logic = scratch / f"{game.name}-{setup.parent.name}.rado"
        files = [game / "logic_database", "--setup", setup, "--out", logic]
        subprocess.run([options.rado, "import", "randovania", *files], check=True, capture_output=True)
        yield logic


def commands(rado: Path, logic: str, scratch: Path) -> dict[str, list[str]]:
    """The arguments of each command, after its name."""

    def reply(*arguments: str) -> Json:
        answer: Json = json.loads(subprocess.check_output([rado, *arguments, logic, "--json"]))
        return answer

    def saved(name: str, text: str) -> str:
        (scratch / name).write_text(text, encoding="utf-8")
        return str(scratch / name)

    seed = reply("generate", "--seed=1")["placement"]
    matters = {item["id"] for item in reply("list")["items"] if item["matters"] and item["pool"]}
    placed = [(location, item) for location, item in seed["items"].items() if item in matters]
    last, asked = placed[-1]

    def given(name: str, items: list[tuple[str, str]]) -> list[str]:
        return [logic, "--placement", saved(name, json.dumps(seed | {"items": dict(items)}))]

    others = [(location, item) for location, item in seed["items"].items() if location != last]
    held = Counter(item for _, item in placed[::2])
    so_far = given("layout.json", []) + [f"--have={item}={count}" for item, count in held.items()]
    whole = given("whole.json", list(seed["items"].items()))
    return {
        **{command: [logic] for command in ("list", "graph", "check", "encode")},
        "generate": [logic, "--seed=2"],
        **dict.fromkeys(("verify", "required", "spoiler", "hints"), whole),
        **dict.fromkeys(("reach", "contested"), so_far),
        **{command: [*so_far, f"--target={last}"] for command in ("needs", "formula")},
        "where": [*given("most.json", [it for n, it in enumerate(others) if n % 10]), f"--item={asked}"],
        "blocked": given("half.json", placed[::2]),
        "why-not": [logic, f"--place={last}={asked}"],
        "stats": [logic, "--seed=1", "--count=10"],
        "test": [logic, "--expect", saved("all.expect", f"test A\nhave everything\nreachable {last}")],
        "diff": [logic, saved("edit.rado", f'include "{logic}"\noverride goal previous and {asked}')],
    }


def timed(words: list[str]) -> str:
    _, status, usage = os.wait4(os.posix_spawn(words[0], words, os.environ, file_actions=QUIET), 0)
    code, milliseconds = os.waitstatus_to_exitcode(status), 1000 * (usage.ru_utime + usage.ru_stime)
    return f"{milliseconds:,.0f}" if code in (0, 1) else OUTCOMES.get(code, f"exit {code}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("logics", type=Path, nargs="*", help="the main file of each")
    add("--rado", type=Path, default=ROOT / "target" / "release" / "rado", help="the program to time")
    add("--shared", type=Path, default=ROOT.parent / "shared", help="the folder with corpus/")
    add("--commands", nargs="+", help="only these")
    add("--budget-ms", type=positive, default=60_000, help="of each command but `check`, which keeps its own")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        shipped = [
            *sorted(ROOT.glob("logics/teaching/*.rado")),
            *(ROOT / "logics" / it for it in GAMES.values()),
        ]
        logics = options.logics or [*shipped, *corpus(options, scratch)]
        for index, logic in enumerate(logics):
            asked = commands(options.rado, str(logic.resolve()), scratch)
            names = options.commands or list(asked)
            if index == 0:
                print("| Logic |", " | ".join(f"`{name}`" for name in names), "|")
                print("|---|" + "--:|" * len(names))
            cells = []
            for name in names:
                budget = [] if name in ("list", "check") else [f"--budget-ms={options.budget_ms}"]
                cells.append(timed([str(options.rado), name, *asked[name], *budget]))
            print(
                f"| {logic.parent.name if logic.stem == 'main' else logic.stem} |",
                " | ".join(cells),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    main()
