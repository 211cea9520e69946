"""Examples in a few bins, as the search needs them: it tries thousands of tests, and quickly."""

import copy
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xai_lib.trees.bins import MISSING, Bins, by_quantiles
from xai_lib.trees.criteria import ERRORS
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.quantities import Pair
from xai_lib.trees.splits import CUTS, TIE, Split, best_split
from xai_lib.trees.targets import Classes, Contributions, Target
from xai_lib.trees.tests import Question, ThresholdTest, ValueTest

BRANCHES = Classes(2)
ROWS_TO_GROW = 5_000  # enough to choose a test which will be polished anyway


def at_most(n_rows: int, rows: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(rows[:: 1 + len(rows) // n_rows])


class Terms(NamedTuple):
    """What a test may ask about, the size that each side must have, and what a pair must earn."""

    features: np.ndarray
    least: float = 0.0
    new_pairs: bool = False
    pair_price: float = 0.0


class Task(NamedTuple):
    """Rows to part by a criterion. They are a `share` of the node's, which asks `current` now."""

    rows: np.ndarray
    answers: Contributions
    criterion: int
    share: float = 1.0
    current: Question | None = None
    sizes: np.ndarray = np.empty(0)  # if there are any, those of each side must add up to 1

    def part(self, places: np.ndarray) -> "Task":
        slots, amounts, width = self.answers
        answers = Contributions(slots.take(places), amounts.take(places, axis=0), width)
        return Task(self.rows.take(places), answers, self.criterion)


class Choice(NamedTuple):
    question: Question
    gain: float  # summed over the rows
    exchanged: bool  # whether the rows of its first branch mostly want the second subtree

    @classmethod
    def of(cls, question: Question, split: Split, task: Task) -> "Choice":
        gain = split.gain * task.answers.amounts[:, 0].sum() if split.gain > TIE else 0.0
        return cls(question, gain, bool(split.first.argmax()))


class BinnedExamples:
    """A leaf's size is the weight of its rows among the first `n_own`. The others are copies."""

    def __init__(self, examples: Examples, n_own: int | None = None) -> None:
        self.sizes = np.ones(len(examples)) if examples.weights is None else examples.weights.copy()
        self.sizes[len(examples) if n_own is None else n_own :] = 0
        self.examples = examples
        self._use(Bins(examples.codes, examples.schema, by_quantiles))

    def _use(self, bins: Bins) -> None:
        self.bins = bins
        # Row b holds a value of each column's bin b, so a test of these rows is a test of bins.
        self._one_of_each = np.full((bins.sizes.max(), len(bins.sizes)), np.nan)
        for j, values in enumerate(bins.values):
            self._one_of_each[: len(values), j] = values
        self._sides: dict[Question, np.ndarray] = {}

    def cut_at(self, tree: Node) -> "BinnedExamples":
        """With an edge between bins at each of this tree's thresholds."""
        other, edges = copy.copy(self), defaultdict(list)
        for node, _ in tree.walk():
            if not isinstance(test := node.test, ThresholdTest) or test.asks_if_missing:
                continue
            if not isinstance(test.feature, Pair):
                edges[test.feature].append(test.threshold)
        other._use(self.bins.with_edges(self.examples.codes, edges))
        return other

    def reweighted(self, factors: np.ndarray) -> "BinnedExamples":
        """Sizes stay as they are."""
        other, weights = copy.copy(self), self.examples.weights
        other.examples = replace(
            self.examples, weights=factors * (1 if weights is None else weights)
        )
        return other

    def relabelled(self, target: Target, answers: np.ndarray) -> "BinnedExamples":
        other = copy.copy(self)
        other.examples = replace(self.examples, target=target, answers=answers)
        return other

    def size(self, rows: np.ndarray) -> float:
        return float(self.sizes.take(rows).sum())

    def divide(self, rows: np.ndarray, question: Question) -> tuple[np.ndarray, ...]:
        if (sides := self._sides.get(question)) is None:
            sides = self._sides[question] = question.sides(self._one_of_each).astype(np.uint8)
        assert isinstance(question.test.feature, int)
        return self.bins.halves(rows, question.test.feature, sides)

    def savings(self, first: Node, second: Node, rows: np.ndarray) -> np.ndarray:
        """How much less each row would lose in the second subtree than in the first."""
        examples = self.examples
        answers = examples.answers.take(rows, axis=0)
        lost = [
            examples.target.row_losses(answers, self._answers(n, rows)) for n in (first, second)
        ]
        saved = np.subtract(lost[0], lost[1], dtype=float)
        return saved if examples.weights is None else saved * examples.weights.take(rows)

    def _answers(self, node: Node, rows: np.ndarray) -> np.ndarray:
        if not node.children:
            return node.answer
        given, waiting = np.empty_like(self.examples.answers), [(node, rows)]
        while waiting:
            node, own = waiting.pop()
            if node.children:
                waiting += zip(node.children, self.divide(own, node.question), strict=True)
            else:
                given[own.astype(np.intp)] = node.answer
        return given.take(rows, axis=0)

    def purest(
        self, rows: np.ndarray, terms: Terms, criterion: int | None = None
    ) -> Question | None:
        """The question that leaves the least impurity, by the target's own criterion or another."""
        task = self._growing(rows)
        task = task if criterion is None else task._replace(criterion=criterion)

        def find(sized: bool) -> Choice | None:
            sizes = self.sizes[task.rows] / task.share / terms.least if sized else task.sizes
            return self._choose(task._replace(sizes=sizes), terms)

        choice = self._well_filled(find, rows, terms.least)
        return choice.question if choice else None

    def best_routing(
        self, rows: np.ndarray, saving: np.ndarray, terms: Terms, current: Question | None = None
    ) -> Choice | None:
        """The question that saves most, if each row saves this much in the second subtree."""

        def find(sized: bool) -> Choice | None:
            # A row that saves nothing either way matters only for the size of its side.
            kept = np.flatnonzero((saving != 0) | (sized and self.sizes[rows] > 0))
            own, saved = rows.take(kept), saving.take(kept)
            answers = BRANCHES.contributions(saved > 0, np.abs(saved) + 1e-30)
            sizes = self.sizes[own] / terms.least if sized else np.empty(0)
            return self._choose(Task(own, answers, ERRORS, 1.0, current, sizes), terms)

        return self._well_filled(find, rows, terms.least)

    def by_gain(self, rows: np.ndarray, features: np.ndarray) -> np.ndarray:
        """The features, from the one whose best test gains most."""
        task = self._growing(rows)
        alone = [self._choose(task, Terms(feature)) for feature in features[:, None]]
        return features[np.argsort([-own.gain if own else 0 for own in alone], kind="stable")]

    def _growing(self, rows: np.ndarray) -> Task:
        some, examples = at_most(ROWS_TO_GROW, rows), self.examples
        share = len(some) / len(rows)
        return Task(some, examples.contributions(some), examples.target.criterion, share)

    def _choose(self, task: Task, terms: Terms) -> Choice | None:
        split = best_split(
            self.bins, task.rows, task.answers, task.criterion, CUTS, terms.features, task.sizes
        )
        return split and Choice.of(self._question(split), split, task)

    def _well_filled(
        self, find: Callable[[bool], Choice | None], rows: np.ndarray, least: float
    ) -> Choice | None:
        """Heeding sizes is slower, so it is done only where the best split of all is too uneven."""
        for sized in (False, True):
            choice = find(sized)
            if choice is None or not choice.gain:
                return None
            if not least or min(map(self.size, self.divide(rows, choice.question))) >= least:
                return choice
        return None

    def _question(self, split: Split) -> Question:
        j, values, known = split.feature, self.bins.values[split.feature], split.bins != MISSING
        first, second = (split.bins[known & (split.in_first == side)] for side in (1, 0))
        otherwise = int(known[0] or not split.in_first[0])
        if not self.bins.ordered[j]:
            groups = tuple(values[first].tolist()), tuple(values[second].tolist())
            return Question(ValueTest(j, groups), otherwise)
        if not (len(first) and len(second)):
            return Question(ThresholdTest(j, np.inf if len(first) else -np.inf), otherwise)
        middle = (first[-1] + second[0] - 1) // 2
        return Question(ThresholdTest(j, float(values[middle])), otherwise)
