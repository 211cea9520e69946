"""The best way to part a column's values in two. `tally[v]` holds the statistics of value v's rows.

Each search returns the impurity left, and a 1 for each value of the first part. Impurities within
`tie` of each other are equal. Plain loops compile several times faster than NumPy's short forms.
"""

import numpy as np
from numba import njit

from xai_lib.trees.criteria import impurity_left

ALL_SUBSETS_UP_TO = 12  # values


@njit(cache=True)
def best_cut(
    tally: np.ndarray,
    order: np.ndarray,
    total: np.ndarray,
    criterion: int,
    tie: float,
    sizes: np.ndarray,
) -> tuple[float, np.ndarray]:
    """The best split that keeps the values in this order. Each part's `sizes` must add up to 1."""
    first = np.zeros(len(total))
    first_size = 0.0
    total_size = sum(sizes)
    least = np.inf
    n_first = 0
    for i in range(len(order) - 1):
        first_size += sizes[order[i]]
        for k in range(len(total)):
            first[k] += tally[order[i], k]
        left = impurity_left(first, total, criterion)
        if left < least - tie and 1 <= first_size <= total_size - 1:
            least = left
            n_first = i + 1
    in_first = np.zeros(len(tally), np.intp)
    for i in range(n_first):
        in_first[order[i]] = 1
    return least, in_first


@njit(cache=True)
def best_subset(
    tally: np.ndarray, total: np.ndarray, criterion: int, tie: float
) -> tuple[float, np.ndarray]:
    """Exact for two classes, or for few values. Otherwise a good start, improved move by move.

    With two classes the best subset is a cut in the order of their shares (Breiman et al. 1984).
    """
    n_classes = sum(total > 1e-12)
    if n_classes > 2 and len(tally) <= ALL_SUBSETS_UP_TO:
        return _try_all(tally, total, criterion, tie)
    least = np.inf
    best = np.zeros(len(tally), np.intp)
    any_size = np.ones(len(tally))
    for label in range(len(total)):
        if total[label] > 1e-12:
            order = by_share(tally, label)
            left, in_first = best_cut(tally, order, total, criterion, tie, any_size)
            if n_classes <= 2:
                return left, in_first
            left = _improve(tally, total, in_first, left, criterion, tie)
            if left < least - tie:
                least = left
                best = in_first
    return least, best


@njit(cache=True)
def by_share(tally: np.ndarray, label: int) -> np.ndarray:
    """The values in order of their share of one class."""
    shares = np.zeros(len(tally))
    for value in range(len(tally)):
        shares[value] = tally[value, label] / sum(tally[value])
    return order_of(shares)


@njit(cache=True)
def by_mean(tally: np.ndarray, total: np.ndarray) -> np.ndarray:
    """The values in order of their mean answer, or of their score for the likeliest class."""
    likeliest = 1 + total[1:-1].argmax()
    means = np.zeros(len(tally))
    for value in range(len(tally)):
        means[value] = tally[value, likeliest] / tally[value, 0]
    return order_of(means)


@njit(cache=True)
def order_of(keys: np.ndarray) -> np.ndarray:
    """A stable argsort, by merging. numba's own takes many seconds to compile."""
    order = np.arange(len(keys))
    merged = np.arange(len(keys))
    width = 1  # of the runs that are in order already
    while width < len(keys):
        for start in range(0, len(keys), 2 * width):
            middle = min(start + width, len(keys))
            end = min(start + 2 * width, len(keys))
            a = start
            b = middle
            for i in range(start, end):
                if b == end or (a < middle and keys[order[a]] <= keys[order[b]]):
                    merged[i] = order[a]
                    a += 1
                else:
                    merged[i] = order[b]
                    b += 1
        order, merged = merged, order
        width *= 2
    return order


@njit(cache=True)
def _try_all(
    tally: np.ndarray, total: np.ndarray, criterion: int, tie: float
) -> tuple[float, np.ndarray]:
    """Counting in Gray code, one value changes sides at each step."""
    in_first = np.zeros(len(tally), np.intp)
    first = np.zeros(len(total))
    least = np.inf
    best_code = 0
    for step in range(1, 1 << (len(tally) - 1)):
        value = 0
        while not step >> value & 1:  # the lowest bit that is set
            value += 1
        left = _change_sides(value, in_first, first, tally, total, criterion)
        if left < least - tie:
            least = left
            best_code = step ^ (step >> 1)
    for value in range(len(tally)):
        in_first[value] = best_code >> value & 1
    return least, in_first


@njit(cache=True)
def _improve(
    tally: np.ndarray,
    total: np.ndarray,
    in_first: np.ndarray,
    least: float,
    criterion: int,
    tie: float,
) -> float:
    """Move single values across for as long as that helps."""
    first = sum_of(tally, in_first)
    improved = True
    while improved:
        improved = False
        for value in range(len(tally)):
            left = _change_sides(value, in_first, first, tally, total, criterion)
            if left < least - tie:
                least = left
                improved = True
            else:
                _change_sides(value, in_first, first, tally, total, criterion)
    return least


@njit(cache=True)
def sum_of(tally: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    total = np.zeros(tally.shape[1])
    for value in range(len(tally)):
        for k in range(len(total)):
            total[k] += chosen[value] * tally[value, k]
    return total


@njit(cache=True)
def _change_sides(
    value: int,
    in_first: np.ndarray,
    first: np.ndarray,
    tally: np.ndarray,
    total: np.ndarray,
    criterion: int,
) -> float:
    in_first[value] = 1 - in_first[value]
    for k in range(len(first)):
        first[k] += tally[value, k] if in_first[value] else -tally[value, k]
    return impurity_left(first, total, criterion)
