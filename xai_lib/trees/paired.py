"""Examples that also offer tests on two columns, found afresh at each node of the search.

Fisher's discriminant proposes a few pairs, first from all of a node's rows and then from those near
the best border so far. The split finder judges them, as it judges single columns.
"""

import numpy as np
import pandas as pd
from numba import njit

from xai_lib.trees import discriminants
from xai_lib.trees.binned import ROWS_TO_GROW, BinnedExamples, Choice, Task, Terms, at_most
from xai_lib.trees.bins import MISSING, Bins
from xai_lib.trees.examples import Examples
from xai_lib.trees.quantities import Pair, values_of
from xai_lib.trees.splits import CUTS, best_split
from xai_lib.trees.subsets import order_of
from xai_lib.trees.tests import Question, ThresholdTest

MOST_COLUMNS = 64  # that pairs are drawn from
ROWS_TO_PROPOSE, LEAST_ROWS = 3_000, 20
N_SUMS, N_RATIOS = 4, 2  # proposed at a time
TILTS = (0.65, 0.85, 0.96, 1.04, 1.18, 1.5)  # of a weight
HALF = 63  # bins on either side of a pair's centre

Candidates = dict[Pair, float]  # each with the threshold to look around, or NaN for its median


class PairedExamples(BinnedExamples):
    def __init__(self, examples: Examples, n_own: int | None, features: np.ndarray) -> None:
        super().__init__(examples, n_own)
        self.numbers = self._most_telling(features)
        columns = examples.codes[:, self.numbers]
        positive = np.fmin.reduce(columns) > 0
        self.positive = self.numbers[positive]
        points, self.scales = _tamed(columns)
        self.points = np.ascontiguousarray(points / self.scales, np.float32)
        self.logs = np.ascontiguousarray(_tamed(np.log(columns[:, positive]))[0], np.float32)

    def divide(self, rows: np.ndarray, question: Question) -> tuple[np.ndarray, ...]:
        test, codes = question.test, self.examples.codes
        if not (isinstance(test, ThresholdTest) and isinstance(pair := test.feature, Pair)):
            return super().divide(rows, question)
        a, b = codes[:, pair.first], codes[:, pair.second]
        return _halves(a, b, pair.weight or 0.0, rows, test.threshold, question.otherwise)

    def _choose(self, task: Task, terms: Terms) -> Choice | None:
        """The best single test, unless a pair gains more than that and its price together."""
        single = super()._choose(task, terms)
        candidates = _around(task.current)
        if terms.new_pairs and len(task.rows) >= LEAST_ROWS and len(self.numbers) > 1:
            sample = task.part(at_most(ROWS_TO_PROPOSE, np.arange(len(task.rows))))
            best = self._best_of(self._proposed(sample, terms) | candidates, sample)
            if best:
                near = self._near(best.question, sample)
                best = self._best_of(_tilted(best.question) | self._proposed(near, terms), sample)
            candidates = _around(best and best.question) | candidates
        pair = self._best_of(candidates, task)
        to_beat = (single.gain if single else 0) + terms.pair_price * task.share
        return pair if pair and pair.gain > to_beat else single

    def _proposed(self, task: Task, terms: Terms) -> Candidates:
        """Each has at least one of the terms' features."""
        wanted = np.zeros(len(self.examples.schema), bool)
        wanted[terms.features] = True

        def scatters(points: np.ndarray) -> list[np.ndarray]:
            return discriminants.scatters(points.take(task.rows, 0), task.answers, task.criterion)

        scores, weights = discriminants.best_weights(*scatters(self.points))
        pairs = [
            _sum(self.numbers[i], self.numbers[j], weights[i, j] * self.scales[i] / self.scales[j])
            for i, j in _highest(scores, wanted[self.numbers], N_SUMS)
        ]
        if len(self.positive) > 1:
            scores = discriminants.difference_scores(*scatters(self.logs))
            ratios = _highest(scores, wanted[self.positive], N_RATIOS)
            pairs += [Pair(int(self.positive[j]), int(self.positive[i])) for i, j in ratios]
        return dict.fromkeys(pairs, np.nan)

    def _near(self, question: Question, task: Task) -> Task:
        """The half of the rows nearest to a border. Those far away say little of its slant."""
        assert isinstance(test := question.test, ThresholdTest)
        gaps = np.abs(values_of(test.feature, self.examples.codes, task.rows) - test.threshold)
        return task.part(gaps.argpartition(len(gaps) // 2)[: len(gaps) // 2])

    def _best_of(self, candidates: Candidates, task: Task) -> Choice | None:
        if not candidates:
            return None
        codes, numbers = self.examples.codes, np.empty((len(candidates), len(task.rows)), np.uint8)
        rulers = [
            _bin(codes[:, p.first], codes[:, p.second], p.weight or 0.0, task.rows, centre, own)
            for (p, centre), own in zip(candidates.items(), numbers, strict=True)
        ]
        bins, places = Bins.of_numbers(numbers), np.arange(len(task.rows), dtype=np.uint32)
        split = best_split(bins, places, task.answers, task.criterion, CUTS, None, task.sizes)
        if split is None:
            return None
        known = split.bins != MISSING
        first, second = (split.bins[known & (split.in_first == side)] for side in (1, 0))
        if not (len(first) and len(second)):
            return None  # whether a value is missing is a question for one column
        (centre, unit), edge = rulers[split.feature], (first[-1] + second[0] - 1) // 2 - HALF - 1
        threshold = float(centre + unit * edge / (HALF - abs(edge) + 1e-9))
        test = ThresholdTest(list(candidates)[split.feature], threshold)
        return Choice.of(Question(test, int(known[0] or not split.in_first[0])), split, task)

    def _most_telling(self, features: np.ndarray) -> np.ndarray:
        """The columns of numbers. Of very many, those that do best alone."""
        kinds = [feature.kind for feature in self.examples.schema.features]
        numbers = np.array([j for j in features if kinds[j] == "number" and self.bins.sizes[j] > 2])
        rows = np.arange(len(self.examples), dtype=np.uint32)
        return np.sort(self.by_gain(rows, numbers.astype(int))[:MOST_COLUMNS])


def _tamed(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centred columns and their spreads, where neither an outlier nor a gap can sway a sum."""
    some = at_most(ROWS_TO_GROW, columns)
    low, middle, high = pd.DataFrame(some).quantile([0.01, 0.5, 0.99]).to_numpy()
    mostly_one_value = ~(low < high)
    low = np.where(mostly_one_value, np.fmin.reduce(columns), low)
    high = np.where(mostly_one_value, np.fmax.reduce(columns), high)
    return np.nan_to_num(columns.clip(low, high) - middle), high - low


def _highest(scores: np.ndarray, wanted: np.ndarray, n: int) -> list[tuple[int, int]]:
    flat = (scores * (wanted | wanted[:, None])).ravel()
    best = np.sort(flat.argpartition(-min(n, len(flat)))[-n:])
    return [divmod(place, len(scores)) for place in best.tolist() if flat[place] > 0]


def _sum(first: int, second: int, weight: float) -> Pair:
    """With a weight of two digits, on whichever column makes it 1 or more."""
    if abs(weight) < 1:
        first, second, weight = second, first, 1 / weight
    return Pair(int(first), int(second), float(f"{weight:.2g}"))


def _around(question: Question | None) -> Candidates:
    test = question and question.test
    if isinstance(test, ThresholdTest) and isinstance(test.feature, Pair):
        return {test.feature: test.threshold}
    return {}


def _tilted(question: Question) -> Candidates:
    (pair,) = own = _around(question)
    tilted = [_sum(pair.first, pair.second, pair.weight * t) for t in TILTS if pair.weight]
    return own | {other: np.nan for other in tilted if other != pair}


@njit(cache=True, error_model="numpy")
def _combined(a: float, b: float, weight: float) -> float:
    """As `Pair.combine`, with a weight of 0 for a ratio."""
    return a + weight * b if weight else a / b


@njit(cache=True, error_model="numpy")
def _bin(
    a: np.ndarray, b: np.ndarray, weight: float, rows: np.ndarray, centre: float, out: np.ndarray
) -> tuple[float, float]:
    """Bins that are narrow at the centre and widen without end, so no sorting is needed.

    A value at distance d from the centre goes HALF * d / (unit + |d|) bins away from it.
    """
    some = np.array([_combined(a[row], b[row], weight) for row in rows[:: 1 + len(rows) // 32]])
    some = some[np.isfinite(some)] if np.isfinite(some).any() else np.zeros(1)
    some, n = some[order_of(some)], len(some)
    centre = some[n // 2] if np.isnan(centre) else centre
    unit = (some[3 * n // 4] - some[n // 4]) or (some[-1] - some[0]) or 1.0
    for i, row in enumerate(rows):
        gap = _combined(a[row], b[row], weight) - centre
        away = np.ceil(gap / (unit + abs(gap)) * HALF)
        out[i] = MISSING if np.isnan(away) else int(away) + HALF + 1
    return centre, unit


@njit(cache=True, error_model="numpy")
def _halves(
    a: np.ndarray, b: np.ndarray, weight: float, rows: np.ndarray, threshold: float, otherwise: int
) -> tuple[np.ndarray, ...]:
    first, second, n_second = np.empty_like(rows), np.empty_like(rows), 0
    for i, row in enumerate(rows):
        value = _combined(a[row], b[row], weight)
        first[i - n_second] = second[n_second] = row
        n_second += (value > threshold) | (np.isnan(value) & (otherwise == 1))
    return first[: len(rows) - n_second], second[:n_second]
