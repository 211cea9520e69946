"""What a tree is grown from."""

from dataclasses import dataclass

import numpy as np

from xai_lib.tables.schema import Schema
from xai_lib.trees.node import Node
from xai_lib.trees.targets import Contributions, Target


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

    def leaf(self, rows: np.ndarray) -> Node:
        weights = None if self.weights is None else self.weights.take(rows)
        return Node(self.target, self.target.statistics(self.answers.take(rows, axis=0), weights))

    def contributions(self, rows: np.ndarray) -> Contributions:
        weights = np.ones(len(rows)) if self.weights is None else self.weights.take(rows)
        return self.target.contributions(self.answers.take(rows, axis=0), weights)
