"""A rival at its best: it tries its settings in turn, on a clock, and keeps the best fit."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from xai_lib.studies.trials import one_hot
from xai_lib.trees.quantities import columns_of
from xai_lib.trees.tree import Tree

SECONDS = 30  # for each cell, tuning and the teacher's answers included
MAX_QUERIES = 400_000
PAST_BUDGET = "past its rule budget"


@dataclass(eq=False)
class Entry:
    """All that a rival is given. `said` holds the teacher's answers on X."""

    teacher: Any
    X: pd.DataFrame
    max_leaves: int
    seed: int
    max_queries: int = MAX_QUERIES
    seconds: float = SECONDS
    started: float = field(default_factory=time.process_time)

    def __post_init__(self) -> None:
        self.said = self.teacher.predict(self.X)

    @property
    def seconds_left(self) -> float:
        return self.seconds - (time.process_time() - self.started)


Tries = Iterator[tuple[str, Any]]  # a setting in words, and its student or None if there is none
Rival = Callable[[Entry], Tries]


class Tuned(NamedTuple):
    student: Any
    setting: str
    tried: int
    out_of_time: bool
    past_budget: bool  # at any setting


def tuned(rival: Rival, entry: Entry) -> Tuned:
    """The best on the training rows, which so small a model can hardly overfit.

    No setting is begun once the time is up. The student is None if no setting gave one.
    """
    fits: list[tuple[float, Any, str]] = []
    for setting, student in rival(entry):
        fit = -1 if student is None else np.mean(student.predict(entry.X) == entry.said)
        fits.append((fit, student, setting))
        if entry.seconds_left <= 0 and max(own[0] for own in fits) >= 0:
            break
    _, student, setting = max(fits, key=lambda own: own[0])
    return Tuned(student, setting, len(fits), entry.seconds_left <= 0, fits[-1][2] == PAST_BUDGET)


class Numbered:
    """An entry's rows as one-hot numbers, and its classes as 0, 1, ..., for tools that need so."""

    def __init__(self, entry: Entry) -> None:
        self.encoder = one_hot().fit(entry.X)
        self.classes, self.y = np.unique(entry.said, return_inverse=True)
        self.X = self.encode(entry.X)

    def encode(self, X: pd.DataFrame) -> np.ndarray:
        return np.ascontiguousarray(self.encoder.transform(X), dtype=float)

    def student(self, tool: Any, n_leaves: int, prepare: Any = np.asarray) -> "Foreign":
        """`prepare` turns one-hot rows into what the fitted `tool` takes."""

        def predict(X: pd.DataFrame) -> np.ndarray:
            return self.classes[np.asarray(tool.predict(prepare(self.encode(X))), dtype=int)]

        return Foreign(predict, int(n_leaves), int(n_leaves) - 1)


class Foreign(NamedTuple):
    predict: Callable[[pd.DataFrame], np.ndarray]
    n_leaves: int
    n_conditions: int


def size_of(student: Any) -> dict[str, int]:
    """A rule counts as a leaf. A test has a condition for each column that it names."""
    if isinstance(student, Tree):
        tests = [node.test for node, _ in student.walk() if node.test]
        n_conditions = sum(len(columns_of(test.feature)) for test in tests)
        return {"leaves": student.n_leaves, "conditions": n_conditions, "depth": student.depth}
    if isinstance(student, Pipeline):
        n_leaves = int(student[-1].get_n_leaves())
        return {"leaves": n_leaves, "conditions": n_leaves - 1, "depth": student[-1].get_depth()}
    n_leaves = student.n_leaves if isinstance(student, Foreign) else student.n_rules
    return {"leaves": n_leaves, "conditions": student.n_conditions}
