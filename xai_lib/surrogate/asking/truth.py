"""True answers. They play no part in a surrogate, and only say how right it and its model are."""

from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.teacher import Teacher
from xai_lib.phrases import some_of
from xai_lib.tables.feature import plain, spelling

OTHER_CLASSES = "The model says {}, but y holds {}."


def true_answers(y: Any, n_rows: int) -> np.ndarray:
    """One for each row, by position."""
    answers = np.asarray(y, dtype=object)
    if answers.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"y must have one answer for each of {n_rows:,} rows, not {answers.shape}."
        )
    return answers.ravel()


def mistakes(teacher: Teacher, rows: pd.DataFrame, y: np.ndarray | None) -> np.ndarray:
    """Whether a classifier is "right" or "wrong" on each row, or a regressor's absolute error."""
    if y is None or pd.isna(y).any():
        raise ValueError("To find a model's errors, y must hold the true answer for every row.")
    answers = teacher.predict(rows)
    if teacher.gives_numbers(answers):
        return np.abs(answers.astype(float) - as_numbers(y))
    require_common_class(classes_of(teacher, answers), y, OTHER_CLASSES)
    return np.where(same_classes(answers, y), "right", "wrong")


def classes_of(teacher: Teacher, answers: np.ndarray) -> np.ndarray:
    """Those that it says it knows, or else those that it gave."""
    return answers if teacher.classes is None else teacher.classes


def same_classes(first: Any, second: Any) -> np.ndarray:
    """Row by row, where 1, 1.0, "1" and True are one class."""
    return _spelt(first) == _spelt(second)


def require_common_class(classes: Any, others: Any, complaint: str) -> None:
    if not set(_spelt(classes)) & set(_spelt(others)):
        raise ValueError(complaint.format(_listed(classes), _listed(others)))


def as_numbers(y: np.ndarray) -> np.ndarray:
    try:
        return y.astype(float)
    except (TypeError, ValueError):
        raise ValueError("The model gives numbers, so y must hold numbers too.") from None


def _listed(labels: Any) -> str:
    return some_of([repr(plain(label)) for label in pd.unique(np.asarray(labels))])


def _spelt(labels: Any) -> np.ndarray:
    positions, distinct = pd.factorize(np.asarray(labels, dtype=object), use_na_sentinel=False)
    words = [spelling(plain(label)) for label in distinct]
    return np.array([{"True": "1", "False": "0"}.get(word, word) for word in words])[positions]
