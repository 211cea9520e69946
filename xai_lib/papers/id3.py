"""ID3 (Quinlan 1986): ask the question with the highest information gain, then recurse."""

import warnings
from typing import Any, Self

import numpy as np

from xai_lib.arguments import require_count
from xai_lib.tables.schema import Schema
from xai_lib.trees.bins import Bins
from xai_lib.trees.classifier import TreeClassifier
from xai_lib.trees.criteria import ENTROPY
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.splits import MULTIWAY, best_split
from xai_lib.trees.tests import ValueTest
from xai_lib.trees.tree import MAX_DEPTH, Tree

MANY_VALUES = 20  # a column of numbers with more looks like a measurement


def grow(examples: Examples, bins: Bins, rows: np.ndarray, questions_left: int) -> Node:
    """The ID3 tree for some rows of the examples."""
    node = examples.leaf(rows)
    if np.count_nonzero(node.counts) == 1 or questions_left == 0:
        return node  # one class is left, or we may ask no more
    best = best_split(bins, rows, examples.contributions(rows), ENTROPY, MULTIWAY)
    if best is None:
        return node  # no question tells these rows apart
    answers = bins.values[best.feature][best.bins].tolist()
    groups = bins.groups(rows, best.feature, best.bins)
    node.test = ValueTest(best.feature, tuple((answer,) for answer in answers))
    node.children = [grow(examples, bins, group, questions_left - 1) for group in groups]
    return node


class ID3Classifier(TreeClassifier):
    """A multiway tree with one branch for each value, grown until its leaves are pure.

    ID3 has no thresholds: every distinct number is a category of its own. That suits a count of
    legs but not a measurement, so `fit` warns of a continuous column; cut it into intervals first.
    A missing or unseen value stops at its question and gets the majority class there.
    Ties go to the earlier column and to the earlier class.

    `max_depth` is the most questions on a path. After `fit`, `tree_` is the `Tree`.
    """

    def __init__(self, max_depth: int | None = None) -> None:
        self.max_depth = max_depth

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the table `X` and its labels `y`, and return this classifier."""
        if self.max_depth is not None:
            require_count("max_depth", self.max_depth, 0)
        examples = self._examples(X, y)
        bins = Bins.of_table(examples.codes, self.schema_)
        _warn_of_measurements(self.schema_, bins)
        too_deep = MAX_DEPTH + 1  # which `Tree` refuses
        depth = too_deep if self.max_depth is None else min(self.max_depth, too_deep)
        root = grow(examples, bins, examples.all_rows, depth)
        self.tree_ = Tree(root, self.schema_, self.classes_)
        return self


def _warn_of_measurements(schema: Schema, bins: Bins) -> None:
    n_values = bins.sizes - 1  # one bin is for missing values
    continuous = [schema.names[j] for j in np.flatnonzero(bins.ordered & (n_values > MANY_VALUES))]
    if continuous:
        warnings.warn(
            f"ID3 gives every distinct value its own branch, and these columns look continuous: "
            f"{', '.join(continuous)}. Cut them into intervals first, for example with pandas.cut.",
            stacklevel=3,
        )
