"""95% intervals: for a share, a mean and R² over weighted rows, and for a mean over runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

Z = float(stats.norm.ppf(0.975))


class Score(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def ends(self) -> tuple[float, float]:
        return self.low, self.high


UNKNOWN = Score(np.nan, np.nan, np.nan)


def interval(n_agreed: float, n_rows: float) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for few rows and near 100%."""
    if not n_rows:
        return 0.0, 1.0
    middle = (n_agreed + Z**2 / 2) / (n_rows + Z**2)
    half = Z * np.sqrt(n_agreed * (1 - n_agreed / n_rows) + Z**2 / 4) / (n_rows + Z**2)
    low = float(middle - half) if n_agreed else 0.0
    high = float(middle + half) if n_agreed < n_rows else 1.0
    return low, high


def interval_in_words(ends: tuple[float, float], spell: Callable[[float], str]) -> str:
    return f"(95% interval: {spell(ends[0])} to {spell(ends[1])})"


def by_group(weights: np.ndarray, groups: np.ndarray, *values: np.ndarray) -> list[np.ndarray]:
    """Each group's means, and last its weight. A group then counts as one observation."""
    groups = np.unique(groups, return_inverse=True)[1]
    totals = np.bincount(groups, weights)
    means = [np.bincount(groups, weights * column) / totals.clip(1e-300) for column in values]
    return [*means, totals]


def share(hits: np.ndarray, weights: np.ndarray) -> Score:
    if not len(hits):
        return Score(np.nan, 0.0, 1.0)
    value = float(np.average(hits, weights=weights))
    n = effective_rows(weights)
    return Score(value, *interval(value * n, n))


def mean(sizes: np.ndarray, weights: np.ndarray) -> Score:
    """Of numbers that cannot be negative, such as absolute errors."""
    return ratio(sizes, np.ones(len(sizes)), weights)


def r_squared(
    squared_errors: np.ndarray, squared_spreads: np.ndarray, weights: np.ndarray
) -> Score:
    left = ratio(squared_errors, squared_spreads, weights)
    return Score(1 - left.value, 1 - left.high, 1 - left.low)


def ratio(above: np.ndarray, below: np.ndarray, weights: np.ndarray) -> Score:
    """Of two means, by the delta method on its logarithm, which suits errors' long tails."""
    if not (below * weights).any():
        return UNKNOWN
    top = above @ weights
    bottom = below @ weights
    n = effective_rows(weights)
    if n < 2 or not top:
        return Score(float(top / bottom), 0.0, np.inf if n < 2 else 0.0)
    influence = weights * (above / top - below / bottom)
    margin = np.exp(stats.t.ppf(0.975, n - 1) * np.sqrt(influence @ influence * n / (n - 1)))
    return Score(float(top / bottom), float(top / bottom / margin), float(top / bottom * margin))


def half_width(values: Any) -> float:
    """Half of Student's 95% interval for the mean of independent runs."""
    return float(stats.t.ppf(0.975, len(values) - 1) * stats.sem(values, nan_policy="omit"))


def effective_rows(weights: np.ndarray) -> float:
    """Kish's count: as many rows of equal weight would tell as much."""
    return float(weights.sum() ** 2 / (weights @ weights))
