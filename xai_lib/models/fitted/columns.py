"""Which library a model comes from, and what it calls its columns. No library is imported."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing


def ancestry(model: Any) -> set[str]:
    """Its classes, each as "library.Class"."""
    return {f"{kind.__module__.partition('.')[0]}.{kind.__name__}" for kind in type(model).__mro__}


def names_in(model: Any) -> list[str] | None:
    """A pipeline or a search passes on only scikit-learn's own attribute, so look inside too."""
    if "lightgbm.Booster" in ancestry(model):
        return real_names(model.feature_name())
    for attribute in ("feature_names_in_", "feature_names_"):  # the second is CatBoost's
        names = getattr(model, attribute, None)
        if names is not None:
            return real_names(names)
    if "xgboost.Booster" in ancestry(model):
        return real_names(model.feature_names)
    if steps := getattr(model, "steps", None):
        return names_in(steps[0][1])
    inner = getattr(model, "best_estimator_", None)
    return None if inner is None else names_in(inner)


def real_names(names: Sequence[Any] | None) -> list[str] | None:
    """For the columns of an array, CatBoost makes up 0, 1, ... and LightGBM Column_0, ..."""
    listed = [] if names is None else [str(name) for name in names]
    made_up = all(name.removeprefix("Column_") == str(j) for j, name in enumerate(listed))
    return None if made_up else listed


def lightgbm_categories(model: Any) -> dict[int, list[Any]]:
    """By position, the columns that LightGBM must be given as categories again, even numbers."""
    booster = getattr(model, "booster_", model)
    values = getattr(booster, "pandas_categorical", None)
    if not values:
        return {}
    params = booster.params  # with the first name after training, and the second after loading
    positions = params.get("categorical_column") or params.get("categorical_feature") or []
    return dict(zip(positions, values, strict=True)) if len(positions) == len(values) else {}


def dropped_columns(model: Any) -> set[str]:
    """Those that a first ColumnTransformer was shown and passes to none of its parts."""
    while hasattr(model, "steps") or hasattr(model, "best_estimator_"):
        model = model.steps[0][1] if hasattr(model, "steps") else model.best_estimator_
    if not (hasattr(model, "transformers_") and hasattr(model, "feature_names_in_")):
        return set()
    names = model.feature_names_in_
    dropped = set(names)
    for _, part, columns in model.transformers_:
        if part != "drop" and np.size(columns):
            dropped -= set(names[positions_chosen(model, columns)])
    return dropped


def positions_chosen(transformer: Any, columns: Any) -> np.ndarray:
    """A ColumnTransformer's part may choose its `columns` by name, position, slice or mask."""
    names = getattr(transformer, "feature_names_in_", None)
    positions = pd.DataFrame([range(transformer.n_features_in_)], columns=names)
    return np.ravel(_safe_indexing(positions, columns, axis=1))
