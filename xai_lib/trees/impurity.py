"""How mixed a set of labels is, and how much a question unmixes it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


def class_shares(labels: Any) -> np.ndarray:
    classes = _numbered(labels)
    if (classes < 0).any():
        raise ValueError("Some labels are missing.")
    return np.bincount(classes) / len(classes)


def entropy(labels: Any) -> float:
    """The average surprise of a label, in bits (Shannon 1948).

    :param labels: A class for each row.
    :returns: A number from 0 up.
    """
    shares = class_shares(labels)
    return float(np.sum(shares * np.log2(1 / shares)))


def gini(labels: Any) -> float:
    """The chance that two labels, drawn with replacement, differ.

    :param labels: A class for each row.
    :returns: A number from 0 to 1.
    """
    shares = class_shares(labels)
    return float(np.sum(shares * (1 - shares)))


def information_gain(
    answers: Any, labels: Any, impurity: Callable[[Any], float] = entropy
) -> float:
    """The impurity that disappears when rows are grouped by their answer to one question.

    A row whose answer is missing learns nothing, so it adds no gain (Quinlan 1993).

    :param answers: Each row's answer to the question.
    :param labels: Each row's class.
    :param impurity: `entropy` or `gini`.
    :returns: The gain, in the impurity's units.
    """
    answers = _numbered(answers)
    labels = _numbered(labels)
    if len(answers) != len(labels) or not len(labels):
        raise ValueError(f"There are {len(answers)} answers and {len(labels)} labels.")
    if (labels < 0).any():
        raise ValueError("Some labels are missing.")
    group_ends = np.bincount(answers + 1).cumsum()
    _unanswered, *groups = np.split(labels[answers.argsort()], group_ends[:-1])
    answered = labels[answers >= 0]
    before = len(answered) * impurity(answered)
    after = sum(len(group) * impurity(group) for group in groups)
    return max(0.0, (before - after) / len(labels))  # rounding can leave a zero just negative


def _numbered(values: Any) -> np.ndarray:
    """A number for each distinct value, from 0; a missing value gets -1."""
    return pd.factorize(values if isinstance(values, np.ndarray) else pd.Series(values))[0]
