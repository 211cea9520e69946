"""From a question about bins to one about real values, with a short threshold or a short list.

`savings` says how much less each row loses on the first branch than on the second. A shorter
question is preferred if it saves at most `slack` less than the best.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from xai_lib.tables.feature import Feature
from xai_lib.trees.examples import Examples
from xai_lib.trees.quantities import Pair, feature_of, values_of
from xai_lib.trees.tests import Question, ThresholdTest, ValueTest
from xai_lib.trees.thresholds import between, shortest_within

CATEGORY_COST = 10  # leaving a category unnamed may lose this many times the slack


def shortened(question: Question, examples: Examples) -> Question:
    """A question from the bins, with a short threshold that parts these rows in the same way."""
    test = question.test
    if not isinstance(test, ThresholdTest):
        return question
    if np.isinf(test.threshold):
        return Question(ThresholdTest.whether_missing(test.feature), 1)
    column = values_of(test.feature, examples.codes)
    next_value = column[column > test.threshold].min()
    threshold = between(test.threshold, next_value, feature_of(test.feature, examples.schema))
    return Question(replace(test, threshold=threshold), question.otherwise)


def exact_question(
    quantity: Any, examples: Examples, rows: np.ndarray, savings: np.ndarray, slack: float
) -> Question:
    """The question about this column or pair that saves most, or a shorter one."""

    def about(quantity: int | Pair) -> Question:
        feature = feature_of(quantity, examples.schema)
        column = values_of(quantity, examples.codes, rows)
        if feature.is_discrete and not isinstance(quantity, Pair):
            return _value_question(quantity, feature, column, savings, slack)
        return _threshold_question(quantity, feature, column, savings, slack)

    question = about(quantity)
    if not (isinstance(quantity, Pair) and quantity.weight):
        return question
    rounder = about(replace(quantity, weight=float(f"{quantity.weight:.1g}")))
    good_enough = saving_of(question, examples, rows, savings) - slack
    return rounder if saving_of(rounder, examples, rows, savings) >= good_enough else question


def saving_of(
    question: Question, examples: Examples, rows: np.ndarray, savings: np.ndarray
) -> float:
    return float(savings[question.sides(examples.codes, rows) == 0].sum())


def _threshold_question(
    quantity: int | Pair, feature: Feature, column: np.ndarray, savings: np.ndarray, slack: float
) -> Question:
    is_known = ~np.isnan(column)
    values, positions = np.unique(column[is_known], return_inverse=True)
    gains = np.bincount(positions, savings[is_known]).cumsum()  # of a cut after each value
    missing_gain = savings[~is_known].sum()
    if len(values) < 2 or (missing_gain < 0 and gains[-1] >= gains.max() - slack):
        return Question(ThresholdTest.whether_missing(quantity), 1)
    threshold = _short_threshold(values, gains[:-1], feature, slack)
    if isinstance(quantity, Pair):
        threshold = _clear_of_ties(threshold, values, feature)
    # Where missing values gain nothing either way, they go with the larger half.
    otherwise = missing_gain < 0 if missing_gain else np.median(column[is_known]) > threshold
    return Question(ThresholdTest(quantity, threshold), int(otherwise))


def _short_threshold(
    values: np.ndarray, gains: np.ndarray, feature: Feature, slack: float
) -> float:
    """The roundest, in the stretch around the best cut where every cut is nearly as good."""
    best = gains.argmax()
    worse = np.flatnonzero(gains < gains[best] - slack)
    low = values[worse[worse < best].max(initial=-1) + 1]
    high = values[worse[worse > best].min(initial=len(values) - 1)]
    threshold = shortest_within(low, high, feature)
    if "32" in feature.dtype:
        in_single_precision = float(np.float32(threshold))
        if threshold < in_single_precision and in_single_precision in values:
            # In single precision that value would pass the test, and in double it would not.
            return between(values[best], values[best + 1], feature)
    return threshold


def _clear_of_ties(threshold: float, values: np.ndarray, feature: Feature) -> float:
    """Where a pair ties with the threshold on paper, rounding error must not decide its side."""
    tied = np.abs(values - threshold) <= 1e-12 * np.abs(values).max()
    above = values[~tied & (values > threshold)]
    if (values[tied] == threshold).all() or not len(above):
        return threshold
    return between(values[tied].max(), above[0], feature)


def _value_question(
    j: int, feature: Feature, column: np.ndarray, savings: np.ndarray, slack: float
) -> Question:
    """Missing values count as one more category, the last."""
    positions = np.nan_to_num(column, nan=len(feature.categories)).astype(int)
    gains = np.bincount(positions, savings, len(feature.categories) + 1)

    def length(side: np.ndarray) -> float:
        return _worth_naming(side, gains, slack).sum() if side.any() else np.inf

    # Only the shorter list is printed. Categories leave it for as long as that costs little.
    listed = min(gains > 0, gains < 0, key=length)
    listed_go_first = gains[listed].sum() > 0
    sides = _worth_naming(listed, gains, slack) != listed_go_first
    groups = [np.flatnonzero(sides[:-1] == side).astype(float).tolist() for side in (0, 1)]
    return Question(ValueTest(j, tuple(map(tuple, groups))), int(sides[-1]))


def _worth_naming(listed: np.ndarray, gains: np.ndarray, slack: float) -> np.ndarray:
    """Each category in a printed list must save some loss, but the best one always stays."""
    worth = np.abs(gains) * listed
    return listed & (worth >= min(CATEGORY_COST * slack, worth.max()))
