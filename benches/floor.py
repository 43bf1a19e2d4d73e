#!/usr/bin/env python3
"""Times the floor example on its built-in floors and on very large ones, as the CPU time of the whole process.

Build it first, with `./cargo.sh build --release --example floor`.
"""

import argparse
import json
import resource
import subprocess
import tempfile
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
TYPES = ["living", "kitchen", "dining", "garage"]
WIDTH, HEIGHT = 7, 5
SEEDS = 3


def block(side: int, shape: str) -> str:
    """A square of rooms, with the spawn in the first and the goal in the last.

    `open` has a door in every inner wall. `winding` has one way, through every room. `barred` is `open` with
    furniture across all the rooms of the middle row.
    """
    grid = [["#"] * (side * (WIDTH + 1) + 1) for _ in range(side * (HEIGHT + 1) + 1)]
    rooms: dict[str, object] = {}
    for y in range(side):
        for x in range(side):
            top, left = 1 + y * (HEIGHT + 1), 1 + x * (WIDTH + 1)
            for row in grid[top : top + HEIGHT]:
                row[left : left + WIDTH] = "r" * WIDTH
            if x > 0:
                grid[top + HEIGHT // 2][left - 1] = "+"
            if y > 0 and (shape != "winding" or x == (side - 1) * (y % 2)):
                grid[top - 1][left + WIDTH // 2] = "+"
            room: dict[str, object] = {
                "type": "bedroom" if x == y == 0 else TYPES[(x + y) % len(TYPES)],
                "offset": [top + HEIGHT - 1, left],
                "dimensions": [WIDTH, HEIGHT],
            }
            if shape == "barred" and y == side // 2:
                rows = [("X" if row == 1 else ".") * WIDTH for row in range(HEIGHT)]
                room["interior"] = {"entityMap": {"X": "crate"}, "entityGrid": rows}
            rooms[f"r{y}-{x}"] = room
    grid[-2 - HEIGHT // 2][-2 - WIDTH // 2] = "$"
    floor = {
        "goal": "safe",
        "spawnRoomTypes": ["bedroom"],
        "defaultInteriorTile": "boards",
        "entityMap": {"#": "wall", "+": "door", "$": "safe"},
        "roomMap": rooms,
        "floorGrid": ["".join(row) for row in grid],
    }
    return json.dumps(floor)


def cpu_ms(command: list[str], expected_code: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode != expected_code:
        raise SystemExit(f"{' '.join(command)} exited with {done.returncode}\n{done.stderr}")
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(ROOT / "target/release/examples/floor"))
    parser.add_argument("--side", type=int, default=31, help="rooms along each side of a large floor")
    arguments = parser.parse_args()
    program = [arguments.program, "--budget-ms", "600000"]
    with tempfile.TemporaryDirectory() as folder:
        floors = {"cottage": "cottage", "manor": "manor"}
        for shape in ["open", "winding", "barred"]:
            path = Path(folder, f"{shape}.json")
            path.write_text(block(arguments.side, shape))
            floors[shape] = str(path)
        for name, floor in floors.items():
            commands = [[*program, floor, "--seed", str(seed)] for seed in range(SEEDS)]
            times = [cpu_ms(command, int(name == "barred")) for command in commands]
            print(f"{name:8} {median(times):10,.1f} ms", flush=True)


if __name__ == "__main__":
    main()
