"""What a node asks. A test owns its branches, their conditions, and its saved form.

A new kind of test is a frozen dataclass in a file of its own, as in `m_of_n.py`, that is named in
`Test` below. Its fields are what is saved. It has:

    feature       the column that it asks about, or a `Derived` number
    kind          its name in a saved tree
    n_branches    how many children its node has
    branches      each row's branch, or NO_BRANCH
    conditions    what each branch asks; text, pictures, SQL and Python are all made from these
    from_dict     the test again, from its saved fields
"""

from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, get_args

import numpy as np

from xai_lib.tables.schema import Schema
from xai_lib.trees import quantities
from xai_lib.trees.conditions import NO_BRANCH, Among, Condition, Within, in_single_precision
from xai_lib.trees.m_of_n import MOfNTest
from xai_lib.trees.quantities import Pair, Rows, column_from, values_of

LARGEST_FLOAT32 = float(np.finfo(np.float32).max)


@dataclass(frozen=True, slots=True)
class ThresholdTest:
    """Branch 0 takes values up to the threshold, and branch 1 those above it.

    The values are those of a column, or of a `Pair` of columns.
    """

    feature: int | Pair
    threshold: float
    float32: bool = False  # round each value to single precision first, as scikit-learn does
    kind: ClassVar = "threshold"
    n_branches: ClassVar = 2

    @classmethod
    def whether_missing(cls, feature: int | Pair) -> "ThresholdTest":
        return cls(feature, LARGEST_FLOAT32, float32=True)

    @property
    def asks_if_missing(self) -> bool:
        """Every known value takes branch 0."""
        return self.float32 and self.threshold >= LARGEST_FLOAT32

    def branches(self, codes: np.ndarray, rows: Rows) -> np.ndarray:
        values = values_of(self.feature, codes, rows)
        values = in_single_precision(values) if self.float32 else values
        return np.where(np.isnan(values), NO_BRANCH, values > self.threshold)

    def conditions(self) -> list[Condition]:
        if self.asks_if_missing:
            return [Within(self.feature, ((-np.inf, np.inf),)), Within(self.feature, ())]
        spans = pairwise([-np.inf, self.threshold, np.inf])
        return [Within(self.feature, (span,), self.float32) for span in spans]

    @classmethod
    def from_dict(cls, saved: dict[str, Any], schema: Schema) -> "ThresholdTest":
        quantity = quantities.from_dict(saved["feature"], schema)
        return cls(quantity, float(saved["threshold"]), bool(saved["float32"]))


@dataclass(frozen=True, slots=True)
class ValueTest:
    """Branch i takes the values in group i: one value each in ID3, a set in ASSISTANT."""

    feature: int
    groups: tuple[tuple[float, ...], ...]
    kind: ClassVar = "values"

    @property
    def n_branches(self) -> int:
        return len(self.groups)

    def branches(self, codes: np.ndarray, rows: Rows) -> np.ndarray:
        values = codes[rows, self.feature]
        listed = np.concatenate(self.groups)
        branch_of_listed = np.repeat(np.arange(self.n_branches), list(map(len, self.groups)))
        # Look each value up by binary search, and then see whether it is really there.
        order = np.argsort(listed)
        places = np.searchsorted(listed, values, sorter=order).clip(max=len(listed) - 1)
        nearest = order[places]
        return np.where(listed[nearest] == values, branch_of_listed[nearest], NO_BRANCH)

    def conditions(self) -> list[Condition]:
        return [Among(self.feature, group) for group in self.groups]

    @classmethod
    def from_dict(cls, saved: dict[str, Any], schema: Schema) -> "ValueTest":
        groups = tuple(tuple(map(float, group)) for group in saved["groups"])
        feature = schema.features[column_from(saved["feature"], schema)]
        if not any(groups):
            raise ValueError(f"a test of {feature.name!r} has no values.")
        values = np.concatenate(groups)
        if feature.is_discrete and (values.min() < 0 or values.max() >= len(feature.categories)):
            raise ValueError(f"a test of {feature.name!r} names an unknown category.")
        return cls(saved["feature"], groups)


@dataclass(frozen=True, slots=True)
class IntervalTest:
    """The edges cut a number into intervals, and interval i takes branch `leads_to[i]`."""

    feature: int
    edges: tuple[float, ...]
    leads_to: tuple[int, ...]
    kind: ClassVar = "intervals"

    @property
    def n_branches(self) -> int:
        return max(self.leads_to) + 1

    def branches(self, codes: np.ndarray, rows: Rows) -> np.ndarray:
        values = codes[rows, self.feature]
        intervals = np.searchsorted(self.edges, values)
        return np.where(np.isnan(values), NO_BRANCH, np.take(self.leads_to, intervals))

    def conditions(self) -> list[Condition]:
        spans = list(zip(pairwise([-np.inf, *self.edges, np.inf]), self.leads_to, strict=True))
        return [
            Within(self.feature, tuple(span for span, to in spans if to == branch))
            for branch in range(self.n_branches)
        ]

    @classmethod
    def from_dict(cls, saved: dict[str, Any], schema: Schema) -> "IntervalTest":
        edges = tuple(map(float, saved["edges"]))
        leads_to = tuple(map(int, saved["leads_to"]))
        if list(edges) != sorted(edges) or len(leads_to) != len(edges) + 1 or min(leads_to) < 0:
            raise ValueError("a test's intervals do not fit its branches.")
        return cls(column_from(saved["feature"], schema), edges, leads_to)


Test = ThresholdTest | ValueTest | IntervalTest | MOfNTest


class Question(NamedTuple):
    """A test that sends every row somewhere: one with no branch takes the branch `otherwise`."""

    test: Test
    otherwise: int

    def sides(self, codes: np.ndarray, rows: Rows = slice(None)) -> np.ndarray:
        branches = self.test.branches(codes, rows)
        return np.where(branches == NO_BRANCH, self.otherwise, branches)


def to_dict(part: Any) -> dict[str, Any]:
    """A test or a target, ready for JSON."""
    return {"kind": part.kind, **asdict(part)}


def from_dict(saved: dict[str, Any], schema: Schema) -> Test:
    for test_class in get_args(Test):
        if test_class.kind == saved["kind"]:
            return test_class.from_dict(saved, schema)
    raise ValueError(f"a test is of the unknown kind {saved['kind']!r}.")
