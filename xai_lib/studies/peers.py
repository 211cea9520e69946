"""Other tools for small trees. Only the bench and the benchmarks need them."""

import random
import warnings
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import LabelEncoder

from xai_lib.studies.contest import one_hot

PACKAGES = {"trustee": "trustee", "contree": "pycontree", "licketysplit": "licketysplit"}
CONTREE_SECONDS = 60
LICKETY_DEPTHS, BISECTIONS = (4, 5, 6, 7), 7


class OnNumbers:
    """A tree that was fitted to one-hot rows and numbered classes, as a model of the table."""

    def __init__(self, X: pd.DataFrame, answers: Any) -> None:
        self.encoder, self.labeller = one_hot().fit(X), LabelEncoder().fit(answers)
        self.X = np.ascontiguousarray(self.encoder.transform(X), dtype=float)
        self.y = self.labeller.transform(answers)
        self.tree: Any = None
        self.n_leaves = 0

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        numbers = self.tree.predict(np.asarray(self.encoder.transform(X), dtype=float))
        return self.labeller.inverse_transform(np.asarray(numbers, dtype=int))


def trustee(teacher: Any, X: pd.DataFrame, max_leaves: int, seed: int) -> OnNumbers:
    """Trustee's defaults. It asks about rows of X again and again; we look those answers up."""
    student = OnNumbers(X, teacher.predict(X))
    known = {row.tobytes(): label for row, label in zip(student.X, student.y, strict=True)}

    class Expert:
        def predict(self, rows: pd.DataFrame) -> np.ndarray:
            return np.array([known[row.tobytes()] for row in rows.to_numpy()])

    np.random.seed(seed)  # noqa: NPY002  (Trustee draws from the global generators)
    random.seed(seed)
    tool = _peer("trustee").ClassificationTrustee(Expert())
    n_samples = min(2000, int(0.7 * len(X)) - 1)  # its default, where there are that many
    tool.fit(student.X, student.y, max_leaf_nodes=max_leaves, num_samples=n_samples)
    student.tree = tool.explain()[0]
    student.n_leaves = int(student.tree.get_n_leaves())
    return student


def contree(teacher: Any, X: pd.DataFrame, max_leaves: int, seed: int) -> OnNumbers:
    """ConTree limits depth, so it gets the depth at which a full tree has `max_leaves`."""
    student = OnNumbers(X, teacher.predict(X))
    tool = _peer("contree").ConTree(int(np.log2(max_leaves)), time_limit=CONTREE_SECONDS)
    with warnings.catch_warnings(action="ignore"):  # that its time ran out
        student.tree = tool.fit(student.X, student.y)
    student.n_leaves = int(student.tree.get_num_leaf_nodes())
    return student


def licketysplit(teacher: Any, X: pd.DataFrame, max_leaves: int, seed: int) -> OnNumbers:
    """It prices leaves, so bisect the price to the budget at each depth, and keep the best fit."""
    student, tool = OnNumbers(X, teacher.predict(X)), _peer("licketysplit")
    guesser = tool.ThresholdGuessBinarizer(
        n_estimators=40, max_depth=3, random_state=seed, column_elimination=False
    )
    answers, fitting = guesser.fit_transform(student.X, student.y), []
    for depth in LICKETY_DEPTHS:
        cheap, dear = 1e-5, 0.05
        for _ in range(BISECTIONS):
            price = np.sqrt(cheap * dear)
            tree = tool.LicketySPLITClassifier(lambda_leaf=price, depth_budget=depth)
            n_leaves = len(tree.fit(answers, student.y).leaf_actions())
            cheap, dear = (price, dear) if n_leaves > max_leaves else (cheap, price)
            if n_leaves <= max_leaves:
                fitting.append((tree.score(answers, student.y), n_leaves, tree))
            if n_leaves == max_leaves:
                break
    _, student.n_leaves, best = max(fitting, key=lambda own: own[0])
    student.tree = SimpleNamespace(predict=lambda rows: best.predict(guesser.transform(rows)))
    return student


def _peer(name: str) -> Any:
    try:
        return import_module(PACKAGES[name])
    except ModuleNotFoundError:
        raise ImportError(f"This method needs: pip install {PACKAGES[name]}") from None
