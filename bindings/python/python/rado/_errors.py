"""Why a call has no answer."""

from collections.abc import Iterable

from .replies import Diagnostic


class RadoError(Exception):
    """The base of Rado's exceptions."""

    __module__ = "rado"


class RequestError(RadoError, ValueError):
    """A request is malformed, names something that does not exist, or asks what has no meaning."""

    __module__ = "rado"


class LogicError(RadoError):
    """A logic has errors, as loaded or under a request's settings. The message shows their source lines."""

    __module__ = "rado"

    def __init__(self, message: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(message)
        self.diagnostics = list(diagnostics)


class ReadError(LogicError, OSError):
    """A file that was given to `load` cannot be read."""

    __module__ = "rado"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.diagnostics)


class UnknownError(RadoError):
    """The budget ran out before the answer was certain. It stands for neither a yes nor a no."""

    __module__ = "rado"
