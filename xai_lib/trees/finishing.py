"""From the search's tree of bins to the finished one: exact tests, and real rows' statistics."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from xai_lib.trees.exact_questions import exact_question, saving_of
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.pruning import best_pruning
from xai_lib.trees.quantities import Pair, columns_of
from xai_lib.trees.search import Search, leaf_cost, loss, stake
from xai_lib.trees.tests import Question

ROUNDING_COST = 0.001  # a shorter threshold may lose this share of the tree's `stake`


def search_and_finish(search: Search) -> Node:
    """A step inside a bin leaves errors that the search would waste leaves on. A quick tree finds
    such steps, and the bins are cut there first.
    """
    quick = finish(search.on_a_part().without_new_pairs.start(), search)
    search = replace(search, data=search.data.cut_at(quick))
    return finish(search.best_tree(), search)


def finish(binned_tree: Node, search: Search) -> Node:
    finisher = Finisher(search, slack=ROUNDING_COST * stake(binned_tree))
    tree = finisher.exact(binned_tree, search.rows)
    return best_pruning(tree, search.limits.leaves, leaf_cost(tree))


@dataclass(frozen=True)
class Finisher:
    """It chooses each test again among the real values. A shorter one may lose `slack` more."""

    search: Search
    slack: float

    @property
    def examples(self) -> Examples:
        return self.search.data.examples

    def exact(self, node: Node, rows: np.ndarray) -> Node:
        """The subtree with exact tests, and with the statistics of these rows."""
        leaf = self.examples.leaf(rows)
        if node.test is None or not len(rows):
            return leaf
        first, second = node.children
        savings = self.search.data.savings(second, first, rows)
        quantity = node.test.feature
        question = exact_question(quantity, self.examples, rows, savings, self.slack)
        simpler = self._without_needless_pair(node, question, rows, savings)
        if simpler is not None:
            node = simpler
            question = simpler.question
        elif not self._is_well_filled(node.with_question(question, node.children), rows):
            # Then only write the search's own question more shortly, and move no row.
            to_stay = 1.0 - 2 * node.question.sides(self.examples.codes, rows)
            question = exact_question(quantity, self.examples, rows, to_stay, 0)
        children = list(map(self.exact, node.children, self.examples.halves(rows, question)))
        return _without_idle_test(leaf.with_question(question, children))

    def _without_needless_pair(
        self, node: Node, question: Question, rows: np.ndarray, savings: np.ndarray
    ) -> Node | None:
        """A pair's bins are finer than a column's, and that alone may have been its advantage."""
        if not isinstance(question.test.feature, Pair):
            return None
        to_beat = saving_of(question, self.examples, rows, savings) - self.search.terms.pair_price
        for column, exchanged in product(columns_of(question.test.feature), (False, True)):
            in_first = -savings if exchanged else savings
            single = exact_question(column, self.examples, rows, in_first, self.slack)
            saved = savings[single.sides(self.examples.codes, rows) == exchanged].sum()
            simpler = node.with_question(single, node.children[:: -1 if exchanged else 1])
            if saved >= to_beat and self._is_well_filled(simpler, rows):
                return simpler
        return None

    def _is_well_filled(self, node: Node, rows: np.ndarray) -> bool:
        """Whether each leaf below gets the least size that is allowed."""
        if not node.children:
            return self.search.data.size(rows) >= self.search.terms.least_size
        halves = self.examples.halves(rows, node.question)
        return all(map(self._is_well_filled, node.children, halves))


def recount(node: Node, examples: Examples, rows: np.ndarray) -> Node:
    """The tree with the statistics of other rows. Its classes stay, and its numbers heed them."""
    counted = examples.leaf(rows)
    counted.override = examples.target.to_keep(counted.stats, node.prediction)
    if node.test is None:
        return counted
    halves = zip(node.children, examples.halves(rows, node.question), strict=True)
    children = [recount(child, examples, half) for child, half in halves]
    if counted.target.answers_with_a_mean and sum(map(loss, children)) > counted.loss:
        return counted  # a few wild copies can pay for a test that harms these rows
    return _without_idle_test(counted.with_question(node.question, children))


def _without_idle_test(node: Node) -> Node:
    """A test is idle if no row takes one of its branches, or if its two leaves answer alike."""
    first, second = node.children
    if first.is_null or second.is_null:
        return second if first.is_null else first
    if first.children or second.children or not np.array_equal(first.answer, second.answer):
        return node
    return Node(node.target, node.stats, override=node.target.to_keep(node.stats, first.prediction))
