"""TREPAN's test: whether at least m of n simple conditions hold."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from xai_lib.tables.schema import Schema
from xai_lib.trees.conditions import Among, Condition, Within
from xai_lib.trees.quantities import Derived, Dialect, Rows, column_from


@dataclass(frozen=True)
class Literal:
    """A number is `above` the threshold or is not; a category is among the `values`.

    It never holds for a missing value.
    """

    column: int
    threshold: float = 0.0
    above: bool = False
    values: tuple[float, ...] = ()

    @property
    def condition(self) -> Condition:
        if self.values:
            return Among(self.column, self.values)
        span = (self.threshold, np.inf) if self.above else (-np.inf, self.threshold)
        return Within(self.column, (span,))

    def holds(self, codes: np.ndarray, rows: Rows = slice(None)) -> np.ndarray:
        return self.condition.admits(codes[rows, self.column])


@dataclass(frozen=True)
class Count(Derived):
    """How many of the literals hold."""

    literals: tuple[Literal, ...]

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(literal.column for literal in self.literals)

    def values(self, codes: np.ndarray, rows: Rows) -> np.ndarray:
        return np.sum([literal.holds(codes, rows) for literal in self.literals], axis=0)

    def in_words(self, schema: Schema) -> str:
        return f"how many of {len(self.literals)} hold"

    def in_code(self, dialect: Dialect) -> str:
        conditions = [dialect.holds(literal.condition) for literal in self.literals]
        ones = [dialect.choice([(holds, "1")], "0") for holds in conditions]
        return f"({' + '.join(ones)})"


@dataclass(frozen=True)
class CountWithin(Within):
    feature: Count

    def __post_init__(self) -> None:
        object.__setattr__(self, "missing", False)  # a count never is

    def in_words(self, schema: Schema) -> str:
        ((low, high),) = self.spans
        if high == 0:
            how_many = "none"
        elif low >= 0:
            how_many = f"at least {low + 1:.0f}"
        else:
            how_many = f"fewer than {high + 1:.0f}"
        listed = "; ".join(literal.condition.in_words(schema) for literal in self.feature.literals)
        return f"{how_many} of {{{listed}}}"


@dataclass(frozen=True, slots=True)
class MOfNTest:
    """Branch 1 takes the rows for which at least `m` of the literals hold."""

    feature: Count
    m: int
    kind: ClassVar = "m-of-n"
    n_branches: ClassVar = 2

    def branches(self, codes: np.ndarray, rows: Rows) -> np.ndarray:
        return (self.feature.values(codes, rows) >= self.m).astype(int)

    def conditions(self) -> list[Condition]:
        spans = (-np.inf, self.m - 1), (self.m - 1, np.inf)
        return [CountWithin(self.feature, (span,)) for span in spans]

    @classmethod
    def from_dict(cls, saved: dict[str, Any], schema: Schema) -> "MOfNTest":
        literals = tuple(_literal(record, schema) for record in saved["feature"]["literals"])
        if saved["m"] not in range(1, len(literals) + 1):
            raise ValueError(f"a test asks for {saved['m']!r} of {len(literals)} conditions.")
        return cls(Count(literals), int(saved["m"]))


def _literal(saved: dict[str, Any], schema: Schema) -> Literal:
    column = column_from(saved["column"], schema)
    values = tuple(map(float, saved["values"]))
    if not set(values) <= set(range(len(schema.features[column].categories))):
        raise ValueError(f"a test of {schema.names[column]!r} names an unknown category.")
    return Literal(column, float(saved["threshold"]), bool(saved["above"]), values)
