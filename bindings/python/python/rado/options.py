"""The types of what queries take. `None` counts as absent."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias, TypedDict

from .replies import Placement, Target, Value, View

__all__ = ["Common", "Conditions", "Given", "PartialPlacement", "Progress", "Seed", "Target", "Value", "View"]

Seed: TypeAlias = int | str


class PartialPlacement(TypedDict, total=False):
    """What is already decided."""

    items: Mapping[str, str | None]
    random: Mapping[str, Value]
    shuffles: Mapping[str, Mapping[str, str]]


Given: TypeAlias = Placement | PartialPlacement


class Conditions(TypedDict, total=False):
    """The keywords of every query."""

    presets: Iterable[str] | None
    settings: Mapping[str, Value] | None
    budget_ms: int | None
    engine: Literal["varisat", "z3"] | None


class Common(Conditions, total=False):
    """The keywords of a query whose first argument is not the placement."""

    placement: Given | None


class Progress(Common, total=False):
    """The keywords of a query about a game in progress."""

    have: Mapping[str, int] | None
    done: Iterable[str] | None
    skip: Iterable[str] | None
    at: str | None
