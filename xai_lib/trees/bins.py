"""Each value of a table as the number of its bin, so that tests are found by counting."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from numba import njit

from xai_lib.tables.feature import Feature
from xai_lib.tables.schema import Schema
from xai_lib.trees.tests import Question

MISSING = 0  # this bin also holds the categories that have none of their own
MOST_BINS = 127  # of `by_quantiles`

Binning = Callable[[np.ndarray, Feature], np.ndarray]  # known values -> each bin's greatest


def by_value(column: np.ndarray, feature: Feature) -> np.ndarray:
    if feature.is_discrete:
        return np.arange(float(len(feature.categories)))
    return np.sort(pd.unique(column))


def by_quantiles(column: np.ndarray, feature: Feature) -> np.ndarray:
    """A number's bins hold about as many rows each. The commonest categories have one each."""
    values, counts = np.unique(column, return_counts=True)
    if feature.is_discrete or len(values) <= MOST_BINS:
        commonest = np.argsort(-counts, kind="stable")[:MOST_BINS]
        return np.sort(values[commonest])
    # Capped, so that one very common value, such as 0, does not use up most of the bins.
    cap = max(1, counts.sum() // (MOST_BINS + 1))
    rows_up_to = counts.clip(max=cap).cumsum()
    quantiles = np.linspace(0, rows_up_to[-1], MOST_BINS + 1)[1:]
    return np.unique(values[rows_up_to.searchsorted(quantiles)])


def by_intervals(column: np.ndarray, feature: Feature, n_intervals: int) -> np.ndarray:
    """Equal intervals, whose edges are rounded to four digits of the range."""
    if feature.is_discrete:
        return by_value(column, feature)
    if not len(column) or column.min() == column.max():
        return np.array([np.inf])
    digits = 3 - math.floor(math.log10(column.max() - column.min()))
    edges = np.linspace(column.min(), column.max(), n_intervals + 1)[1:-1]
    return np.unique([*(round(edge, digits) for edge in edges.tolist()), np.inf])


@dataclass(eq=False)
class Bins:
    """`numbers[j, row]` is a cell's bin, and `values[j][bin]` the greatest value of that bin."""

    numbers: np.ndarray
    sizes: np.ndarray  # how many bins each column has
    ordered: np.ndarray
    values: Sequence[np.ndarray] = ()
    _sides_of_bins: dict[Question, np.ndarray] = field(default_factory=dict, init=False)

    @classmethod
    def of_table(cls, codes: np.ndarray, schema: Schema, binning: Binning = by_value) -> "Bins":
        columns = list(zip(codes.T, schema.features, strict=True))
        values = [
            np.append(np.nan, binning(column[~np.isnan(column)], feature))
            for column, feature in columns
        ]
        sizes = np.array(list(map(len, values)))
        numbers = np.empty(codes.T.shape, np.uint8 if sizes.max() <= 256 else np.uint32)
        for j, (column, feature) in enumerate(columns):
            numbered = _numbered(column, values[j])
            if feature.is_discrete:
                numbered[values[j][numbered] != column] = MISSING
            numbers[j] = numbered
        ordered = np.array([not feature.is_discrete for feature in schema.features])
        return cls(numbers, sizes, ordered, values)

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> "Bins":
        """Ordered columns that someone else has binned. They have no `values`."""
        return cls(numbers, np.full(len(numbers), MOST_BINS + 1), np.ones(len(numbers), bool))

    def with_edges(self, codes: np.ndarray, edges: Mapping[int, list[float]]) -> "Bins":
        """These bins, with those of some columns of numbers cut at further edges."""
        values = list(self.values)
        numbers = self.numbers.copy()
        for j, new_edges in edges.items():
            values[j] = np.append(np.nan, np.union1d(values[j][1:], new_edges[:MOST_BINS]))
            numbers[j] = _numbered(codes[:, j], values[j])
        return Bins(numbers, np.array(list(map(len, values))), self.ordered, values)

    def halves(self, rows: np.ndarray, question: Question) -> tuple[np.ndarray, np.ndarray]:
        """The rows of branch 0 and of branch 1, for a question about one column."""
        sides = self._sides_of_bins.get(question)
        if sides is None:
            sides = question.sides(self._one_of_each).astype(np.uint8)
            self._sides_of_bins[question] = sides
        assert isinstance(question.test.feature, int)
        return _halves(self.numbers[question.test.feature], rows, sides)

    def groups(self, rows: np.ndarray, feature: int, bins: np.ndarray) -> list[np.ndarray]:
        """The rows of each of these bins."""
        column = self.numbers[feature, rows]
        if len(bins) <= 8:  # quicker than sorting
            return [rows[column == number] for number in bins.tolist()]
        order = column.argsort(kind="stable")
        return np.split(rows[order], column[order].searchsorted(bins))[1:]

    @cached_property
    def _one_of_each(self) -> np.ndarray:
        """Row b holds a value of each column's bin b, so a test of these rows is a test of bins."""
        table = np.full((self.sizes.max(), len(self.sizes)), np.nan)
        for j, values in enumerate(self.values):
            table[: len(values), j] = values
        return table


def _numbered(column: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (values[1:].searchsorted(column) + 1) % len(values)  # NaN sorts last


@njit(cache=True)
def _halves(
    column: np.ndarray, rows: np.ndarray, sides: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    first = np.empty_like(rows)
    second = np.empty_like(rows)
    n_second = 0
    for i, row in enumerate(rows):  # written to both and kept in one: no branch to mispredict
        first[i - n_second] = second[n_second] = row
        n_second += int(sides[column[row]])  # without the compiler, a sum of bytes would overflow
    return first[: len(rows) - n_second], second[:n_second]
