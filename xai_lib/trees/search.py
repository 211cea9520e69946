"""A search for the tree of least loss under a leaf budget.

Three moves take turns. `grow` adds tests greedily. `best_pruning` keeps the best leaves that the
budget allows. `polish` chooses each test again for the subtrees that now hang below it (tree
alternating optimisation: Carreira-Perpiñán and Tavallali 2018).
"""

import heapq
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count

import numpy as np

from xai_lib.trees.binned import BinnedExamples, at_most
from xai_lib.trees.node import Node
from xai_lib.trees.pruning import best_pruning

LEAF_COST = 0.001  # a leaf must save this share of the loss that one leaf alone would have
# Where shallow trees are preferred, a level must save this share of the `stake`. Trees of numbers
# need less of a push, since squared error favours even splits.
LEVEL_COST = {"classes": 0.04, "numbers": 0.01, "scores": 0.01}
ROWS_TO_START = 25_000
SPARE_LEVELS = (1, 2, None, 1, 2)  # for each start, its levels beyond a balanced tree's
TRIES_PER_START, FINALISTS, LAST_TRIES = 8, 3, 24


@dataclass(frozen=True)
class Limits:
    leaves: int
    depth: int
    leaf_share: float = 0.0
    prefer_shallow: bool = False


@dataclass(frozen=True, eq=False)
class Search:
    """Its thresholds lie at the ends of bins; `finishing` moves them to the best short numbers."""

    data: BinnedExamples
    features: np.ndarray
    limits: Limits
    rng: np.random.Generator
    most_rows: int = 2**32

    @cached_property
    def rows(self) -> np.ndarray:
        return at_most(self.most_rows, np.arange(len(self.data.examples), dtype=np.uint32))

    @cached_property
    def least(self) -> float:
        """The size that a leaf must have."""
        return self.limits.leaf_share * self.data.size(self.rows)

    def on_a_part(self) -> "Search":
        return replace(self, most_rows=ROWS_TO_START)

    def no_deeper_than(self, depth: int | None) -> "Search":
        if depth is None or not self.limits.prefer_shallow:
            return self
        return replace(self, limits=replace(self.limits, depth=depth))

    def best_tree(self) -> Node:
        """Make several starts on a part of the rows, and go on from the best with all of them."""
        balanced, starts = (self.limits.leaves - 1).bit_length(), []
        for number, spare in enumerate(SPARE_LEVELS):
            search = self.on_a_part().no_deeper_than(None if spare is None else balanced + spare)
            start = search.start(self.some_features() if number else None)
            starts.append(search.improve(start, TRIES_PER_START))
        best = min(map(self.shrink, sorted(starts, key=self.cost)[:FINALISTS]), key=self.cost)
        for _ in range(LAST_TRIES):
            levels = depth(best) + self.rng.choice([-1, 0, 0, 0, 1])
            best = self.no_deeper_than(max(levels, 1)).improve(best, 1)
        return best

    def start(self, first: np.ndarray | None = None) -> Node:
        return self.shrink(self.grow(self.rows, 4 * self.limits.leaves, self.limits.depth, first))

    def improve(self, best: Node, n_tries: int) -> Node:
        """Rebuild one part of the tree at a time, and keep what helps."""
        for _ in range(n_tries):
            tests = [node for node, _ in best.walk() if node.children] or [best]
            sizes = np.array([node.n_rows for node in tests])
            part = tests[self.rng.choice(len(tests), p=sizes / sizes.sum())]
            tried = self.shrink(self.rebuild(best, self.rows, self.limits.depth, part))
            best = min(tried, best, key=self.cost)
        return best

    def cost(self, tree: Node) -> float:
        levels = depth(tree) if self.limits.prefer_shallow else 0
        level_cost = LEVEL_COST[tree.target.kind] * stake(tree)
        # Of two trees that are otherwise equal, the better asks its most telling question first.
        late_cost = LEAF_COST * sum(child.loss for child in tree.children)
        return loss(tree) + leaf_cost(tree) * len(tree.leaves()) + level_cost * levels + late_cost

    def some_features(self) -> np.ndarray:
        n_features = self.rng.integers(len(self.features) // 2 + 1) + 1
        return self.rng.permutation(self.features)[:n_features]

    def other_features(self, part: Node) -> np.ndarray:
        """Half of the time, one that is now asked about lower down."""
        below = [node.test.feature for node, level in part.walk() if node.test and level]
        return (
            self.rng.choice(below, 1) if below and self.rng.random() < 0.5 else self.some_features()
        )

    def shrink(self, tree: Node) -> Node:
        """Polish and prune in turn, down to the budget."""
        size = len(tree.leaves())
        while True:
            size = max(self.limits.leaves, int(size * 0.6))
            tree = self.polish(best_pruning(tree, size, leaf_cost(tree)), self.rows)
            if size == self.limits.leaves:
                tree = self.polish(tree, self.rows)
                return best_pruning(tree, size, leaf_cost(tree))

    def rebuild(self, node: Node, rows: np.ndarray, levels: int, part: Node) -> Node:
        """Grow `part` afresh from another first question, and offer every other leaf a test."""
        if node is part:
            return self.grow(rows, 2 * len(node.leaves()) + 2, levels, self.other_features(node))
        if not (node.children and levels):
            return self.grow(rows, 2, levels)
        halves = zip(node.children, self.data.divide(rows, node.question), strict=True)
        return node.with_children([self.rebuild(*half, levels - 1, part) for half in halves])

    def grow(
        self, rows: np.ndarray, size: int, levels: int, first: np.ndarray | None = None
    ) -> Node:
        """Split the leaf with the greatest loss by its impurity, until there are `size` leaves."""
        leaf, turn = self.data.examples.leaf, count()
        root = leaf(rows)
        waiting = [(-root.loss, next(turn), root, rows, levels)]
        while waiting and size > 1 and waiting[0][0] < -1e-9:
            *_, node, rows, levels = heapq.heappop(waiting)
            features = first if node is root and first is not None else self.features
            if levels and (question := self.data.purest(rows, features, self.least)):
                node.test, node.otherwise = question
                halves = self.data.divide(rows, question)
                node.children, size = list(map(leaf, halves)), size - 1
                for child, half in zip(node.children, halves, strict=True):
                    heapq.heappush(waiting, (-child.loss, next(turn), child, half, levels - 1))
        return root

    def polish(self, node: Node, rows: np.ndarray) -> Node:
        """Choose this node's test again, for the subtrees that it has now. Then do theirs."""
        if not node.children:
            return self.data.examples.leaf(rows)
        first, second = node.children
        saving = self.data.savings(first, second, rows)
        routing = self.data.best_routing(rows, saving, self.features, self.least)
        if routing is None:  # one subtree does as well alone
            return self.polish(second if saving.sum() > 0 else first, rows)
        question, exchanged = routing
        subtrees = (second, first) if exchanged else (first, second)
        first, second = map(self.polish, subtrees, self.data.divide(rows, question))
        stats = first.stats + second.stats
        return Node(node.target, stats, question.test, [first, second], question.otherwise)


def depth(tree: Node) -> int:
    return max(level for _, level in tree.walk())


def stake(tree: Node) -> float:
    """What the price of a simpler tree is measured against.

    It is near the loss left or the loss saved, whichever is less. So an exact tree stays exact, and
    a weak one keeps the little that it has.
    """
    left = loss(tree)
    return left * max(0.0, 1 - left / tree.loss) if tree.loss else 0.0


def leaf_cost(tree: Node) -> float:
    return LEAF_COST * tree.loss


def loss(tree: Node) -> float:
    return sum(leaf.loss for leaf in tree.leaves())
