"""The answer that a change to each of some rows should bring about."""

from collections.abc import Callable
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from xai_lib.models.outputs import Output, class_named
from xai_lib.models.teacher import Teacher
from xai_lib.surrogate.why.advice import distances
from xai_lib.trees.tree import Tree


class Goal:
    """Any other answer; or `to`, a class, or a number to reach. `said` is the present one."""

    Question: TypeAlias = Callable[[np.ndarray, pd.DataFrame], np.ndarray]

    def __init__(
        self,
        tree: Tree,
        teacher: Teacher,
        output: Output,
        table: pd.DataFrame,
        to: Any,
        tolerance: float,
    ) -> None:
        self.tree, self.teacher, self.output, self.tolerance = tree, teacher, output, tolerance
        self.said, self.to = output.ask(teacher, table), to
        self.has_scores = (
            teacher.has_probabilities or output.kind != "label" or output._reads_scores
        )
        known = [] if teacher.classes is None or output.rest is not None else list(teacher.classes)
        if to is not None and len(tree.classes):
            self.to = class_named(to, list(dict.fromkeys([*tree.classes, *known])), "to")
        elif to is not None and not (isinstance(to, Real) and np.isfinite(float(to))):
            raise ValueError(f"The tree copies {output}, so to must be a number, not {to!r}.")
        self.is_met = self.suits(np.arange(len(table)), self.said)

    def suits(self, rows: Any, answers: np.ndarray) -> np.ndarray:
        """Whether each answer is what is wanted for its row."""
        if not len(answers):
            return np.zeros(0, bool)
        if self.to is None:
            return distances(self.tree, answers, self.said[rows]) > self.tolerance
        if answers.ndim == 2:
            return self.tree.classes[answers.argmax(axis=1)] == self.to
        if len(self.tree.classes):
            return answers == self.to
        return (answers - self.to) * np.sign(self.to - self.said[rows]) >= 0

    def is_reached(self, rows: np.ndarray, changed: pd.DataFrame) -> np.ndarray:
        return self.suits(rows, self.output.ask(self.teacher, changed))

    def progress(self, rows: np.ndarray, changed: pd.DataFrame) -> np.ndarray:
        """More is nearer to the goal."""
        said, scores = self.said[rows], self.teacher.scores(changed)
        classes = pd.Index([] if scores.ndim == 1 else np.asarray(self.teacher.classes))
        if self.output.focus is not None and scores.ndim == 2:
            scores = scores[:, classes.get_loc(self.output.focus)]
        if scores.ndim == 2 and self.to is not None:
            return scores[:, classes.get_loc(self.to)]
        if self.output.kind != "label":
            if self.to is None:
                return distances(self.tree, scores, said)
            return scores * np.sign(self.to - said)
        if scores.ndim == 1:
            return np.where(said == self.output.focus, -scores, scores)
        return -scores[np.arange(len(rows)), classes.get_indexer(said)]
