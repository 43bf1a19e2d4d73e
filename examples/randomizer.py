"""A randomizer that places items one at a time, and asks Rado where each can go.

`where` is exact, so there is no retry and no backtracking: any location that it gives leaves a valid seed.
This one has a taste of its own, and spreads the items over the regions.

    python examples/randomizer.py teaching/crypt --seed 3
"""

import argparse
import random
import sys
from collections import Counter

import rado


def region(location: str) -> str:
    return location.rpartition(".")[0]


def place(logic: rado.Logic, dice: random.Random) -> dict[str, str]:
    """A location for each copy in the pool."""
    pool = [
        item["id"] for item in logic.list()["items"] if item["kind"] != "filler" for _ in range(item["pool"])
    ]
    dice.shuffle(pool)
    placed: dict[str, str] = {}
    for item in pool:
        choices = logic.where(item, placement={"items": placed})["locations"]
        if not choices:
            sys.exit("this logic has no valid placement; `rado why-not` tells why")
        crowd = Counter(map(region, placed))
        weights = [1 / (1 + crowd[region(location)]) ** 2 for location in choices]
        placed[dice.choices(choices, weights)[0]] = item
    return placed


def main() -> None:
    parser = argparse.ArgumentParser(description="Places a logic's items one at a time.")
    parser.add_argument("logic", nargs="+", help="the logic's files, or a shipped logic's name")
    parser.add_argument("--seed", type=int)
    options = parser.parse_args()
    dice = random.Random(options.seed)
    try:
        logic = rado.load(*options.logic)
        # Rado adds the filler, and settles any randoms and entrances to suit.
        seed = logic.generate(dice.getrandbits(32), placement={"items": place(logic, dice)})
    except rado.RadoError as error:
        sys.exit(str(error))
    if not seed["possible"]:
        sys.exit("\n".join(reason["message"] for reason in seed["reasons"]))
    for location, item in seed["placement"]["items"].items():
        print(f"{location}: {item or '(empty)'}")


if __name__ == "__main__":
    main()
