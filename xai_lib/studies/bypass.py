"""Substitutes for the 112 bypass patients of the 1992 paper, who were never published."""

from functools import cache

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer

from xai_lib.arguments import require_choice
from xai_lib.files.datasets import load_dataset

N_PATIENTS = 112
SUBSTITUTES = {
    "cleveland": "112-row draws from the Cleveland heart data",
    "lymphography": "112-row draws from the lymphography data",
    "synthetic": "a synthetic table of the paper's shape",
    "wisconsin": "112-row draws from the Wisconsin breast cancer data",
}
# Every table of patients that is at hand. Chapter 6 picks the one on which the network learns best.
CANDIDATES = ("cleveland", "lymphography", "ljubljana", "wisconsin")
# Which classes stand in for the paper's 1, 2 and 3. The commonest is always the third.
PAPER_CLASSES = {
    "cleveland": (["severe"], ["mild"], ["healthy"]),
    "lymphography": (["malign lymph"], ["fibrosis", "normal"], ["metastases"]),
    "synthetic": (["deteriorated"], ["unchanged"], ["improved"]),
    "wisconsin": (["malignant"], [], ["benign"]),
}
PLANTED_FEATURES = ("number 1", "flag 1", "number 2")
NOISE = 0.05


def draw_patients(name: str, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """112 rows, in random order."""
    require_choice("The data set", name, tuple(dict.fromkeys([*SUBSTITUTES, *CANDIDATES])))
    if name == "synthetic":
        return synthetic_patients(N_PATIENTS, rng)
    X, y = _all_patients(name)
    rows = rng.choice(len(X), N_PATIENTS, replace=False)
    return X.iloc[rows].reset_index(drop=True), y.iloc[rows].reset_index(drop=True)


@cache
def _all_patients(name: str) -> tuple[pd.DataFrame, pd.Series]:
    if name == "wisconsin":
        X, y = load_breast_cancer(return_X_y=True, as_frame=True)
        return X, y.map({0: "malignant", 1: "benign"})
    X, y = load_dataset("breast_cancer" if name == "ljubljana" else name)
    if name == "cleveland":
        y = y.map({0: "healthy", 1: "mild", 2: "mild", 3: "severe", 4: "severe"})
    return X, y


def planted_rule(X: pd.DataFrame) -> pd.Series:
    """About 16% deteriorate, 4% are unchanged and 80% improve: the skew of Table 1's neurons."""
    at_risk = (X["number 1"] > 60) & X["flag 1"]
    outcome = np.where(X["number 2"] > 80, "unchanged", "deteriorated")
    return pd.Series(np.where(at_risk, outcome, "improved"), X.index, name="condition")


def synthetic_patients(n_rows: int, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """14 numbers and 16 flags, all independent. A few labels are swapped for another row's."""
    numbers = {f"number {j}": rng.uniform(0, 100, n_rows).round(1) for j in range(1, 15)}
    flags = {f"flag {j}": rng.random(n_rows) < 0.5 for j in range(1, 17)}
    X = pd.DataFrame(numbers | flags)
    y = planted_rule(X)
    swapped = rng.random(n_rows) < NOISE
    return X, y.mask(swapped, rng.permutation(y.to_numpy()))
