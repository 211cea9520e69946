"""A search for the tree of least loss under a leaf budget.

Three moves take turns. `grow` adds tests greedily. `best_pruning` keeps the best leaves that the
budget allows. `polish` chooses each test again for the subtrees that now hang below it (tree
alternating optimisation: Carreira-Perpiñán and Tavallali 2018).
"""

import heapq
from itertools import count

import numpy as np

from xai_lib.trees.binned import BinnedExamples
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.pruning import best_pruning

LEAF_COST = 0.001  # a leaf must save this share of the loss that one leaf alone would have
N_STARTS, ROWS_TO_START = 5, 25_000
TRIES_PER_START, LAST_TRIES = 8, 25
ROWS_TO_GROW = 5_000  # enough to choose a test which will be polished anyway


class Search:
    """Its thresholds lie at the ends of bins; `finishing` moves them to the best short numbers."""

    def __init__(self, examples: Examples, features: np.ndarray, rng: np.random.Generator) -> None:
        self.examples, self.features, self.rng = examples, features, rng
        self.data = BinnedExamples(examples)
        self.rows = np.arange(len(examples), dtype=np.uint32)

    def best_tree(self, max_leaves: int) -> Node:
        """Make several starts on a part of the rows, and go on from the best with all of them."""
        part = at_most(ROWS_TO_START, self.rows)
        firsts = [self.features, *(self.some_of(self.features) for _ in range(N_STARTS - 1))]
        starts = [self.start(part, max_leaves, first) for first in firsts]
        starts = [self.improve(tree, part, max_leaves, TRIES_PER_START) for tree in starts]
        best = min((self.shrink(tree, self.rows, max_leaves) for tree in starts), key=cost)
        return self.improve(best, self.rows, max_leaves, LAST_TRIES)

    def start(self, rows: np.ndarray, max_leaves: int, first: np.ndarray | None = None) -> Node:
        return self.shrink(self.grow(rows, 4 * max_leaves, first), rows, max_leaves)

    def improve(self, best: Node, rows: np.ndarray, max_leaves: int, n_tries: int) -> Node:
        """Rebuild one part of the tree at a time, and keep what helps."""
        for _ in range(n_tries):
            tests = [node for node, _ in best.walk() if node.children] or [best]
            sizes = np.array([node.n_rows for node in tests])
            part = tests[self.rng.choice(len(tests), p=sizes / sizes.sum())]
            tried = self.shrink(self.rebuild(best, rows, part), rows, max_leaves)
            best = min(tried, best, key=cost)
        return best

    def some_of(self, features: np.ndarray) -> np.ndarray:
        return self.rng.permutation(features)[: self.rng.integers(len(features) // 2 + 1) + 1]

    def shrink(self, tree: Node, rows: np.ndarray, max_leaves: int) -> Node:
        """Polish and prune in turn, down to the budget."""
        size = len(tree.leaves())
        while True:
            size = max(max_leaves, int(size * 0.6))
            tree = self.polish(best_pruning(tree, size, leaf_cost(tree)), rows)
            if size == max_leaves:
                tree = self.polish(tree, rows)
                return best_pruning(tree, size, leaf_cost(tree))

    def rebuild(self, node: Node, rows: np.ndarray, part: Node) -> Node:
        """Grow `part` afresh from another first question, and offer every other leaf a test."""
        if node is part:
            return self.grow(rows, 2 * len(node.leaves()) + 2, self.some_of(self.features))
        if not node.children:
            return self.grow(rows, 2)
        halves = zip(node.children, self.data.divide(rows, node.question), strict=True)
        return node.with_children([self.rebuild(*half, part) for half in halves])

    def grow(self, rows: np.ndarray, size: int, first: np.ndarray | None = None) -> Node:
        """Split the leaf with the greatest loss by its impurity, until there are `size` leaves."""
        root, turn = self.examples.leaf(rows), count()
        waiting = [(-root.loss, next(turn), root, rows)]
        while waiting and size > 1 and waiting[0][0] < 0:
            *_, node, rows = heapq.heappop(waiting)
            features = first if node is root and first is not None else self.features
            if question := self.data.purest(at_most(ROWS_TO_GROW, rows), features):
                node.test, node.otherwise = question
                halves = self.data.divide(rows, node.question)
                node.children, size = [self.examples.leaf(half) for half in halves], size - 1
                for child, half in zip(node.children, halves, strict=True):
                    heapq.heappush(waiting, (-child.loss, next(turn), child, half))
        return root

    def polish(self, node: Node, rows: np.ndarray) -> Node:
        """Choose this node's test again, for the subtrees that it has now. Then do theirs."""
        if not node.children:
            return self.examples.leaf(rows)
        first, second = node.children
        saving = self.data.losses(first, rows) - self.data.losses(second, rows)
        routing = self.data.best_routing(rows, saving, self.features)
        if routing is None:  # one subtree does as well alone
            return self.polish(second if saving.sum() > 0 else first, rows)
        question, exchanged = routing
        subtrees = (second, first) if exchanged else (first, second)
        first, second = map(self.polish, subtrees, self.data.divide(rows, question))
        stats = first.stats + second.stats
        return Node(node.target, stats, question.test, [first, second], question.otherwise)


def at_most(n_rows: int, rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(rows[:: 1 + len(rows) // n_rows])


def cost(tree: Node) -> float:
    return loss(tree) + leaf_cost(tree) * len(tree.leaves())


def leaf_cost(tree: Node) -> float:
    return LEAF_COST * tree.loss


def loss(tree: Node) -> float:
    return sum(leaf.loss for leaf in tree.leaves())
