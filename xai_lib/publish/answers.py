"""A student's answer in plain values, and what is wrong with it, for checks and for marks."""

import math
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from xai_lib.phrases import number_in_words

MOST_SHOWN = 12  # entries of a list or an array
TOO_LARGE = 1e300  # a whole number much above this cannot be made a float


class _Brief(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlist = self.maxtuple = self.maxdict = self.maxset = MOST_SHOWN
        self.maxstring = self.maxother = 160

    def repr_instance(self, value: Any, level: int) -> str:
        if not hasattr(value, "shape"):
            return getattr(value, "__name__", None) or super().repr_instance(value, level)
        if math.prod(value.shape) > 2 * MOST_SHOWN:
            return f"<{' × '.join(map(str, value.shape))} values>"
        entries = value.to_dict("list") if hasattr(value, "columns") else plain(value)
        return self.repr1(entries, level)


def plain(value: Any) -> Any:
    """As JSON can hold it. Tuples, arrays and tables become lists, and a set a sorted one."""
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, Mapping):
        return {str(plain(name)): plain(item) for name, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=str)
    if isinstance(value, list | tuple | range):
        return list(map(plain, value))
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if hasattr(value, "to_numpy"):
        return plain(value.to_numpy().tolist())
    return "..." if value is ... else brief(value)


def mismatch(given: Any, expected: Any, within: float) -> str:
    """The first thing that is wrong with an answer, in words that do not give away the right one.

    It is empty for a right answer. Both values are `plain`, or else `expected` is a set, whose
    members may be `given` in any order.
    """
    match given, expected:
        case _, set():
            return _mismatch_of_members(list(given), expected)
        case dict(), dict() if given.keys() == expected.keys():
            return _first(mismatch(given[name], expected[name], within) for name in given)
        case list(), list() if len(given) == len(expected):
            return _first(mismatch(*pair, within) for pair in zip(given, expected, strict=True))
        case int() | float(), int() | float():
            return _mismatch_of_numbers(given, expected, within)
        case str(), str() if given.strip().casefold() == expected.casefold():
            return ""
        case None, None:
            return ""
    return f"It is not {brief(given)}."


def brief(value: Any) -> str:
    return " ".join(_Brief().repr(value).split())


def call_in_words(name: str, arguments: Sequence[Any]) -> str:
    return f"{name}({', '.join(map(brief, arguments))})"


def _first(mismatches: Iterable[str]) -> str:
    return next(filter(None, mismatches), "")


def _mismatch_of_members(given: list[Any], expected: set[Any]) -> str:
    extra = set(given) - expected
    lacking = expected - set(given)
    if extra:
        return f"{', '.join(sorted(map(str, extra)))} should not be there."
    if lacking:
        return f"Your answer lacks {len(lacking)} of {len(expected)}."
    return "Your answer repeats itself." if len(given) > len(expected) else ""


def _mismatch_of_numbers(given: float, expected: float, within: float) -> str:
    direction = "low" if given < expected else "high"
    if abs(given) >= TOO_LARGE:
        return f"It is far too {direction}."
    if math.isclose(given, expected, abs_tol=within):
        return ""
    return f"{number_in_words(given, '.4g')} is too {direction}."
