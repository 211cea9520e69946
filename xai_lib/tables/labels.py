"""Class labels of any type, as positions in a sorted list of classes."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.validation import column_or_1d

from xai_lib.tables.feature import in_order

MAX_CLASSES = 1_000


def encode_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """The sorted classes, and each row's position among them. Whole numbers are classes too."""
    if y is None:
        raise ValueError("A classifier requires y to be passed, but the target y is None.")
    if isinstance(y, list | tuple):
        y = pd.DataFrame(y) if np.ndim(y) == 2 else pd.Series(y)  # keeps 1 beside "a" a number
    if isinstance(y, pd.Series):
        y = y.to_numpy()  # scikit-learn would turn nullable integers and booleans into floats
    y = column_or_1d(y, warn=True)
    n_missing = int(pd.isna(y).sum())
    if n_missing:
        raise ValueError(f"Input y contains NaN: {n_missing} of its {len(y)} labels are missing.")
    positions, distinct = pd.factorize(y)
    if any(isinstance(v, float | np.floating) and not float(v).is_integer() for v in distinct):
        raise ValueError("Unknown label type: continuous. A classifier needs classes as labels.")
    if len(distinct) > MAX_CLASSES:
        raise ValueError(f"There are {len(distinct):,} classes; the limit is {MAX_CLASSES:,}.")
    classes = np.array(in_order(distinct), dtype=y.dtype)
    rank = {label: position for position, label in enumerate(classes)}
    return classes, np.array([rank[label] for label in distinct], dtype=np.intp)[positions]


def require_a_label_per_row(codes: np.ndarray, labels: np.ndarray) -> None:
    if len(codes) != len(labels):
        raise ValueError(f"X has {len(codes):,} rows, but y has {len(labels):,} labels.")
