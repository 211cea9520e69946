"""From the search's bins back to real values: exact tests, with short thresholds."""

from dataclasses import replace

import numpy as np

from xai_lib.tables.feature import Feature
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.pruning import best_pruning
from xai_lib.trees.search import Search, leaf_cost, loss
from xai_lib.trees.tests import LARGEST_FLOAT32, Question, ThresholdTest, ValueTest
from xai_lib.trees.thresholds import between, shortest_within

ROUNDING_COST = 0.001  # a shorter threshold may add this share to the tree's loss


def finish(found: Node, search: Search, max_leaves: int) -> Node:
    examples, slack = search.examples, ROUNDING_COST * loss(found)

    def exact(node: Node, rows: np.ndarray) -> Node:
        made = examples.leaf(rows)
        if node.test is None or not len(rows):
            return made
        j, (first, second) = node.test.feature, node.children
        savings = search.data.losses(second, rows) - search.data.losses(first, rows)
        feature = examples.schema.features[j]
        choose = _value_test if feature.is_discrete else _threshold_test
        made.test, made.otherwise = choose(j, feature, examples.codes[rows, j], savings, slack)
        sides = made.question.sides(examples.codes, rows)
        children = [exact(child, rows[sides == i]) for i, child in enumerate(node.children)]
        return _without_idle_test(made, children)

    tree = exact(found, search.rows)
    return best_pruning(tree, max_leaves, leaf_cost(tree))


def recount(node: Node, examples: Examples, rows: np.ndarray) -> Node:
    """The same answers, with the counts of other rows. A leaf that none of them reaches goes."""
    counted = replace(node, stats=examples.leaf(rows).stats)
    if counted.is_null or counted.answer != node.answer:
        counted.override = node.prediction
    if node.test is None:
        return counted
    sides = node.question.sides(examples.codes, rows)
    children = [recount(child, examples, rows[sides == i]) for i, child in enumerate(node.children)]
    return _without_idle_test(counted, children)


def _without_idle_test(node: Node, children: list[Node]) -> Node:
    first, second = children
    if first.is_null or second.is_null:
        return second if first.is_null else first
    if first.children or second.children or first.answer != second.answer:
        return node.with_children(children)
    leaf = Node(node.target, node.stats)
    return leaf if leaf.answer == first.answer else replace(leaf, override=first.prediction)


def _threshold_test(
    j: int, feature: Feature, column: np.ndarray, savings: np.ndarray, slack: float
) -> Question:
    """`savings` says how much less each row loses on the first branch than on the second."""
    known = ~np.isnan(column)
    values, positions = np.unique(column[known], return_inverse=True)
    gains, missing_gain = np.bincount(positions, savings[known]).cumsum(), savings[~known].sum()
    if len(values) < 2 or (missing_gain < 0 and gains[-1] >= gains.max() - slack):
        return Question(ThresholdTest(j, LARGEST_FLOAT32, float32=True), 1)
    best = gains[:-1].argmax()
    worse = np.flatnonzero(gains[:-1] < gains[best] - slack)
    low = values[worse[worse < best].max(initial=-1) + 1]
    high = values[worse[worse > best].min(initial=len(values) - 1)]
    threshold = shortest_within(low, high, feature)
    if "32" in feature.dtype and threshold < float(np.float32(threshold)) in values:
        # In single precision that value would pass the test, and in double it would not.
        threshold = between(values[best], values[best + 1], feature)
    # Where missing values gain nothing either way, they go with the larger half.
    otherwise = missing_gain < 0 if missing_gain else np.median(column[known]) > threshold
    return Question(ThresholdTest(j, threshold), int(otherwise))


def _value_test(
    j: int, feature: Feature, column: np.ndarray, savings: np.ndarray, slack: float
) -> Question:
    positions = np.nan_to_num(column, nan=len(feature.categories)).astype(int)
    gains = np.bincount(positions, savings, len(feature.categories) + 1)
    indifferent = np.abs(gains) <= slack / len(gains)
    # Those join the longer list, so that the shorter one is what gets printed.
    longer = int(np.sum(gains[~indifferent] < 0) > np.sum(gains[~indifferent] > 0))
    sides = np.where(indifferent, longer, gains < 0)
    groups = [np.flatnonzero(sides[:-1] == side).astype(float).tolist() for side in (0, 1)]
    return Question(ValueTest(j, tuple(map(tuple, groups))), int(sides[-1]))
