"""Exact logic, proofs and item placement for game randomizers.

`load` gives a `Logic`, which has a method for each query. Requests and replies are plain dicts and lists, whose
types are in `rado.options` and `rado.replies`.
"""

from . import options, replies
from ._errors import LogicError, RadoError, ReadError, RequestError, UnknownError
from ._logic import Logic, load, shipped
from ._native import VERSION

__version__ = VERSION

__all__ = [
    "Logic",
    "LogicError",
    "RadoError",
    "ReadError",
    "RequestError",
    "UnknownError",
    "load",
    "options",
    "replies",
    "shipped",
]
