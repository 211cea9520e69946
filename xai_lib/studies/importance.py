"""Which features matter to a model, by SHAP, and whether two models agree about that."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from sklearn.tree import DecisionTreeClassifier

BACKGROUND_ROWS = 50


def shap_importance(model: Any, X: pd.DataFrame, seed: int = 0) -> pd.Series:
    """Each feature's mean absolute SHAP value on these rows, over all class probabilities.

    A scikit-learn tree's values are exact, with the rows that it was grown on as the background.
    They cannot fairly be set beside a network's: for that, use `permutation_shap` on both.
    """
    import shap

    if not isinstance(model, DecisionTreeClassifier):
        return permutation_shap(model, X, seed)
    return _mean_sizes(shap.TreeExplainer(model).shap_values(X, check_additivity=False), X)


def permutation_shap(model: Any, X: pd.DataFrame, seed: int = 0) -> pd.Series:
    """The same for any model, from sampled orders of the features, with X as the background."""
    import shap

    explainer = shap.PermutationExplainer(
        lambda rows: model.predict_proba(pd.DataFrame(rows, columns=X.columns)),
        X.to_numpy()[:BACKGROUND_ROWS],
        seed=seed,
    )
    attributions = explainer(X.to_numpy(), max_evals=4 * (2 * X.shape[1] + 1), silent=True)
    return _mean_sizes(attributions.values, X)


def top_k_similarity(first: pd.Series, second: pd.Series, k: int = 10) -> float:
    """The share of features that two top-k lists have in common.

    A small tree leaves most features tied at zero. Column order must not decide which of them make
    the list, so this is the average over all ways to break the ties.
    """
    k = min(k, len(first))
    return float((_chance_of_listing(first, k) * _chance_of_listing(second, k)).sum() / k)


def chance_similarity(n_features: int, k: int = 10) -> float:
    """What two lists drawn at random share, on average."""
    return min(1.0, k / n_features)


def rank_correlation(first: pd.Series, second: pd.Series) -> float:
    """Spearman's correlation over all features; 0 if one model ranks them all alike."""
    if first.nunique() == 1 or second.nunique() == 1:
        return 0.0
    return float(spearmanr(first, second[first.index]).statistic)


def _mean_sizes(values: np.ndarray, X: pd.DataFrame) -> pd.Series:
    return pd.Series(np.abs(values).reshape(*X.shape, -1).mean(axis=(0, 2)), index=X.columns)


def _chance_of_listing(importance: pd.Series, k: int) -> pd.Series:
    """Tied features share the places that are left for them in the top k."""
    best_rank = importance.rank(ascending=False, method="min")
    worst_rank = importance.rank(ascending=False, method="max")
    places_left = k - best_rank + 1
    n_tied = worst_rank - best_rank + 1
    return (places_left / n_tied).clip(0, 1)
