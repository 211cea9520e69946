"""A black box of two features, whose whole mind can be drawn."""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

BOUNDS = {"across": (0.0, 10.0), "up": (0.0, 10.0)}
CLASSES = ("blue", "orange")


def toy_rows(n_rows: int, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """Like many measurements, these crowd near zero and rise together. A wave parts the classes."""
    across = rng.lognormal(0.4, 0.6, n_rows)
    up = across * rng.lognormal(0, 0.25, n_rows)
    rows = np.column_stack([across, up]).clip(max=10)
    above = np.log(rows[:, 1] / rows[:, 0]) > 0.3 * np.sin(2 * rows[:, 0])
    labels = np.take(CLASSES, above.astype(int))
    return pd.DataFrame(rows, columns=list(BOUNDS)), pd.Series(labels)


def toy_teacher(rng: np.random.Generator) -> Pipeline:
    return make_pipeline(StandardScaler(), SVC(C=30, gamma=0.7)).fit(*toy_rows(300, rng))
