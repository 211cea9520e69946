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


class Sides(NamedTuple):
    """The bins of known values on each side of a split, and the side that missing values take."""

    first: np.ndarray
    second: np.ndarray
    otherwise: int

    @property
    def middle(self) -> int | None:
        """The bin halfway between the two sides. None if one holds only missing values."""
        if len(self.first) and len(self.second):
            return (self.first[-1] + self.second[0] - 1) // 2
        return None


class Split(NamedTuple):
    """`bins` are those that the rows occupy, and `in_first` is 1 for each on the first side."""

    feature: int
    gain: float  # the impurity that it removes, for each row
    bins: np.ndarray
    in_first: np.ndarray
    first_stats: np.ndarray

    @property
    def with_lowest(self) -> np.ndarray:
        """Whether each bin is on the same side as the lowest."""
        return self.in_first == self.in_first[0]

    def sides(self) -> Sides:
        is_known = self.bins != MISSING
        first = self.bins[is_known & (self.in_first == 1)]
        second = self.bins[is_known & (self.in_first == 0)]
        missing_go_first = not is_known[0] and self.in_first[0]
        return Sides(first, second, 0 if missing_go_first else 1)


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
    feature, gain, present, in_first, first_stats = _best_split(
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
    if feature < 0:
        return None
    # Without the compiler, these two would be NumPy's numbers, which a test cannot save.
    return Split(int(feature), float(gain), present, in_first, first_stats)


@njit(cache=True)
def _best_split(
    numbers: np.ndarray,
    n_bins: np.ndarray,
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
    weight = 0.0
    for i in range(len(rows)):
        weight += amounts[i, 0]
    tie = TIE * weight
    nothing = np.zeros(0, np.intp)
    best = (-1, -1.0, nothing, nothing, np.zeros(0))
    for feature in features:
        column = numbers[feature]
        present, tally = _tally(column, n_bins[feature], rows, slots, amounts, width)
        has_missing = len(present) > 0 and present[0] == MISSING
        if has_missing and allowed != CUTS:
            present = present[1:]
            tally = tally[1:]
            has_missing = False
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
            sizes = np.ones(len(present))
            if len(row_sizes):
                one_slot = np.zeros_like(slots)
                by_bin = _add_up(column, rows, one_slot, row_sizes, n_bins[feature], 1)
                for i in range(len(present)):
                    sizes[i] = by_bin[present[i], 0]
            is_ordered = ordered[feature]
            left, in_first = _cut(tally, total, is_ordered, has_missing, criterion, tie, sizes)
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
    of_known_values = tally[int(has_missing) :]
    if ordered:
        order = np.arange(len(of_known_values))
    elif criterion == SQUARED_ERROR:
        order = by_mean(of_known_values, total)
    else:
        order = by_share(of_known_values, int(total.argmax()))
    if not has_missing:
        return best_cut(tally, order, total, criterion, tie, sizes)
    at_both_ends = np.zeros(len(tally) + 1, np.intp)
    for i in range(len(order)):
        at_both_ends[i + 1] = order[i] + 1
    missing_last = best_cut(tally, at_both_ends[1:], total, criterion, tie, sizes)
    missing_first = best_cut(tally, at_both_ends[:-1], total, criterion, tie, sizes)
    return missing_first if missing_first[0] < missing_last[0] - tie else missing_last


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
    present = np.empty(n_bins, np.intp)
    n = 0
    for number in range(n_bins):  # each bin moves up to place n, and stays if it is occupied
        occupied = False
        for k in range(width):
            tally[n, k] = tally[number, k]
            occupied |= tally[number, k] != 0
        present[n] = number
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
    keys = np.empty(len(rows))
    for i, row in enumerate(rows):
        keys[i] = column[row]
    present = np.empty(len(rows), np.intp)
    places = np.empty(len(rows), np.intp)
    n = 0
    for i in order_of(keys):
        if n == 0 or keys[i] != present[n - 1]:
            present[n] = keys[i]
            n += 1
        places[i] = n - 1
    return present[:n], places
