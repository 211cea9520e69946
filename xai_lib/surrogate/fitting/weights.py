"""How much each row and each class counts."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.outputs import class_named
from xai_lib.tables.feature import spelling
from xai_lib.trees.search import Search

ClassWeight = Mapping[Any, float] | str | None
LEAST_F1 = 0.2  # keeps the weight of a focus class below 10


def row_weights(sample_weight: Any, n_rows: int) -> np.ndarray:
    if sample_weight is None:
        return np.ones(n_rows)
    try:
        weights = pd.Series(np.asarray(sample_weight)).to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError):
        raise ValueError("sample_weight must hold one number for each row.") from None
    if len(weights) != n_rows:
        raise ValueError(f"The table has {n_rows:,} rows, but sample_weight has {len(weights):,}.")
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
        raise ValueError("sample_weight must be 0 or more in every row, and not 0 in all.")
    return weights / weights.max()


def require_class_weight(given: ClassWeight) -> None:
    weights = given.values() if isinstance(given, Mapping) else ()
    if not (given is None or given == "balanced" or isinstance(given, Mapping)):
        raise ValueError(f'class_weight must be "balanced" or a dict of weights, not {given!r}.')
    if not all(isinstance(weight, Real) and 0 < float(weight) < np.inf for weight in weights):
        raise ValueError(f"Each weight in class_weight must be a number above 0: {given!r}.")


def weights_of_classes(
    given: ClassWeight, classes: np.ndarray, counts: np.ndarray, known: np.ndarray | None
) -> np.ndarray:
    """As in scikit-learn, a class that is not named weighs 1. `known` classes may be absent."""
    if not isinstance(given, Mapping):
        return counts.sum() / (len(counts) * counts)
    possible = [*classes, *([] if known is None else known)]
    named = {spelling(class_named(n, possible, "class_weight")): w for n, w in given.items()}
    return np.array([named.get(spelling(label), 1.0) for label in classes], dtype=float)


def weights_for_f1(search: Search, focus: int) -> np.ndarray:
    """A leaf raises F1 if over F1 / 2 of its rows are in the class (Lipton et al. 2014).

    So that class should weigh (2 - F1) / F1 times the rest. A quick tree tells us about what F1.
    """
    quick = search.on_a_part().start()
    shares = np.array([leaf.stats for leaf in quick.leaves()])
    found, wrong = (
        shares[np.argsort(-shares[:, focus] / shares.sum(axis=1))]
        .cumsum(axis=0)
        .T[[focus, 1 - focus]]
    )
    f1 = max(LEAST_F1, np.max(2 * found / (found + wrong + quick.stats[focus]).clip(1e-12)))
    return np.where(np.arange(2) == focus, (2 - f1) / f1, 1.0)
