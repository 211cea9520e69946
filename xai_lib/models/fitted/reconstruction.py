"""Rows that pass through a model's trees as its training rows did, as far as the counts can tell.

Start from random rows. Send them down one tree after another, and at each node move them along its
column until about the recorded share goes left. Where the trees count classes, that is done for
each class apart, and only the surplus rows move. Elsewhere all rows slide and keep their order,
which is then all that holds the columns together.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

VISITS = 150  # to a tree; a small forest is gone through several times, and a large one in part
MOST_LEVELS = 14
STEP = 0.5  # of the way to a node's recorded share, since the next tree will say otherwise
PRIOR_ROWS = 5  # a node with few training rows says little
LEAF = -1


class CountedTree(NamedTuple):
    """Node i sends a row to `children[i, 0]` if its `column` is at most `threshold`.

    `counts[i]` are its training rows, by class or as one number. The root is node 0. A node whose
    test is no threshold is given as a leaf.
    """

    column: np.ndarray
    threshold: np.ndarray
    children: np.ndarray
    counts: np.ndarray


class Scale(NamedTuple):
    """A column's thresholds in order, and the place of each between 0 and 1."""

    thresholds: np.ndarray
    places: np.ndarray


def scales_of(trees: Sequence[CountedTree], n_columns: int) -> list[Scale]:
    """Thresholds lie between training values, so their own ranks are a first guess at the rows'."""
    columns = np.concatenate([tree.column for tree in trees])
    order = columns.argsort()
    thresholds = np.concatenate([tree.threshold for tree in trees])[order]
    scales = []
    for part in np.split(thresholds, columns[order].searchsorted(range(n_columns)))[1:]:
        distinct, counts = np.unique(part, return_counts=True)
        places = (counts.cumsum() - counts / 2 + 1) / (counts.sum() + 2)
        scales.append(Scale(distinct, places))
    return scales


def places_like(
    trees: Sequence[CountedTree], scales: Sequence[Scale], n_rows: int, rng: np.random.Generator
) -> np.ndarray:
    """Rows as places on the scales."""
    shares = sum(tree.counts[0] / tree.counts[0].sum() for tree in trees) / len(trees)
    classes = rng.choice(len(trees[0].counts[0]), n_rows, p=shares)
    places = rng.random((n_rows, len(scales)))
    on_scales = [_on_scales(tree, scales) for tree in trees[:VISITS]]
    for visit in range(VISITS):
        _match_counts(places, classes, on_scales[visit % len(on_scales)], rng)
    return places


def values_at(places: np.ndarray, scale: Scale, low: float, high: float) -> np.ndarray:
    """If every threshold is whole or halfway between, the column held whole numbers."""
    ends = np.concatenate([[low], scale.thresholds.clip(low, high), [high]])
    values = np.interp(places, [0, *scale.places, 1], ends)
    if not _of_whole_numbers(scale.thresholds):
        return values
    below = np.append(-np.inf, scale.thresholds)[scale.places.searchsorted(places)]
    return np.maximum(np.floor(values), np.floor(below) + 1).clip(low, high)


def likely_range(scale: Scale) -> tuple[float, float]:
    """A little beyond the outermost thresholds, since training rows lay on both sides of each."""
    first, last = scale.thresholds[[0, -1]]
    if _of_whole_numbers(scale.thresholds):
        return np.floor(first), np.floor(last) + 1
    margin = (last - first or abs(first) or 1) / (len(scale.thresholds) + 1)
    return first - margin, last + margin


def _of_whole_numbers(thresholds: np.ndarray) -> bool:
    return bool(np.allclose(2 * thresholds, np.round(2 * thresholds), rtol=2e-7, atol=1e-6))


def _on_scales(tree: CountedTree, scales: Sequence[Scale]) -> CountedTree:
    places = np.zeros(len(tree.column))
    for j in np.unique(tree.column[tree.column != LEAF]):
        nodes = tree.column == j
        places[nodes] = scales[j].places[scales[j].thresholds.searchsorted(tree.threshold[nodes])]
    return tree._replace(threshold=places)


def _match_counts(
    places: np.ndarray, classes: np.ndarray, tree: CountedTree, rng: np.random.Generator
) -> None:
    """Level by level. A row stays between `low` and `high`, so it keeps the path that it took."""
    rows = np.arange(len(places))
    nodes = np.zeros(len(places), int)
    low = np.zeros(places.shape)
    high = np.ones(places.shape)
    n_classes = tree.counts.shape[1]
    move = partial(_crossed, rng=rng) if n_classes > 1 else _stretched
    for _ in range(MOST_LEVELS):
        asking = tree.column[nodes] != LEAF
        rows = rows[asking]
        nodes = nodes[asking]
        cells = (rows, tree.column[nodes])
        threshold = tree.threshold[nodes]
        labels = classes[rows]

        # The share that goes left, among the rows of the same node and class: now, and as recorded.
        group = nodes * n_classes + labels
        now = np.bincount(group, places[cells] <= threshold)[group] / np.bincount(group)[group]
        n_left = tree.counts[tree.children[nodes, 0], labels]
        n_rows = tree.counts[nodes, labels]
        wanted = now + STEP * (n_left - now * n_rows) / (n_rows + PRIOR_ROWS)

        moved = move(places[cells], low[cells], threshold, high[cells], now, wanted)
        places[cells] = moved
        right = moved > threshold
        low[cells] = np.where(right, threshold, low[cells])
        high[cells] = np.where(right, high[cells], threshold)
        nodes = tree.children[nodes, right.astype(int)]


def _crossed(
    place: np.ndarray,
    low: np.ndarray,
    threshold: np.ndarray,
    high: np.ndarray,
    now: np.ndarray,
    wanted: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Rows drawn from the fuller side cross the threshold, most by a short way.

    Sliding them all would push each class towards its own end of a column, even between two
    thresholds, and a surrogate would then learn a difference that the model cannot see.
    """
    left = place <= threshold
    side = np.where(left, now, 1 - now)
    surplus = np.where(left, now - wanted, wanted - now)
    beyond = threshold + (np.where(left, high, low) - threshold) * rng.random(len(place)) ** 2
    return np.where(side * rng.random(len(place)) < surplus, beyond, place)


def _stretched(
    place: np.ndarray,
    low: np.ndarray,
    threshold: np.ndarray,
    high: np.ndarray,
    now: np.ndarray,
    wanted: np.ndarray,
) -> np.ndarray:
    """Find the cut that has about the `wanted` share to its left, and move it to the threshold."""
    tiny = 1e-12
    cut = np.where(
        wanted < now,
        low + (threshold - low) * wanted / (now + tiny),
        high - (high - threshold) * (1 - wanted) / (1 - now + tiny),
    )
    return np.where(
        place <= cut,
        low + (place - low) * (threshold - low) / (cut - low + tiny),
        high - (high - place) * (high - threshold) / (high - cut + tiny),
    )
