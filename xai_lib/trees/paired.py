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
ROWS_TO_PROPOSE = 3_000
LEAST_ROWS = 20
N_SUMS = 4  # proposed at a time
N_RATIOS = 2
TILTS = (0.65, 0.85, 0.96, 1.04, 1.18, 1.5)  # of a weight
HALF = 63  # bins on either side of a pair's centre

Candidates = dict[Pair, float]  # each with the threshold to look around, or NaN for its median


class PairedExamples(BinnedExamples):
    """Sums are drawn from the `numeric` columns, and ratios from the `positive` ones."""

    def __init__(self, examples: Examples, n_real: int | None, features: np.ndarray) -> None:
        super().__init__(examples, n_real)
        self.numeric = self._most_telling(features)
        columns = examples.codes[:, self.numeric]
        points, self.scales = _tamed(columns)
        self.points = np.ascontiguousarray(points / self.scales, np.float32)
        is_positive = np.fmin.reduce(columns) > 0
        self.positive = self.numeric[is_positive]
        logs, _ = _tamed(np.log(columns[:, is_positive]))
        self.logs = np.ascontiguousarray(logs, np.float32)

    def divide(self, rows: np.ndarray, question: Question) -> tuple[np.ndarray, np.ndarray]:
        test = question.test
        if isinstance(test, ThresholdTest) and isinstance(test.feature, Pair):
            return _halves(*self._operands(test.feature), rows, test.threshold, question.otherwise)
        return super().divide(rows, question)

    def _choose(self, task: Task, terms: Terms) -> Choice | None:
        """The best single test, unless a pair gains more than that and its price together."""
        single = super()._choose(task, terms)
        candidates = _around(task.current)
        if terms.new_pairs and len(task.rows) >= LEAST_ROWS and len(self.numeric) > 1:
            candidates = _around(self._new_question(task, terms)) | candidates
        pair = self._best_of(candidates, task)
        to_beat = (single.gain if single else 0) + terms.pair_price * task.share
        return pair if pair and pair.gain > to_beat else single

    def _new_question(self, task: Task, terms: Terms) -> Question | None:
        """The best pair for a sample of the rows, after two rounds of proposals."""
        sample = task.part(at_most(ROWS_TO_PROPOSE, np.arange(len(task.rows))))
        rough = self._best_of(self._proposed(sample, terms) | _around(task.current), sample)
        if rough is None:
            return None
        borderline = self._near_the_border(rough.question, sample)
        best = self._best_of(_tilted(rough.question) | self._proposed(borderline, terms), sample)
        return best.question if best else None

    def _proposed(self, task: Task, terms: Terms) -> Candidates:
        """Each has at least one of the terms' features."""
        wanted = np.zeros(len(self.examples.schema), bool)
        wanted[terms.features] = True
        pairs = self._sums(task, wanted) + self._ratios(task, wanted)
        return dict.fromkeys(pairs, np.nan)

    def _sums(self, task: Task, wanted: np.ndarray) -> list[Pair]:
        between, total = _scatters(self.points, task)
        with np.errstate(all="ignore"):  # as in the compiled function, when it runs as Python
            scores, weights = discriminants.best_weights(between, total)
        return [
            _sum(self.numeric[i], self.numeric[j], weights[i, j] * self.scales[i] / self.scales[j])
            for i, j in _highest(scores, wanted[self.numeric], N_SUMS)
        ]

    def _ratios(self, task: Task, wanted: np.ndarray) -> list[Pair]:
        if len(self.positive) < 2:
            return []
        scores = discriminants.difference_scores(*_scatters(self.logs, task))
        return [
            Pair(int(self.positive[j]), int(self.positive[i]))
            for i, j in _highest(scores, wanted[self.positive], N_RATIOS)
        ]

    def _near_the_border(self, question: Question, task: Task) -> Task:
        """The nearer half of the rows. Those far away say little of the border's slant."""
        test = question.test
        assert isinstance(test, ThresholdTest)
        distances = np.abs(values_of(test.feature, self.examples.codes, task.rows) - test.threshold)
        half = len(distances) // 2
        return task.part(distances.argpartition(half)[:half])

    def _best_of(self, candidates: Candidates, task: Task) -> Choice | None:
        """Each pair becomes a column of bins, for the split finder."""
        if not candidates:
            return None
        numbers = np.empty((len(candidates), len(task.rows)), np.uint8)
        rulers = [
            _bin(*self._operands(pair), task.rows, centre, column)
            for (pair, centre), column in zip(candidates.items(), numbers, strict=True)
        ]
        bins = Bins.of_numbers(numbers)
        places = np.arange(len(task.rows), dtype=np.uint32)
        split = best_split(bins, places, task.answers, task.criterion, CUTS, None, task.sizes)
        if split is None:
            return None
        sides = split.sides()
        middle = sides.middle
        if middle is None:
            return None  # whether a value is missing is a question for one column
        pair = list(candidates)[split.feature]
        test = ThresholdTest(pair, _end_of_bin(middle, *rulers[split.feature]))
        return Choice.of(Question(test, sides.otherwise), split, task)

    def _operands(self, pair: Pair) -> tuple[np.ndarray, np.ndarray, float]:
        """A pair as the compiled functions take it."""
        codes = self.examples.codes
        return codes[:, pair.first], codes[:, pair.second], pair.weight or 0.0

    def _most_telling(self, features: np.ndarray) -> np.ndarray:
        """The columns of numbers. Of very many, those that do best alone."""
        kinds = [feature.kind for feature in self.examples.schema.features]
        numeric = [j for j in features if kinds[j] == "number" and self.bins.sizes[j] > 2]
        ranked = self.by_gain(self.examples.all_rows, np.array(numeric, int))
        return np.sort(ranked[:MOST_COLUMNS])


