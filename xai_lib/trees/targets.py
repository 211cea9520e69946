"""What a tree predicts. A target owns a node's statistics, its impurity, its loss and its answer.

Statistics are sums over rows, so a node's are the sum of its children's. A prediction is a vector
that can be averaged, as it is for a row that is shared between branches.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from xai_lib.trees.criteria import GINI
from xai_lib.trees.phrases import rows_in_words, share_in_words


class Contributions(NamedTuple):
    """Of the `width` statistics, row i adds `amounts[i]` to those from `slots[i]` on."""

    slots: np.ndarray
    amounts: np.ndarray
    width: int


@dataclass(frozen=True)
class Classes:
    """An answer is a class's position. The statistics count each class, and the loss is errors."""

    width: int
    kind: ClassVar = "classes"
    criterion: ClassVar = GINI

    def contributions(self, answers: np.ndarray, weights: np.ndarray) -> Contributions:
        return Contributions(answers.astype(np.uint16), weights.reshape(-1, 1), self.width)

    def statistics(self, answers: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        return np.bincount(answers, weights, self.width)

    def can_be(self, stats: np.ndarray) -> bool:
        return bool((stats >= 0).all())

    def n_rows(self, stats: np.ndarray) -> float:
        return float(sum(stats.tolist()))

    def prediction(self, stats: np.ndarray) -> np.ndarray:
        return stats / self.n_rows(stats)

    def answer(self, predictions: np.ndarray) -> np.ndarray:
        """A tie goes to the earlier class."""
        return predictions.argmax(axis=-1)

    def loss(self, stats: np.ndarray, answer: Any) -> float:
        return self.n_rows(stats) - float(stats[answer])

    def row_losses(self, answers: np.ndarray, given: np.ndarray) -> np.ndarray:
        return answers != given

    def decode(self, answers: np.ndarray, classes: np.ndarray) -> Any:
        return classes[answers]

    def in_words(self, answer: Any, classes: np.ndarray) -> str:
        return str(classes[answer])

    def evidence(self, stats: np.ndarray, answer: Any) -> str:
        """What a node's answer rests on."""
        n_rows = self.n_rows(stats)
        return f"{share_in_words(stats[answer] / n_rows)} of {rows_in_words(n_rows)}"


Target = Classes
