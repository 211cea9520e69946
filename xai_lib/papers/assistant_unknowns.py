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


def divide(part: Part, split: Split, bins: Bins) -> list[Part]:
    """A row whose value is unknown is divided as the known rows of its class are."""
    column, labels = bins.numbers[split.feature, part.rows], part.labels
    first = (split.in_first == split.in_first[0])[split.bins.searchsorted(column)].astype(float)
    if (unknown := column == MISSING).any():
        known = np.where(unknown, 0, part.weights)
        of_class, in_first = np.bincount(labels, known), np.bincount(labels, known * first)
        plain = np.full(len(of_class), in_first.sum() / of_class.sum())
        chance = np.divide(in_first, of_class, out=plain, where=of_class > 0)[labels]
        first[unknown] = np.where(part.weights < LIGHTEST, chance >= 0.5, chance)[unknown]
    halves = part.weights * first, part.weights * (1 - first)
    return [Part(part.rows[w > 0], labels[w > 0], w[w > 0]) for w in halves]
