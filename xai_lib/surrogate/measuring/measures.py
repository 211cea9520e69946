"""How well a tree stands in for its teacher. Accuracy looks at true labels; fidelity does not."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import ks_2samp
from sklearn.metrics import f1_score, r2_score

from xai_lib.models.teacher import Teacher


def agreement(first: Any, second: Any, weights: np.ndarray | None = None) -> float:
    """The share of rows on which two lists of classes are equal."""
    return float(np.average(np.asarray(first) == np.asarray(second), weights=weights))


def accuracy(model: Any, X: Any, y: Any) -> float:
    """The share of rows on which the model gives the true label."""
    return agreement(y, Teacher(model).predict(X))


def macro_f1(model: Any, X: Any, y: Any) -> float:
    """The F1 score of each true class, averaged with equal weights."""
    answers = Teacher(model).predict(X)
    return float(f1_score(y, answers, labels=np.unique(y), average="macro", zero_division=0))


def fidelity(student: Any, teacher: Any, X: Any) -> float:
    """The share of rows on which two models agree. On real test rows, the 2024 paper's KTP."""
    return accuracy(student, X, Teacher(teacher).predict(X))


def probability_r2(student: Any, teacher: Any, X: Any) -> float:
    """R² of the student's class probabilities as a forecast of the teacher's: the classes' mean.

    It is 1 for a perfect copy, 0 for the teacher's average, and negative for anything worse.
    """
    ours = pd.DataFrame(student.predict_proba(X), columns=student.classes_)
    ours = ours.reindex(columns=teacher.classes_, fill_value=0.0)  # a class may have had no rows
    return float(r2_score(teacher.predict_proba(X), ours))


def distribution_distances(real: pd.DataFrame, synthetic: pd.DataFrame) -> pd.Series:
    """The Kolmogorov–Smirnov distance of each column: 0 if alike, 1 if they do not overlap."""
    distances = {
        name: ks_2samp(real[name], synthetic[name], method="asymp").statistic for name in real
    }
    return pd.Series(distances, dtype=float)
