#!/usr/bin/env python3
"""Builds the fuzz targets, and runs one with libFuzzer. It needs a C++ compiler.

The corpus, seeded from this repository, and the finds stay in target/fuzzing/TARGET.
`fuzz.py TARGET FILE...` replays finds.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
COVERAGE = ["level=4", "inline-8bit-counters", "pc-table", "trace-compares"]
LONGEST = {"parser": 4096, "query": 4096, "importer": 16384}
ABOUT_ANY_LOGIC: list[dict[str, object]] = [
    {"query": "generate", "fair": True, "seed": 1},
    {"query": "generate", "engine": "varisat", "seed": "a"},
    {"query": "stats", "count": 2, "seed": 1},
    {"query": "encode", "format": "dimacs"},
    {"query": "encode", "format": "smtlib"},
    {"query": "test", "text": "test A\nhave everything\nreachable goal\npossible"},
]


def logics() -> Iterator[tuple[Path, str]]:
    """The repository's logics, and those in its docs."""
    for path in sorted([*ROOT.glob("logics/**/*.rado"), *ROOT.glob("tests/**/*.rado")]):
        yield path, re.sub(r"(?m)^ *(//.*\n)?", "", path.read_text(errors="replace"))
    for path in sorted(ROOT.glob("docs/*.md")):
        yield from ((path, text) for text in re.findall(r"(?s)```rado\n(.*?)```", path.read_text()))


def requests(path: Path, logic: str) -> Iterator[dict[str, object]]:
    """What the tests ask of a logic, and what can be asked of any."""
    yield from ABOUT_ANY_LOGIC
    for name in ["list", "check", "generate", "graph", "why_not", "contested", "reach"]:
        yield {"query": name}
    for name in ["needs", "blocked", "formula"]:
        yield {"query": name, "target": "goal"}
    yield {"query": "diff", "files": {"new": logic.replace(" and ", " or ", 1)}}
    if (expectations := path.with_suffix(".expect")).exists():
        yield {"query": "test", "text": expectations.read_text()}
    if (cases := path.with_suffix(".jsonl")).exists():
        for line in cases.read_text().splitlines():
            case = {key: value for key, value in json.loads(line).items() if key not in ("expect", "note")}
            yield case
            if case["query"] == "verify":
                yield from (case | {"query": name} for name in ["spoiler", "hints", "why_not"])
                yield case | {"query": "graph", "of": "playthrough"}


def seeds(target: str) -> Iterator[str]:
    if target == "importer":
        files = json.loads((HERE / "isle.json").read_text()).values()
        yield "\n".join(json.dumps(file, separators=(",", ":")) for file in files)
    elif target == "parser":
        yield from (text for _, text in logics())
        yield 'region A { include "part" } include "part"\fitem I include "other"\flocation L goal I'
    else:
        for path, text in logics():
            yield from (f"{text}\n{json.dumps(request)}" for request in requests(path, text))


def dictionary(target: str) -> str:
    """The language's tokens, and the names that the target's readers look for."""
    words = set(re.findall(r'#\[token\("(.+?)"', (ROOT / "src/syntax/token.rs").read_text()))
    words |= {"1000000", "2147483648", "4294967296", "9223372036854775807", "\r\n", "\ufeff", "\u201c"}
    readers = {"parser": "src/logic", "query": "src/query", "importer": "src/import"}[target]
    for path in (ROOT / readers).rglob("*.rs"):
        words |= set(re.findall(r'"([a-z_-]+)"', path.read_text()))
    return "".join(
        '"' + "".join(f"\\x{byte:02x}" for byte in word.encode()) + '"\n' for word in sorted(words)
    )


def build() -> Path:
    """Returns the folder of the programs. Naming the host keeps build scripts uninstrumented."""
    host = subprocess.check_output(["rustc", "--print", "host-tuple"], text=True).strip()
    flags = ["-Cpasses=sancov-module", *(f"-Cllvm-args=-sanitizer-coverage-{name}" for name in COVERAGE)]
    command = ["cargo", "build", "-p", "rado-fuzz", "--features", "libfuzzer", "--profile", "fuzz"]
    environment = os.environ | {"RUSTFLAGS": " ".join(flags)}
    subprocess.run([*command, "--examples", "--target", host], cwd=ROOT, env=environment, check=True)
    return BUILT / host / "fuzz"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=LONGEST)
    parser.add_argument("finds", nargs="*")
    parser.add_argument("--minutes", type=int, default=20)
    options = parser.parse_args()
    command = [str(build() / "examples" / options.target), "-timeout=20", "-rss_limit_mb=2048"]
    if options.finds:
        return subprocess.call(command + options.finds)

    folder, longest = BUILT / "fuzzing" / options.target, LONGEST[options.target]
    for name in ("corpus", "finds"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    for seed in map(str.encode, seeds(options.target)):
        if len(seed) <= longest:
            (folder / "corpus" / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    (folder / "dictionary").write_text(dictionary(options.target))
    command += ["-fork=1", "-ignore_crashes=1", f"-max_total_time={60 * options.minutes}", "-len_control=0"]
    command += [f"-max_len={longest}", "-dict=dictionary", "-artifact_prefix=finds/", "corpus"]
    subprocess.call(command, cwd=folder)
    finds = sorted((folder / "finds").iterdir())
    print(f"{len(finds)} finds", *finds, sep="\n")
    return 1 if finds else 0


if __name__ == "__main__":
    sys.exit(main())
