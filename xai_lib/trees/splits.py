"""The one split finder. It tallies a node's rows by bin, and tries the ways to part the bins."""

from typing import NamedTuple

import numpy as np
from numba import njit

from xai_lib.trees.bins import MISSING, Bins
from xai_lib.trees.criteria import SQUARED_ERROR, impurity
from xai_lib.trees.subsets import best_cut, best_subset, by_mean, by_share, order_of, sum_of
from xai_lib.trees.targets import Contributions

TIE = 1e-10  # for each row; equal gains can differ by this much when summed in another order

# The tests that a learner allows. In the first two, a row whose value is missing adds no gain.
MULTIWAY = 0  # ID3: a branch for each value
SUBSETS = 1  # ASSISTANT: a threshold, or the best subset of categories
CUTS = 2  # a threshold, or a cut through the categories; missing values join the better side
_ANY_SIZE = np.empty(0)


class Split(NamedTuple):
    """`bins` are those that the rows occupy. `first` holds the statistics of those `in_first`."""

    feature: int
    gain: float  # the impurity that it removes, for each row
    bins: np.ndarray
    in_first: np.ndarray
    first: np.ndarray


def best_split(
    bins: Bins,
    rows: np.ndarray,
    contributions: Contributions,
    criterion: int,
    allowed: int,
    features: np.ndarray | None = None,
    row_sizes: np.ndarray = _ANY_SIZE,
) -> Split | None:
    """The earliest of the `features` with the highest gain, among those where the rows differ.

    With `row_sizes`, those of each side of a cut must add up to 1 or more.
    """
    features = np.arange(len(bins.ordered)) if features is None else features
    found = _best_split(
        bins.numbers,
        bins.sizes,
        bins.ordered,
        features,
        rows,
        *contributions,
        criterion,
        allowed,
        row_sizes.reshape(-1, 1),
    )
    return Split(*found) if found[0] >= 0 else None


@njit(cache=True)
def _best_split(
    numbers: np.ndarray,
    sizes: np.ndarray,
    ordered: np.ndarray,
    features: np.ndarray,
    rows: np.ndarray,
    slots: np.ndarray,
    amounts: np.ndarray,
    width: int,
    criterion: int,
    allowed: int,
    row_sizes: np.ndarray,
) -> tuple[int, float, np.ndarray, np.ndarray, np.ndarray]:
    weight, nothing = 0.0, np.zeros(0, np.intp)
    for i in range(len(rows)):
        weight += amounts[i, 0]
    best, tie = (-1, -1.0, nothing, nothing, np.zeros(0)), TIE * weight
    for feature in features:
        present, tally = _tally(numbers[feature], sizes[feature], rows, slots, amounts, width)
        has_missing = len(present) > 0 and present[0] == MISSING
        if has_missing and allowed != CUTS:
            present, tally, has_missing = present[1:], tally[1:], False
        if len(present) < 2:
            continue
        in_first = np.ones(len(present), np.intp)
        total = sum_of(tally, in_first)
        if allowed == MULTIWAY:
            left = 0.0
            for value in range(len(tally)):
                left += impurity(tally[value], criterion)
        elif allowed == SUBSETS and not ordered[feature]:
            left, in_first = best_subset(tally, total, criterion, tie)
        else:
            filled = np.ones(len(present))
            if len(row_sizes):
                same = np.zeros_like(slots)
                by_bin = _add_up(numbers[feature], rows, same, row_sizes, sizes[feature], 1)
                for i in range(len(present)):
                    filled[i] = by_bin[present[i], 0]
            left, in_first = _cut(
                tally, total, ordered[feature], has_missing, criterion, tie, filled
            )
        gain = (impurity(total, criterion) - left) / weight
        if gain > best[1] + TIE:
            best = feature, gain, present, in_first, sum_of(tally, in_first)
    return best


@njit(cache=True)
def _cut(
    tally: np.ndarray,
    total: np.ndarray,
    ordered: bool,
    has_missing: bool,
    criterion: int,
    tie: float,
    sizes: np.ndarray,
) -> tuple[float, np.ndarray]:
    """Missing values, which come first in the tally, are tried at either end of the order."""
    known = tally[int(has_missing) :]
    if ordered:
        order = np.arange(len(known))
    elif criterion == SQUARED_ERROR:
        order = by_mean(known, total)
    else:
        order = by_share(known, int(total.argmax()))
    if not has_missing:
        return best_cut(tally, order, total, criterion, tie, sizes)
    ends = np.zeros(len(tally) + 1, np.intp)
    for i in range(len(order)):
        ends[i + 1] = order[i] + 1
    last = best_cut(tally, ends[1:], total, criterion, tie, sizes)
    first = best_cut(tally, ends[:-1], total, criterion, tie, sizes)
    return first if first[0] < last[0] - tie else last


@njit(cache=True)
def _tally(
    column: np.ndarray,
    n_bins: int,
    rows: np.ndarray,
    slots: np.ndarray,
    amounts: np.ndarray,
    width: int,
) -> tuple[np.ndarray, np.ndarray]:
    """The bins that the rows occupy, in order, and the statistics of each."""
    if n_bins > 128 + 4 * len(rows):  # a small node must not pay for thousands of empty bins
        present, places = _renumber(column, rows)
        return present, _add_up(places, np.arange(len(rows)), slots, amounts, len(present), width)
    tally = _add_up(column, rows, slots, amounts, n_bins, width)
    present, n = np.empty(n_bins, np.intp), 0
    for b in range(n_bins):
        occupied = False
        for c in range(width):
            tally[n, c] = tally[b, c]
            occupied |= tally[b, c] != 0
        present[n] = b
        n += occupied
    return present[:n], tally[:n]


@njit(cache=True)
def _add_up(
    column: np.ndarray,
    rows: np.ndarray,
    slots: np.ndarray,
    amounts: np.ndarray,
    n_bins: int,
    width: int,
) -> np.ndarray:
    tally = np.zeros((n_bins, width))
    for k in range(amounts.shape[1]):
        for i in range(len(rows)):
            tally[column[rows[i]], slots[i] + np.uint64(k)] += amounts[i, k]
    return tally


@njit(cache=True)
def _renumber(column: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct bins in order, and each row's place among them."""
    keys, present, n = np.empty(len(rows)), np.empty(len(rows), np.intp), 0
    for i, row in enumerate(rows):
        keys[i] = column[row]
    places = np.empty(len(rows), np.intp)
    for i in order_of(keys):
        if n == 0 or keys[i] != present[n - 1]:
            present[n], n = keys[i], n + 1
        places[i] = n - 1
    return present[:n], places
