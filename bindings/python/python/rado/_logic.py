"""Loading a logic, and a method for each query."""

# Replies are made in Rust, and the tests hold them to their types.
# mypy: disable-error-code="no-any-return"

from collections.abc import Iterable, Mapping
from os import PathLike
from threading import get_ident, main_thread
from typing import Any, Literal, Unpack, overload

from . import _native, replies
from ._errors import LogicError, RequestError, UnknownError
from .options import Common, Conditions, Given, Progress, Seed, Target, Value


class Logic:
    """A loaded logic. Any number of threads can ask it at once.

    Besides its own arguments, each query takes the keywords of `rado.options.Common`: `presets`, `settings`,
    `placement`, `budget_ms` and `engine`. Those about a game in progress also take `have`, `done`, `skip` and `at`.

    A query raises `RequestError` for a bad request, `LogicError` if the logic has errors under its settings, and
    `UnknownError` if its budget runs out.
    """

    __module__ = "rado"

    def __init__(self, session: _native.Session) -> None:
        """Use `rado.load`."""
        self._session = session

    def __repr__(self) -> str:
        return f"<rado.Logic {self.fingerprint}>"

    @property
    def fingerprint(self) -> str:
        """A hash that changes with any edit but those to comments and spacing."""
        return self._session.fingerprint()

    def with_text(self, text: str, name: str = "text") -> "Logic":
        """A new logic: this one followed by more statements or overrides, which errors call `name`."""
        return Logic(self._session.with_text(name, text))

    def query(self, request: Mapping[str, Any]) -> dict[str, Any]:
        """Takes and returns what `rado query` does, so `error` and `unknown` are replies and not exceptions."""
        return self._reply(request, None)

    def _reply(self, request: Mapping[str, Any], newer: "Logic | None") -> dict[str, Any]:
        is_main_thread = get_ident() == main_thread().ident
        return self._session.ask(request, is_main_thread, newer._session if newer else None)

    def _ask(
        self, query: str, keywords: Conditions, newer: "Logic | None" = None, /, **fields: object
    ) -> Any:
        reply = self._reply({**keywords, **fields, "query": query}, newer)
        if "diagnostics" in reply:
            raise LogicError(reply["error"], reply["diagnostics"])
        if "error" in reply:
            raise RequestError(reply["error"])
        # A `diff` that runs out of time still tells what it proved.
        if "unknown" in reply and "equivalent" not in reply:
            raise UnknownError(reply["unknown"])
        return reply

    def list(self, **common: Unpack[Common]) -> replies.Listing:
        """What the logic declares under the settings."""
        return self._ask("list", common)

    def generate(
        self, seed: Seed | None = None, *, fair: bool = False, **common: Unpack[Common]
    ) -> replies.Generated | replies.Impossible:
        """Completes the placement to a valid one at random, or gives the reasons why there is none."""
        return self._ask("generate", common, seed=seed, fair=fair)

    def verify(self, placement: Given | None = None, **common: Unpack[Conditions]) -> replies.Verdict:
        """Whether a whole placement is valid, with a winning play if it can be completed."""
        return self._ask("verify", common, placement=placement)

    def required(self, placement: Given | None = None, **common: Unpack[Conditions]) -> replies.Locations:
        """The locations that, if emptied, leave a placement not completable."""
        return self._ask("required", common, placement=placement)

    def reach(self, **progress: Unpack[Progress]) -> replies.Reach:
        """The status of each location and event."""
        return self._ask("reach", progress)

    def where(
        self,
        item: str,
        *,
        assume: bool = False,
        have: Mapping[str, int] | None = None,
        **common: Unpack[Common],
    ) -> replies.Where:
        """The undecided locations where a copy can go so that a valid placement still exists.

        `assume` gives the quick, classic answer instead, for a player who also holds `have`.
        """
        return self._ask("where", common, item=item, assume=assume, have=have)

    @overload
    def needs(
        self,
        target: Target = ...,
        *,
        minimum: Literal[False] = ...,
        limit: int | None = ...,
        **progress: Unpack[Progress],
    ) -> replies.Sets: ...

    @overload
    def needs(
        self, target: Target = ..., *, minimum: Literal[True], **progress: Unpack[Progress]
    ) -> replies.Minimum: ...

    @overload
    def needs(
        self, target: Target = ..., *, minimum: bool, limit: int | None = ..., **progress: Unpack[Progress]
    ) -> replies.Sets | replies.Minimum: ...

    def needs(
        self,
        target: Target = "goal",
        *,
        minimum: bool = False,
        limit: int | None = None,
        **progress: Unpack[Progress],
    ) -> replies.Sets | replies.Minimum:
        """Up to `limit` minimal sets of pool copies that get a target, or with `minimum` one smallest set."""
        return self._ask("needs", progress, target=target, minimum=minimum, limit=limit)

    def why_not(self, **common: Unpack[Common]) -> replies.Possible | replies.WhyNot:
        """Why the placement cannot be completed to a valid one, unless it can."""
        return self._ask("why_not", common)

    def blocked(self, target: Target = "goal", **progress: Unpack[Progress]) -> replies.Blocked:
        """What keeps a target out of reach."""
        return self._ask("blocked", progress, target=target)

    def formula(
        self,
        target: Target | None = None,
        *,
        region: str | None = None,
        limit: int | None = None,
        **progress: Unpack[Progress],
    ) -> replies.Formula:
        """What a target, a whole region or else the goal needs, as a short formula."""
        return self._ask("formula", progress, target=target, region=region, limit=limit)

    def spoiler(self, placement: Given | None = None, **common: Unpack[Conditions]) -> replies.Spoiler:
        """A placement's spheres, and a minimal playthrough."""
        return self._ask("spoiler", common, placement=placement)

    def hints(
        self, placement: Given | None = None, **common: Unpack[Conditions]
    ) -> replies.Hints | replies.Unwinnable:
        """Whether each location of a placement is required, optional or useless."""
        return self._ask("hints", common, placement=placement)

    def contested(self, **progress: Unpack[Progress]) -> replies.Locations:
        """The reachable locations that spending a consumable elsewhere could lose."""
        return self._ask("contested", progress)

    def stats(
        self,
        seed: Seed | None = None,
        *,
        count: int | None = None,
        fair: bool = False,
        items: Iterable[str] | None = None,
        **common: Unpack[Common],
    ) -> replies.Stats | replies.NoStats:
        """Where items land, over `count` seeds. It uses all cores."""
        return self._ask("stats", common, seed=seed, count=count, fair=fair, items=items)

    def check(self, *, combinations: int | None = None, **common: Unpack[Common]) -> replies.Checked:
        """Warnings about slips in the logic. What the budget leaves open is listed as `undecided`."""
        return self._ask("check", common, combinations=combinations)

    def diff(
        self,
        new: "Logic | None" = None,
        *,
        overrides: str | None = None,
        files: Mapping[str, str] | None = None,
        new_settings: Mapping[str, Value] | None = None,
        **common: Unpack[Common],
    ) -> replies.Difference:
        """What a newer logic makes easier or harder. If the budget runs out, the reply has `unknown`.

        The newer logic is `new`, this one followed by `overrides`, or the first of `files`. `new_settings` apply
        to it alone.
        """
        if new is not None:
            if overrides is not None or files is not None:
                raise RequestError("give only one of `new`, `overrides` and `files`")
            # JSON cannot hold a loaded logic, so these stand in for it until the request has been read.
            overrides = ""
        return self._ask("diff", common, new, overrides=overrides, files=files, new_settings=new_settings)

    def test(self, text: str, *, file: str | None = None, **common: Unpack[Common]) -> replies.Tested:
        """Checks the text of a file of expectations, which failures call `file`."""
        return self._ask("test", common, text=text, file=file)

    def graph(
        self,
        of: Literal["world", "playthrough"] = "world",
        *,
        region: str | None = None,
        depth: int | None = None,
        **common: Unpack[Common],
    ) -> replies.Graph:
        """A picture of the world, or of the placement's playthrough, as DOT."""
        return self._ask("graph", common, of=of, region=region, depth=depth)

    def encode(
        self, format: Literal["dimacs", "smtlib"] = "dimacs", **common: Unpack[Common]
    ) -> replies.Encoded:
        """The problem of completing the placement, for an outside solver."""
        return self._ask("encode", common, format=format)


def load(
    *paths: str | PathLike[str],
    folder: str | PathLike[str] | None = None,
    files: Mapping[str, str | bytes] | None = None,
) -> Logic:
    """Loads files, or shipped logics by name, in order. It raises `LogicError` if they have errors.

    With `folder`, paths are relative to it, and nothing outside it is read. With `files`, which maps paths to their
    contents, the disk is not read at all.
    """
    if not paths:
        raise TypeError(f"load() needs a path, or one of the shipped logics: {', '.join(shipped())}")
    if folder is not None and files is not None:
        raise TypeError("load() takes `folder` or `files`, not both")
    if folder is not None:
        return Logic(_native.Session.from_folder(folder, paths))
    if files is not None:
        contents = [(path, text.encode() if isinstance(text, str) else text) for path, text in files.items()]
        return Logic(_native.Session.from_memory(contents, paths))
    return Logic(_native.Session.from_disk(paths))


def shipped() -> dict[str, str]:
    """The logics that `load` takes by name, each with a line about it."""
    return dict(_native.shipped())
