"""The impurity that a split leaves, summed over its rows. Compiled, for the split finder."""

import numpy as np
from numba import njit

ENTROPY, GINI, ERRORS, SQUARED_ERROR = range(4)


@njit(cache=True, inline="always")
def impurity_left(first: np.ndarray, total: np.ndarray, criterion: int) -> float:
    """In two groups, a and b, given the statistics of the first and of both."""
    n_a = n_b = pure_a = pure_b = 0.0
    if criterion == SQUARED_ERROR:  # sum(y²) - sum(y)² / n, from the statistics n, sum(y), sum(y²)
        for k in range(1, len(total) - 1):
            pure_a += first[k] ** 2
            pure_b += (total[k] - first[k]) ** 2
        n_a = max(first[0], 1e-9)
        n_b = max(total[0] - first[0], 1e-9)
        return total[-1] - pure_a / n_a - pure_b / n_b
    for label in range(len(total)):
        a = first[label]
        b = total[label] - a
        n_a += a
        n_b += b
        if criterion == ERRORS:
            pure_a = max(pure_a, a)
            pure_b = max(pure_b, b)
        elif criterion == GINI:
            pure_a += a * a
            pure_b += b * b
        else:
            pure_a += _n_log_n(a)
            pure_b += _n_log_n(b)
    if criterion == ERRORS:  # n - max c, for n rows with class counts c
        return n_a - pure_a + n_b - pure_b
    if criterion == GINI:  # n - sum(c²) / n
        return n_a - pure_a / max(n_a, 1e-9) + n_b - pure_b / max(n_b, 1e-9)
    return _n_log_n(n_a) - pure_a + _n_log_n(n_b) - pure_b  # n log n - sum(c log c)


@njit(cache=True)
def impurity(stats: np.ndarray, criterion: int) -> float:
    return impurity_left(stats, stats, criterion)


@njit(cache=True)
def _n_log_n(n: float) -> float:
    return n * np.log2(n) if n > 1e-12 else 0.0
