"""The numbers that may stand for a column's values, where those are private."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
LEAST_NUMBERS = 100  # that stand for a column's private values
MOST_NUMBERS = 1_000
LONGEST_SCALE = 1_000  # steps
OFF_CENTRE = 0.4713  # the very middle of a stretch is often a value, however finely it is rounded


@dataclass(frozen=True, eq=False)
class Rounding:
    """The `public` numbers may be written, and the `private` ones may not. Both are sorted.

    A value is public if enough individuals share it. Round numbers that are nobody's stand in for
    the others. None lies in a tail: below the lowest and above the highest there are still enough
    individuals. Whole numbers that fill a short scale, as ages do, are public between the tails,
    since every step is then listed whether or not anyone has it.
    """

    public: np.ndarray
    private: np.ndarray
    is_time: bool = False

    @classmethod
    def of(
        cls, column: np.ndarray, individuals: np.ndarray, min_count: int, is_time: bool = False
    ) -> "Rounding":
        """The `column` is encoded, and `is_time` if its numbers are seconds."""
        values, counts = count_individuals(column, individuals)
        is_shared = counts >= min_count
        shared = cls(values[is_shared], values[~is_shared], is_time)
        low, high = tails(column, individuals, min_count)
        needs_stand_in = (low <= shared.private) & (shared.private <= high)
        if not needs_stand_in.any():
            return shared

        step = whole_step(values, is_time)
        n_between = int(np.count_nonzero((low <= values) & (values <= high)))
        fills_a_scale = step and (high - low) / step < min(LONGEST_SCALE, 2 * n_between)
        if fills_a_scale:
            scale = np.arange(low, high + step, step)
            return cls(scale, np.setdiff1d(shared.private, scale), is_time)

        starts, ends = _stretches(values, counts, min_count, low, high)
        stand_ins = shared.roundest(starts, ends, step)
        if np.isnan(stand_ins).all() and not is_shared.any():
            stand_ins = shared.roundest(starts, ends)
        public = np.union1d(shared.public, stand_ins[~np.isnan(stand_ins)])
        return cls(public, shared.private, is_time)

    @property
    def is_scale(self) -> bool:
        """Whether the public numbers are several whole ones in a row."""
        return len(self.public) > 3 and bool((np.diff(self.public) == 1).all())

    def nearest(self, numbers: np.ndarray) -> np.ndarray:
        """The public number that is nearest to each. With none, all are missing."""
        if not len(self.public):
            return np.full(np.shape(numbers), np.nan)
        borders = self.public[:-1] / 2 + self.public[1:] / 2
        return np.where(np.isnan(numbers), np.nan, self.public[borders.searchsorted(numbers)])

    def is_private(self, numbers: np.ndarray) -> np.ndarray:
        """In single precision, a column's 1.2 is 1.2000000477."""
        exact = np.isin(numbers, self.private)
        with np.errstate(over="ignore"):
            return exact | np.isin(np.asarray(numbers, np.float32).astype(float), self.private)

    def threshold(self, threshold: float) -> float:
        """One that is nobody's value. If there is room, it parts the rows as this one does."""
        if not self.is_private(np.array(threshold)):
            return threshold
        values = np.union1d(self.private, self.public)
        following = values[values.searchsorted(threshold, "right") :][:1]
        step = whole_step(values, True) if self.is_time else 0  # noon would still name the day
        moved = self.roundest(np.full(len(following), threshold), following, step)
        fits = len(moved) and moved[0] < following[0]
        return float(moved[0] if fits else self.nearest(np.array(threshold)))

    def roundest(self, starts: np.ndarray, ends: np.ndarray, step: float = 0) -> np.ndarray:
        """In each stretch, the roundest multiple of `step` that is not private, or else NaN."""
        roundest = np.full(len(starts), np.nan)
        middles = starts + OFF_CENTRE * (ends - starts)
        # Within rounding error of a private value, a number is that value.
        has_room = ends - starts > 1e-12 * np.abs(middles)
        for candidates in self._ever_finer(middles, ends, step):
            fits = has_room & np.isnan(roundest) & (starts <= candidates) & (candidates < ends)
            fits[fits] = ~self.is_private(candidates[fits])
            roundest[fits] = candidates[fits] + 0.0  # which turns −0 into 0
            if not np.isnan(roundest[has_room]).any():
                break
        return roundest

    def _ever_finer(
        self, numbers: np.ndarray, ends: np.ndarray, step: float
    ) -> Iterator[np.ndarray]:
        if self.is_time:
            units = [unit for unit in (10 * DAY, DAY, HOUR, MINUTE, 1, 0.001) if unit >= step]
            yield from (np.round(numbers / unit) * unit for unit in units)
        elif len(numbers):
            sizes = np.log10(np.maximum(np.abs(numbers), np.abs(ends)).clip(1e-280))
            finest = 0 if step else 13 - int(sizes.min())
            for decimals in range(-int(sizes.max()) - 1, finest + 1):
                yield numbers.round(decimals)


