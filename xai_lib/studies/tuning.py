"""A rival at its best: it tries its settings in turn, on a clock, and keeps the best fit."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from xai_lib.studies.trials import one_hot
from xai_lib.surrogate.measuring.measures import agreement
from xai_lib.trees.quantities import columns_of
from xai_lib.trees.tree import Tree

SECONDS = 30  # for each cell, tuning and the teacher's answers included
MAX_QUERIES = 400_000
PAST_BUDGET = "past its rule budget"


@dataclass(eq=False)
class Entry:
    """All that a rival is given. `answers` are the teacher's, on X."""

    teacher: Any
    X: pd.DataFrame
    max_leaves: int
    seed: int
    max_queries: int = MAX_QUERIES
    seconds: float = SECONDS
    started: float = field(default_factory=time.process_time)

    def __post_init__(self) -> None:
        self.answers = self.teacher.predict(self.X)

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


class Attempt(NamedTuple):
    setting: str
    student: Any
    fit: float  # its fidelity on the training rows, or -1 with no student


def tuned(rival: Rival, entry: Entry) -> Tuned:
    """The best on the training rows, which so small a model can hardly overfit.

    No setting is begun once the time is up. The student is None if no setting gave one.
    """
    attempts = []
    for setting, student in rival(entry):
        fit = -1 if student is None else agreement(student.predict(entry.X), entry.answers)
        attempts.append(Attempt(setting, student, fit))
        has_student = any(attempt.student is not None for attempt in attempts)
        if has_student and entry.seconds_left <= 0:
            break
    best = max(attempts, key=lambda attempt: attempt.fit)
    return Tuned(
        student=best.student,
        setting=best.setting,
        tried=len(attempts),
        out_of_time=entry.seconds_left <= 0,
        past_budget=attempts[-1].setting == PAST_BUDGET,
    )


class Numbered:
    """An entry's rows as one-hot numbers, and its classes as 0, 1, ..., for tools that need so."""

    def __init__(self, entry: Entry) -> None:
        self.encoder = one_hot().fit(entry.X)
        self.classes, self.y = np.unique(entry.answers, return_inverse=True)
        self.X = self.encode(entry.X)

    def encode(self, X: pd.DataFrame) -> np.ndarray:
        return np.ascontiguousarray(self.encoder.transform(X), dtype=float)

    def student(self, tool: Any, n_leaves: int, prepare: Any = np.asarray) -> "PeerModel":
        """`prepare` turns one-hot rows into what the fitted `tool` takes."""

        def predict(X: pd.DataFrame) -> np.ndarray:
            positions = tool.predict(prepare(self.encode(X)))
            return self.classes[np.asarray(positions, dtype=int)]

        return PeerModel(predict, int(n_leaves), int(n_leaves) - 1)


class PeerModel(NamedTuple):
    """What another package fitted, taking the table's rows and giving the teacher's classes."""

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
    n_leaves = student.n_leaves if isinstance(student, PeerModel) else student.n_rules
    return {"leaves": n_leaves, "conditions": student.n_conditions}
