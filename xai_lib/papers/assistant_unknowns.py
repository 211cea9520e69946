"""ASSISTANT's way with an unknown value: its row goes down both branches, a part down each."""

from typing import NamedTuple

import numpy as np

from xai_lib.trees.bins import MISSING, Bins
from xai_lib.trees.splits import Split

LIGHTEST = 0.01  # a lighter part of a row is not divided again, or the parts would multiply


class Part(NamedTuple):
    """The rows that reach a node, their classes, and how much of each row."""

    rows: np.ndarray
    labels: np.ndarray
    weights: np.ndarray

    def times(self, shares: np.ndarray) -> "Part":
        """This share of each row. Those of which nothing is left are dropped."""
        weights = self.weights * shares
        kept = weights > 0
        return Part(self.rows[kept], self.labels[kept], weights[kept])


def divide(part: Part, split: Split, bins: Bins) -> list[Part]:
    """A row whose value is unknown is divided as the known rows of its class are."""
    column = bins.numbers[split.feature, part.rows]
    in_first = split.with_lowest[split.bins.searchsorted(column)].astype(float)
    unknown = column == MISSING
    if unknown.any():
        chances = _chances_of_first(part, in_first, unknown)[part.labels]
        in_first[unknown] = np.where(part.weights < LIGHTEST, chances >= 0.5, chances)[unknown]
    return [part.times(in_first), part.times(1 - in_first)]


def _chances_of_first(part: Part, in_first: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """For each class, the share of its known rows that go first. With none, that of all classes."""
    weights = np.where(unknown, 0, part.weights)
    n_known = np.bincount(part.labels, weights)
    n_first = np.bincount(part.labels, weights * in_first)
    overall = np.full(len(n_known), n_first.sum() / n_known.sum())
    return np.divide(n_first, n_known, out=overall, where=n_known > 0)