def count_individuals(column: np.ndarray, individuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values in order, and how many individuals have each."""
    present = ~np.isnan(column)
    values, positions = np.unique(column[present], return_inverse=True)
    # One number for each pair of an individual and a value, so that a pair counts once.
    pairs = pd.unique(individuals[present].astype(np.int64) * len(values) + positions)
    return values, np.bincount(pairs % max(len(values), 1), minlength=len(values))


def first_appearances(individuals: np.ndarray) -> np.ndarray:
    """The positions at which an individual appears for the first time, in order."""
    return np.sort(np.unique(individuals, return_index=True)[1])


def tails(column: np.ndarray, individuals: np.ndarray, min_count: int) -> tuple[float, float]:
    """The value that `min_count` individuals reach from below, and the one they reach from above.

    With too few individuals, the first is above the second.
    """
    n_present = np.count_nonzero(~np.isnan(column))
    order = np.argsort(column, kind="stable")[:n_present]  # missing values sort last

    def reached(rows: np.ndarray, otherwise: float) -> float:
        newcomers = rows[first_appearances(individuals[rows])]
        return float(column[newcomers[min_count - 1]]) if len(newcomers) >= min_count else otherwise

    return reached(order, np.inf), reached(order[::-1], -np.inf)


def whole_step(values: np.ndarray, is_time: bool) -> int:
    """1 for whole numbers, a day for dates without a time, and otherwise 0."""
    step = DAY if is_time else 1
    return 0 if (values % step).any() else step


def _stretches(
    values: np.ndarray, counts: np.ndarray, min_count: int, low: float, high: float
) -> tuple[np.ndarray, np.ndarray]:
    """The starts and ends of stretches that cover the private values between the tails.

    They are cut at every `min_count`-th individual, and then evenly, so that they tell no more than
    quantiles would. None crosses a shared value: beside a code of −999 lies a gap, not data.
    """
    private = np.flatnonzero(counts < min_count)
    n_private = counts[private].sum()
    stride = max(min_count, n_private / MOST_NUMBERS)
    n_parts = int(np.ceil(LEAST_NUMBERS * stride / n_private))
    runs = np.split(private, np.flatnonzero(np.diff(private) > 1) + 1)
    starts = [np.empty(0)]
    ends = [np.empty(0)]
    for run in runs:
        held = np.repeat(values[run], counts[run])
        inside = held[(low <= held) & (held <= high)]
        if len(held) < min_count or len(inside) < 2:
            continue
        n_blocks = max(1, int(len(inside) / stride))
        cuts = inside[np.linspace(0, len(inside) - 1, n_blocks + 1).round().astype(int)]
        edges = np.interp(np.arange(n_blocks * n_parts + 1) / n_parts, range(len(cuts)), cuts)
        starts.append(edges[:-1])
        ends.append(edges[1:])
    return np.concatenate(starts), np.concatenate(ends)
