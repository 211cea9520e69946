"""Examples in a few bins, as the search needs them: it tries thousands of tests, and quickly."""

import numpy as np

from xai_lib.trees.bins import MISSING, Bins, by_quantiles
from xai_lib.trees.criteria import ERRORS
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.splits import CUTS, TIE, Split, best_split
from xai_lib.trees.targets import Classes
from xai_lib.trees.tests import Question, ThresholdTest, ValueTest

BRANCHES = Classes(2)


class BinnedExamples:
    def __init__(self, examples: Examples) -> None:
        self.examples, self.bins = examples, Bins(examples.codes, examples.schema, by_quantiles)
        # Row b holds a value of each column's bin b, so a test of these rows is a test of bins.
        self._one_of_each = np.full((self.bins.sizes.max(), len(self.bins.sizes)), np.nan)
        for j, values in enumerate(self.bins.values):
            self._one_of_each[: len(values), j] = values
        self._sides: dict[Question, np.ndarray] = {}

    def divide(self, rows: np.ndarray, question: Question) -> tuple[np.ndarray, ...]:
        if (sides := self._sides.get(question)) is None:
            sides = self._sides[question] = question.sides(self._one_of_each).astype(np.uint8)
        return self.bins.halves(rows, question.test.feature, sides)

    def losses(self, node: Node, rows: np.ndarray) -> np.ndarray:
        """What each row would lose in this subtree."""
        examples, waiting = self.examples, [(node, rows)]
        given = np.empty_like(examples.answers)
        while waiting:
            node, own = waiting.pop()
            if node.children:
                waiting += zip(node.children, self.divide(own, node.question), strict=True)
            else:
                given[own] = node.answer
        losses = examples.target.row_losses(examples.answers[rows], given[rows])
        return losses * (1.0 if examples.weights is None else examples.weights[rows])

    def purest(self, rows: np.ndarray, features: np.ndarray) -> Question | None:
        """The question that leaves the least impurity, if any lowers it."""
        contributions, criterion = self.examples.contributions(rows), self.examples.target.criterion
        split = best_split(self.bins, rows, contributions, criterion, CUTS, features)
        return self._question(split) if split and split.gain > TIE else None

    def best_routing(
        self, rows: np.ndarray, saving: np.ndarray, features: np.ndarray
    ) -> tuple[Question, bool] | None:
        """The question that saves most, if each row saves this much in the second of two subtrees.

        With it comes whether the subtrees must change places.
        """
        rows, saving = rows[saving != 0], saving[saving != 0]
        contributions = BRANCHES.contributions(saving > 0, np.abs(saving))
        split = best_split(self.bins, rows, contributions, ERRORS, CUTS, features)
        if split is None or split.gain <= TIE:
            return None
        return self._question(split), bool(split.first.argmax())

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
