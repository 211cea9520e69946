"""What a tree is grown from."""

from dataclasses import dataclass

import numpy as np

from xai_lib.tables.schema import Schema
from xai_lib.trees.node import Node
from xai_lib.trees.targets import Contributions, Target
from xai_lib.trees.tests import Question


@dataclass(frozen=True, eq=False)
class Examples:
    """Encoded rows, and the answer that each should get. Without `weights`, each counts once."""

    schema: Schema
    codes: np.ndarray
    target: Target
    answers: np.ndarray
    weights: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.answers)

    @property
    def all_rows(self) -> np.ndarray:
        """Their positions, in the type that the split finder is compiled for."""
        return np.arange(len(self), dtype=np.uint32)

    def halves(self, rows: np.ndarray, question: Question) -> tuple[np.ndarray, np.ndarray]:
        """The rows of branch 0 and of branch 1."""
        sides = question.sides(self.codes, rows)
        return rows[sides == 0], rows[sides == 1]

    def leaf(self, rows: np.ndarray) -> Node:
        weights = None if self.weights is None else self.weights.take(rows)
        return Node(self.target, self.target.statistics(self.answers.take(rows, axis=0), weights))

    def contributions(self, rows: np.ndarray) -> Contributions:
        weights = np.ones(len(rows)) if self.weights is None else self.weights.take(rows)
        return self.target.contributions(self.answers.take(rows, axis=0), weights)
