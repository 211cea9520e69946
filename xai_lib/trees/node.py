"""A node of a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from xai_lib.trees.conditions import Condition
from xai_lib.trees.targets import Target
from xai_lib.trees.tests import Question, Test


@dataclass(slots=True, eq=False)
class Node:
    """A leaf, or a test with one child for each branch.

    `stats` sums up the training rows, as the `target` defines. `otherwise` says what happens to a
    row whose value is missing or has no branch: it takes the branch of that number, or it stops
    and gets this node's answer, or it is shared among the branches as the training rows were.
    `override` is a prediction that does not follow from `stats`; a NULL leaf has nothing else.
    """

    target: Target
    stats: np.ndarray
    test: Test | None = None
    children: Sequence["Node"] = ()
    otherwise: int | Literal["stop", "share"] = "stop"
    override: np.ndarray | None = None

    def walk(self) -> Iterator[tuple["Node", int]]:
        """Each node from here down, with its depth, parents before their children."""
        waiting = [(self, 0)]
        while waiting:
            node, depth = waiting.pop()
            yield node, depth
            if node.children:
                waiting += [(child, depth + 1) for child in reversed(node.children)]

    def leaves(self) -> list["Node"]:
        return [node for node, _ in self.walk() if not node.children]

    @property
    def depth(self) -> int:
        """The most questions that a row is asked from here on."""
        return max(depth for _, depth in self.walk())

    def as_leaf(self) -> "Node":
        return Node(self.target, self.stats, override=self.override)

    def with_children(self, children: Sequence["Node"]) -> "Node":
        return Node(self.target, self.stats, self.test, children, self.otherwise, self.override)

    def with_question(self, question: Question, children: Sequence["Node"]) -> "Node":
        test, otherwise = question
        return Node(self.target, self.stats, test, children, otherwise, self.override)

    def conditions(self) -> list[Condition]:
        """What a row must satisfy to take each branch."""
        conditions = self.test.conditions() if self.test else []
        return [
            replace(condition, missing=True) if branch == self.otherwise else condition
            for branch, condition in enumerate(conditions)
        ]

    @property
    def question(self) -> Question:
        assert self.test is not None and isinstance(self.otherwise, int)
        return Question(self.test, self.otherwise)

    @property
    def n_rows(self) -> float:
        return self.target.n_rows(self.stats)

    @property
    def is_null(self) -> bool:
        return not self.n_rows

    @property
    def prediction(self) -> np.ndarray:
        return self.target.prediction(self.stats) if self.override is None else self.override

    @property
    def answer(self) -> Any:
        return self.target.answer(self.prediction)

    @property
    def loss(self) -> float:
        """On its training rows, if it were a leaf."""
        return 0.0 if self.is_null else self.target.loss(self.stats, self.answer)

    @property
    def counts(self) -> np.ndarray:
        """In a tree of classes, the statistics are the training rows of each class."""
        return self.stats
