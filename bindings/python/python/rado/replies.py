"""The types of replies. Each is a plain dict, with the fields of the JSON reply."""

from typing import Literal, NotRequired, TypeAlias, TypedDict

Value: TypeAlias = bool | int | str
Counts: TypeAlias = dict[str, int]
Contents: TypeAlias = dict[str, str | None]
Status: TypeAlias = Literal["reachable", "maybe", "trick", "visible", "blocked"]


class View(TypedDict):
    """Seeing what a location holds."""

    view: str


Target: TypeAlias = str | View


class Placement(TypedDict):
    items: Contents
    random: dict[str, Value]
    shuffles: dict[str, dict[str, str]]


class Line(TypedDict):
    file: str
    line: int


class Source(Line):
    source: str


class Diagnostic(TypedDict):
    message: str
    file: str | None
    line: int | None
    column: int | None
    hint: str | None


class Reply(TypedDict):
    micros: int


class Solved(Reply):
    engine: Literal["none", "varisat", "z3"]


class Locations(Reply):
    locations: list[str]


class Unwinnable(Reply):
    completable: Literal[False]


# Plays


class Turn(TypedDict):
    paid: NotRequired[Counts]
    step: int


class Collection(Turn):
    kind: Literal["location", "event"]
    name: str
    gained: str | None


class Action(Turn):
    kind: Literal["action"]
    name: str


# `from` is a keyword, so it cannot be declared in a class.
Ends = TypedDict("Ends", {"from": str, "to": str})


class Move(Turn, Ends):
    kind: Literal["move"]
    lock: NotRequired[str]


Play: TypeAlias = list[Collection | Action | Move]


# list


class Declared(TypedDict):
    id: str
    name: str
    aliases: list[str]
    tags: list[str]


class Location(Declared):
    fixed: str | None


class Item(Declared):
    kind: Literal["item", "consumable", "filler"]
    pool: int
    starting: int
    matters: bool


class Variable(Declared):
    type: Literal["bool", "number", "enum", "item"]
    low: NotRequired[int]
    high: NotRequired[int]
    values: NotRequired[list[str]]
    names: NotRequired[list[str]]


class Setting(Variable):
    value: Value
    trick: bool


class Preset(Declared):
    settings: dict[str, Value]


class Shuffle(Declared):
    left: list[str]
    right: list[str]
    freely: bool


class Listing(Reply):
    locations: list[Location]
    events: list[Declared]
    nodes: list[Declared]
    regions: list[Declared]
    locks: list[Declared]
    items: list[Item]
    settings: list[Setting]
    presets: list[Preset]
    randoms: list[Variable]
    shuffles: list[Shuffle]
    fingerprint: str


# generate


class StatementReason(Source):
    kind: Literal["statement"]
    message: str


class ItemReason(TypedDict):
    kind: Literal["item"]
    message: str
    location: str
    item: str | None


class RandomReason(TypedDict):
    kind: Literal["random"]
    message: str
    random: str
    value: Value


class JoinReason(Ends):
    kind: Literal["join"]
    message: str
    shuffle: str


Reason: TypeAlias = StatementReason | ItemReason | RandomReason | JoinReason


class Generated(Solved):
    """Saved with `json.dump`, it serves as a placement file."""

    possible: Literal[True]
    format_version: int
    rado_version: str
    fingerprint: str
    seed: int | str
    method: NotRequired[str]
    settings: dict[str, Value]
    placement: Placement
    play: Play


class Impossible(Solved):
    possible: Literal[False]
    seed: int | str
    reasons: list[Reason]


# verify, reach, where and needs


class Violation(Line):
    kind: Literal[
        "pool", "restriction", "requirement", "not_completable", "unreachable", "gamble", "softlock"
    ]
    message: str
    play: NotRequired[Play]


class Verdict(Reply):
    valid: bool
    completable: bool
    violations: list[Violation]
    play: Play | None


class Reach(Reply):
    locations: dict[str, Status]
    events: dict[str, Status]


class Where(Locations, Solved):
    pass


class Sets(Solved):
    sets: list[Counts]
    complete: bool


class Minimum(Solved):
    size: int | None
    sets: list[Counts]


# blocked and why_not


class Missing(TypedDict):
    item: str
    location: str | None


class Blockage(TypedDict):
    target: Target
    message: str
    missing: list[Missing]
    barriers: list[Source]


class Blocked(Reply):
    reachable: bool
    blockages: list[Blockage]
    cycle: str | None


class Argument(TypedDict):
    kind: Literal["barred", "overdrawn", "crowded", "starved", "blocked", "deadlock"]
    message: str
    items: NotRequired[Counts | list[str]]
    locations: NotRequired[list[str]]
    blockages: NotRequired[list[Blockage]]


class Chosen(Line):
    setting: str
    value: Value


class Possible(Reply):
    possible: Literal[True]


class WhyNot(Reply):
    possible: Literal[False]
    reasons: list[Reason]
    argument: Argument | None
    settings: list[Chosen]
    remedies: list[Chosen]
    maybe_remedies: list[Chosen]


# formula


class AllOf(TypedDict):
    all: list["Tree"]


class AnyOf(TypedDict):
    any: list["Tree"]


class Copies(TypedDict):
    item: str
    count: int


class CopiesAmong(TypedDict):
    items: list[str]
    count: int


class Rule(Line):
    rule: str


Tree: TypeAlias = AllOf | AnyOf | Copies | CopiesAmong | Rule


class SomeWays(TypedDict):
    formula: str
    tree: Tree


class Formula(Reply):
    formula: str | None
    tree: Tree | None
    complete: bool
    enough: NotRequired[SomeWays]
    always: Counts


# spoiler, hints and stats


class Leg(TypedDict):
    location: str | None
    item: str | None
    sphere: int | None
    uses: Counts
    spends: Counts
    route: Play


class Spoiler(Reply):
    completable: bool
    spheres: list[Contents]
    unreachable: Contents
    playthrough: list[Leg] | None


class Hints(Reply):
    completable: Literal[True]
    locations: dict[str, Literal["required", "optional", "useless"]]
    items: list[str]
    barren: list[str]


class Landings(TypedDict):
    locations: Counts
    spheres: list[int]
    unreachable: int


class Stats(Reply):
    possible: Literal[True]
    seed: int | str
    count: int
    by_rejection: int
    by_swaps: int
    items: dict[str, Landings]


class NoStats(Reply):
    possible: Literal[False]
    seed: int | str


# For authors


class Related(Line):
    message: str


class Slip(Diagnostic):
    kind: str
    subject: str
    related: list[Related]


class Undecided(TypedDict):
    kind: str
    message: str


class Checked(Reply):
    ok: bool
    warnings: list[Slip]
    undecided: list[Undecided]


class Change(TypedDict):
    target: str
    kind: Literal["location", "event", "goal"]
    have: Counts
    placement: Placement
    through: list[Source]


class Difference(Reply):
    equivalent: bool | None
    easier: list[Change]
    harder: list[Change]
    added: list[str]
    removed: list[str]
    maybe_easier: list[str]
    maybe_harder: list[str]
    same: int
    unknown: NotRequired[str]


class Failure(Line):
    test: str | None
    message: str
    column: int


class Tested(Reply):
    passed: int
    failures: list[Failure]


class Graph(Reply):
    dot: str | None


class Encoded(Reply):
    format: Literal["dimacs", "smtlib"]
    text: str
