"""ASSISTANT, reconstructed: ID3 with binary tests, unknown values, pruning and NULL leaves."""

from functools import partial
from numbers import Real
from typing import Any, Self

import numpy as np

from xai_lib.arguments import require_choice, require_count, require_share
from xai_lib.papers.assistant_null_leaves import Branching, Path
from xai_lib.papers.assistant_unknowns import Part, divide
from xai_lib.trees.bins import Bins, by_intervals, by_value
from xai_lib.trees.classifier import TreeClassifier
from xai_lib.trees.criteria import ENTROPY
from xai_lib.trees.node import Node
from xai_lib.trees.splits import SUBSETS, TIE, best_split
from xai_lib.trees.tree import Tree, refuse_depth

MAX_INTERVALS = 1_000


class AssistantClassifier(TreeClassifier):
    """A binary tree whose tests are a threshold, or a subset of categories against the rest.

    `intervals` first cuts each number into that many equal intervals, as the 1992 paper does with
    5; None leaves thresholds free. A node is not split if it has fewer than `min_examples` rows, if
    one class has `max_majority` of them, or if the best test gains less than `min_gain` bits.
    Lower `min_gain` where a class is rare, or where no single column says much.
    `prune` then cuts the tree back after Niblett and Bratko.

    An unknown value is shared between the branches: in training as the rest of its class is, and
    in prediction as all training rows were. A category or an interval that no row at a node has
    leads to a NULL leaf, decided by naive Bayes. After `fit`, `tree_` is the `Tree`.
    No path has more than `max_depth` questions.
    """

    def __init__(
        self,
        intervals: int | None = None,
        min_examples: int = 2,
        min_gain: float = 0.05,
        max_majority: float = 1.0,
        prune: bool = True,
        max_depth: int | None = None,
    ) -> None:
        self.intervals = intervals
        self.min_examples = min_examples
        self.min_gain = min_gain
        self.max_majority = max_majority
        self.prune = prune
        self.max_depth = max_depth

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the table `X` and its labels `y`, and return this classifier."""
        self._check_parameters()
        examples = self._examples(X, y)
        binning = partial(by_intervals, n_intervals=self.intervals) if self.intervals else by_value
        bins = Bins.of_table(examples.codes, self.schema_, binning)
        branching = Branching(examples, bins, free_thresholds=self.intervals is None)
        everything = Part(examples.all_rows, examples.answers, np.ones(len(examples)))
        root = self._grow(branching, everything, {})
        if self.prune:
            post_prune(root)
        self.tree_ = Tree(root, self.schema_, self.classes_)
        return self

    def _grow(self, branching: Branching, part: Part, path: Path, depth: int = 0) -> Node:
        refuse_depth(depth)
        target = branching.examples.target
        node = Node(target, target.statistics(part.labels, part.weights))
        too_few = node.n_rows < self.min_examples - TIE
        if too_few or node.prediction.max() >= self.max_majority or depth == self.max_depth:
            return node
        contributions = target.contributions(part.labels, part.weights)
        split = best_split(branching.bins, part.rows, contributions, ENTROPY, SUBSETS)
        if split is None or split.gain < self.min_gain - TIE:
            return node
        test, paths = branching.test(split, path)
        halves = zip(divide(part, split, branching.bins), paths[:2], strict=True)
        children = [self._grow(branching, half, way, depth + 1) for half, way in halves]
        children += map(branching.null_leaf, paths[2:])
        return Node(target, node.stats, test, children, otherwise="share")

    def _check_parameters(self) -> None:
        if self.intervals is not None:
            require_count("intervals", self.intervals, 2)
            if self.intervals > MAX_INTERVALS:
                raise ValueError(f"intervals may be at most {MAX_INTERVALS:,}, or None.")
        if self.max_depth is not None:
            require_count("max_depth", self.max_depth, 0)
        require_count("min_examples", self.min_examples, 1)
        require_share("max_majority", self.max_majority)
        require_choice("prune", self.prune, (True, False))
        if not (isinstance(self.min_gain, Real) and self.min_gain >= 0):
            raise ValueError(f"min_gain must be 0 or more bits, not {self.min_gain!r}.")


def expected_error(counts: np.ndarray) -> float:
    """Niblett and Bratko's estimate for a leaf: N rows, n of them in the majority, k classes."""
    N = counts.sum()
    n = counts.max()
    k = len(counts)
    return (N - n + k - 1) / (N + k)


def post_prune(node: Node) -> float:
    """Make a leaf of each node that expects no more error than its children. Returns its error."""
    as_leaf = expected_error(node.counts)
    if not node.children:
        return as_leaf
    as_test = sum(child.n_rows * post_prune(child) for child in node.children) / node.n_rows
    if as_leaf <= as_test + TIE:
        node.test = None
        node.children = ()
    return min(as_leaf, as_test)
