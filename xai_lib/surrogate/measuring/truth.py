"""True answers. They play no part in a surrogate, and only say how right it and its model are."""

from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher, has_fractions
from xai_lib.phrases import some_of
from xai_lib.surrogate.measuring import intervals
from xai_lib.tables.feature import plain, spelling
from xai_lib.trees.tree import Tree

OTHER_CLASSES = "The model says {}, but y holds {}."


def true_answers(y: Any, n_rows: int) -> np.ndarray:
    """One for each row, by position."""
    answers = np.asarray(y, dtype=object)
    if answers.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"y must have one answer for each of {n_rows:,} rows, not {answers.shape}."
        )
    return answers.ravel()


def same_classes(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Row by row, where 1, 1.0, "1" and True are one class."""
    return _spelt(first) == _spelt(second)


def require_common_class(classes: Any, others: Any, complaint: str) -> None:
    if not set(_spelt(classes)) & set(_spelt(others)):
        listed = [
            some_of([repr(plain(v)) for v in pd.unique(np.asarray(own))])
            for own in (classes, others)
        ]
        raise ValueError(complaint.format(*listed))


def as_numbers(y: np.ndarray) -> np.ndarray:
    try:
        return y.astype(float)
    except (TypeError, ValueError):
        raise ValueError("The model gives numbers, so y must hold numbers too.") from None


def against_truth(
    tree: Tree, output: Output, said: dict[str, np.ndarray], y: np.ndarray, weights: np.ndarray
) -> pd.DataFrame:
    """Accuracy, or for numbers and probabilities R², on the rows whose true answer is known."""
    if not (known := ~pd.isna(y)).any():
        return pd.DataFrame()
    y, weights, said = y[known], weights[known], {who: own[known] for who, own in said.items()}
    if output.kind == "label":
        if output.focus is None:
            require_common_class(tree.classes, y, OTHER_CLASSES)
        else:
            y = np.array([output.rest, output.focus], object)[_is(y, output.focus).astype(int)]
        said["the commonest class"] = np.full(len(y), pd.Series(y).value_counts().idxmax(), object)
        scores = [intervals.share(same_classes(own, y), weights) for own in said.values()]
        return pd.DataFrame(scores, list(said), ["accuracy", "low", "high"])
    classes = tree.classes if output.focus is None else [output.focus]
    wanted = as_numbers(y) if output.kind == "value" else np.transpose([_is(y, k) for k in classes])
    truth = wanted.reshape(len(y), -1).astype(float)
    spreads = ((truth - np.average(truth, axis=0, weights=weights)) ** 2).sum(axis=1)
    errors = (((own.reshape(truth.shape) - truth) ** 2).sum(axis=1) for own in said.values())
    scores = [intervals.r_squared(own, spreads, weights) for own in errors]
    return pd.DataFrame(scores, list(said), ["R²", "low", "high"])


def _is(y: np.ndarray, label: Any) -> np.ndarray:
    return _spelt(y) == _spelt([label])[0]


def _spelt(labels: Any) -> np.ndarray:
    positions, distinct = pd.factorize(np.asarray(labels, dtype=object), use_na_sentinel=False)
    words = [spelling(plain(label)) for label in distinct]
    return np.array([{"True": "1", "False": "0"}.get(word, word) for word in words])[positions]


def mistakes(teacher: Teacher, rows: pd.DataFrame, y: np.ndarray | None) -> np.ndarray:
    """Whether a classifier is "right" or "wrong" on each row, or a regressor's absolute error."""
    if y is None or pd.isna(y).any():
        raise ValueError("To find a model's errors, y must hold the true answer for every row.")
    said = teacher.predict(rows)
    if teacher.interface.is_regressor or has_fractions(said):
        return np.abs(said.astype(float) - as_numbers(y))
    require_common_class(said if teacher.classes is None else teacher.classes, y, OTHER_CLASSES)
    return np.where(same_classes(said, y), "right", "wrong")
