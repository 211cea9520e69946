"""ASSISTANT's tests, with a third branch to a NULL leaf for values that no row at the node has."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from xai_lib.trees.bins import MISSING, Bins
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.splits import Split
from xai_lib.trees.tests import IntervalTest, Test, ThresholdTest, ValueTest
from xai_lib.trees.thresholds import between

Allowed = range | list[int]  # bins
Path = Mapping[int, Allowed]  # for each column that it has asked about, what it still allows


class Branching:
    """It turns a split into a test, and keeps track of the values that each path allows."""

    def __init__(self, examples: Examples, bins: Bins, free_thresholds: bool) -> None:
        self.examples = examples
        self.bins = bins
        self.free_thresholds = free_thresholds
        self.totals = np.bincount(examples.answers)
        self._cumulative: dict[int, np.ndarray] = {}

    def test(self, split: Split, path: Path) -> tuple[Test, list[Path]]:
        """The test that makes this split, and the path of each branch."""
        allowed = path.get(split.feature, range(1, self.bins.sizes[split.feature]))
        test, groups = self._test(split, allowed)
        return test, [{**path, split.feature: group} for group in groups]

    def null_leaf(self, path: Path) -> Node:
        """Naive Bayes: P(class) times each P(condition | class), by Laplace's rule on all rows."""
        logs = np.log(self.totals + 1)
        for feature, allowed in path.items():
            up_to = self._counts_up_to(feature)
            if isinstance(allowed, range):
                fitting = up_to[allowed.stop - 1] - up_to[allowed.start - 1]
            else:
                fitting = (up_to[allowed] - up_to[np.subtract(allowed, 1)]).sum(axis=0)
            logs += np.log((fitting + 1) / (up_to[-1] + 2))
        odds = np.exp(logs - logs.max())
        return Node(self.examples.target, np.zeros(len(odds)), override=odds / odds.sum())

    def _counts_up_to(self, feature: int) -> np.ndarray:
        """For each bin, the rows of each class that lie in it or in a lower one."""
        if feature not in self._cumulative:
            column = self.bins.numbers[feature]
            counts = np.zeros((self.bins.sizes[feature], len(self.totals)))
            np.add.at(counts, (column, self.examples.answers), column != MISSING)
            self._cumulative[feature] = counts.cumsum(axis=0)
        return self._cumulative[feature]

    def _test(self, split: Split, allowed: Allowed) -> tuple[Test, Sequence[Allowed]]:
        j = split.feature
        feature = self.examples.schema.features[j]
        values = self.bins.values[j]
        with_lowest = split.with_lowest
        first = split.bins[with_lowest]
        second = split.bins[~with_lowest]
        if self.free_thresholds and not feature.is_discrete:  # every value then has a branch
            threshold = between(values[first[-1]], values[second[0]], feature)
            cut = 1 + int(values[1:].searchsorted(threshold, side="right"))
            halves = [range(allowed[0], cut), range(cut, allowed[-1] + 1)]
            return ThresholdTest(j, threshold), halves
        absent = sorted(set(allowed).difference(split.bins.tolist()))
        groups = [group for group in (first.tolist(), second.tolist(), absent) if group]
        if feature.is_discrete:
            return ValueTest(j, tuple(tuple(values[group].tolist()) for group in groups)), groups
        return _interval_test(j, values, groups), groups


def _interval_test(feature: int, edges: np.ndarray, groups: list[list[int]]) -> Test:
    """Neighbouring intervals of one branch merge. So do those that the path has ruled out."""
    branch = {interval: number for number, group in enumerate(groups) for interval in group}
    ends = [low for low, high in pairwise(sorted(branch)) if branch[low] != branch[high]]
    if len(groups) == 2:
        return ThresholdTest(feature, float(edges[ends[0]]))
    leads_to = tuple(branch[interval] for interval in [*ends, max(branch)])
    return IntervalTest(feature, tuple(edges[ends].tolist()), leads_to)
