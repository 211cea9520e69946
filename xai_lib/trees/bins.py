"""Each value of a table as the number of its bin, so that tests are found by counting."""

import copy
import math
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numba import njit

from xai_lib.tables.feature import Feature
from xai_lib.tables.schema import Schema

MISSING = 0  # this bin also holds the categories that have none of their own
MOST_BINS = 127  # of `by_quantiles`

Binning = Callable[[np.ndarray, Feature], np.ndarray]  # known values -> each bin's greatest


def by_value(known: np.ndarray, feature: Feature) -> np.ndarray:
    if feature.is_discrete:
        return np.arange(float(len(feature.categories)))
    return np.sort(pd.unique(known))


def by_quantiles(known: np.ndarray, feature: Feature) -> np.ndarray:
    """A number's bins hold about as many rows each. The commonest categories have one each."""
    values, counts = np.unique(known, return_counts=True)
    if feature.is_discrete or len(values) <= MOST_BINS:
        return np.sort(values[np.argsort(-counts, kind="stable")[:MOST_BINS]])
    # Capped, so that one very common value, such as 0, does not use up most of the bins.
    below = counts.clip(max=max(1, counts.sum() // (MOST_BINS + 1))).cumsum()
    return np.unique(values[below.searchsorted(np.linspace(0, below[-1], MOST_BINS + 1)[1:])])


def by_intervals(known: np.ndarray, feature: Feature, n_intervals: int) -> np.ndarray:
    """Equal intervals, whose edges are rounded to four digits of the range."""
    if feature.is_discrete:
        return by_value(known, feature)
    if not len(known) or known.min() == known.max():
        return np.array([np.inf])
    digits = 3 - math.floor(math.log10(known.max() - known.min()))
    edges = np.linspace(known.min(), known.max(), n_intervals + 1)[1:-1]
    return np.unique([*(round(edge, digits) for edge in edges.tolist()), np.inf])


class Bins:
    """`numbers[j, row]` is a cell's bin, and `values[j][bin]` the greatest value of that bin."""

    def __init__(self, codes: np.ndarray, schema: Schema, binning: Binning = by_value) -> None:
        columns = list(zip(codes.T, schema.features, strict=True))
        self.values = [np.append(np.nan, binning(c[~np.isnan(c)], f)) for c, f in columns]
        self.sizes = np.array([len(values) for values in self.values])
        self.ordered = np.array([not feature.is_discrete for feature in schema.features])
        self.numbers = np.empty(codes.T.shape, np.uint8 if self.sizes.max() <= 256 else np.uint32)
        for j, (column, feature) in enumerate(columns):
            found = _numbered(column, self.values[j])
            if feature.is_discrete:
                found[self.values[j][found] != column] = MISSING
            self.numbers[j] = found

    @classmethod
    def of_numbers(cls, numbers: np.ndarray) -> "Bins":
        """Ordered columns that someone else has binned. They have no `values`."""
        bins = cls.__new__(cls)
        bins.numbers, bins.ordered = numbers, np.ones(len(numbers), bool)
        bins.sizes = np.full(len(numbers), MOST_BINS + 1)
        return bins

    def with_edges(self, codes: np.ndarray, edges: Mapping[int, list[float]]) -> "Bins":
        """These bins, with those of some columns of numbers cut at further edges."""
        finer = copy.copy(self)
        finer.values, finer.numbers = list(self.values), self.numbers.copy()
        for j, own in edges.items():
            finer.values[j] = np.append(np.nan, np.union1d(self.values[j][1:], own[:MOST_BINS]))
            finer.numbers[j] = _numbered(codes[:, j], finer.values[j])
        finer.sizes = np.array([len(values) for values in finer.values])
        return finer

    def halves(self, rows: np.ndarray, feature: int, sides: np.ndarray) -> tuple[np.ndarray, ...]:
        """The rows of branch 0 and of branch 1, given each bin's branch."""
        return _halves(self.numbers[feature], rows, sides)

    def groups(self, rows: np.ndarray, feature: int, bins: np.ndarray) -> list[np.ndarray]:
        """The rows of each of these bins."""
        column = self.numbers[feature, rows]
        if len(bins) <= 8:
            return [rows[column == number] for number in bins.tolist()]
        order = column.argsort(kind="stable")
        return np.split(rows[order], column[order].searchsorted(bins))[1:]


def _numbered(column: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (values[1:].searchsorted(column) + 1) % len(values)  # NaN sorts last


@njit(cache=True)
def _halves(column: np.ndarray, rows: np.ndarray, sides: np.ndarray) -> tuple[np.ndarray, ...]:
    first, second, n_second = np.empty_like(rows), np.empty_like(rows), 0
    for i, row in enumerate(rows):  # written to both and kept in one: no branch to mispredict
        first[i - n_second] = second[n_second] = row
        n_second += sides[column[row]]
    return first[: len(rows) - n_second], second[:n_second]