def _tamed(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Centred columns and their spreads, where neither an outlier nor a gap can sway a sum."""
    sample = at_most(ROWS_TO_GROW, columns)
    low, middle, high = pd.DataFrame(sample).quantile([0.01, 0.5, 0.99]).to_numpy()
    mostly_one_value = ~(low < high)
    low = np.where(mostly_one_value, np.fmin.reduce(columns), low)
    high = np.where(mostly_one_value, np.fmax.reduce(columns), high)
    return np.nan_to_num(columns.clip(low, high) - middle), high - low


def _scatters(points: np.ndarray, task: Task) -> tuple[np.ndarray, np.ndarray]:
    return discriminants.scatters(points.take(task.rows, axis=0), task.answers, task.criterion)


def _highest(scores: np.ndarray, wanted: np.ndarray, n: int) -> list[tuple[int, int]]:
    """The places (i, j) of the n highest scores, among those where i or j is wanted."""
    flat = (scores * (wanted | wanted[:, None])).ravel()
    best = np.sort(flat.argpartition(-min(n, len(flat)))[-n:])
    return [divmod(place, len(scores)) for place in best.tolist() if flat[place] > 0]


def _sum(first: int, second: int, weight: float) -> Pair:
    """With a weight of two digits, on whichever column makes it 1 or more."""
    if abs(weight) < 1:
        first, second = second, first
        weight = 1 / weight
    return Pair(int(first), int(second), float(f"{weight:.2g}"))


def _around(question: Question | None) -> Candidates:
    """The pair that it asks about, if any."""
    test = question.test if question else None
    if isinstance(test, ThresholdTest) and isinstance(test.feature, Pair):
        return {test.feature: test.threshold}
    return {}


def _tilted(question: Question) -> Candidates:
    """The pair that it asks about, and the same columns with somewhat other weights."""
    candidates = _around(question)
    (pair,) = candidates
    if pair.weight:
        for tilt in TILTS:
            candidates.setdefault(_sum(pair.first, pair.second, pair.weight * tilt), np.nan)
    return candidates


@njit(cache=True, error_model="numpy")
def _combined(a: float, b: float, weight: float) -> float:
    """As `Pair.values`, with a weight of 0 for a ratio."""
    return a + weight * b if weight else a / b


@njit(cache=True, error_model="numpy")
def _bin(
    a: np.ndarray, b: np.ndarray, weight: float, rows: np.ndarray, centre: float, out: np.ndarray
) -> tuple[float, float]:
    """Bins that are narrow at the centre and widen without end, so no sorting is needed.

    A value at distance d from the centre goes HALF * d / (unit + |d|) bins away from it.
    """
    sample = np.array([_combined(a[row], b[row], weight) for row in rows[:: 1 + len(rows) // 32]])
    sample = sample[np.isfinite(sample)] if np.isfinite(sample).any() else np.zeros(1)
    sample = sample[order_of(sample)]
    n = len(sample)
    centre = sample[n // 2] if np.isnan(centre) else centre
    unit = (sample[3 * n // 4] - sample[n // 4]) or (sample[-1] - sample[0]) or 1.0
    for i, row in enumerate(rows):
        gap = _combined(a[row], b[row], weight) - centre
        away = np.ceil(gap / (unit + abs(gap)) * HALF)
        out[i] = MISSING if np.isnan(away) else int(away) + HALF + 1
    return centre, unit


def _end_of_bin(number: int, centre: float, unit: float) -> float:
    """Undo `_bin`: the greatest value that gets this number."""
    away = number - HALF - 1
    return float(centre + unit * away / (HALF - abs(away) + 1e-9))


@njit(cache=True, error_model="numpy")
def _halves(
    a: np.ndarray, b: np.ndarray, weight: float, rows: np.ndarray, threshold: float, otherwise: int
) -> tuple[np.ndarray, np.ndarray]:
    first = np.empty_like(rows)
    second = np.empty_like(rows)
    n_second = 0
    for i, row in enumerate(rows):
        value = _combined(a[row], b[row], weight)
        first[i - n_second] = second[n_second] = row
        n_second += (value > threshold) | (np.isnan(value) & (otherwise == 1))
    return first[: len(rows) - n_second], second[:n_second]
