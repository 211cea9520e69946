"""What the last step of a model records: a network's statistics, or an ensemble's trees."""

from itertools import compress
from typing import Any

import numpy as np

from xai_lib.models.fitted.columns import ancestry, lightgbm_categories
from xai_lib.models.fitted.ensembles import VAST, counted_trees
from xai_lib.models.fitted.pipelines import Trail, Views
from xai_lib.models.fitted.reconstruction import CountedTree

# As PyTorch's batch norm, Keras's, and Keras's Normalization name them.
MOMENTS = ("running_mean", "running_var"), ("moving_mean", "moving_variance"), ("mean", "variance")
UNCHANGING = ("Dropout", "Flatten", "Identity", "InputLayer")  # layers, when a table is predicted


def width_of(model: Any) -> int | None:
    """How many columns it takes, if it says."""
    kinds = ancestry(model)
    if "xgboost.Booster" in kinds:
        return int(model.num_features())
    if "lightgbm.Booster" in kinds:
        return int(model.num_feature())
    if moments := _input_moments(model):
        return len(moments[0])
    if "catboost.CatBoost" in kinds:
        return len(model.feature_names_)
    return getattr(model, "n_features_in_", None)


def read_estimator(model: Any, views: Views, trail: Trail) -> tuple[list[CountedTree], Views]:
    """Add to the trail's facts. Return its trees, if it has any, and the columns that they see."""
    kinds = ancestry(model)
    where = type(model).__name__
    views = list(views)
    if not any(views):
        return [], views
    moments = _input_moments(model)
    if moments and len(moments[0]) == len(views):
        trail.note_moments(views, *moments)
    if kinds & {"lightgbm.Booster", "lightgbm.LGBMModel"}:
        for j, values in lightgbm_categories(model).items():
            views[j] = trail.note_categories(views[j], values, where)
    if "sklearn.BaseHistGradientBoosting" in kinds:
        views = _categories_first(model, views, trail)
    trees = counted_trees(model)
    unread: Any = range(len(views)) if trees is None else ()
    if "catboost.CatBoost" in kinds:
        all_borders = model.get_borders()
        for j, borders in all_borders.items():
            _note_borders(trail, views[j : j + 1], np.array(borders), where)
        unread = set(unread).difference(all_borders)
    if kinds & {"xgboost.Booster", "xgboost.XGBModel"} and trees:
        booster = model.get_booster() if hasattr(model, "fit") else model
        unread = [j for j, kind in enumerate(booster.feature_types or ()) if kind == "c"]
    unread_views = [views[j] for j in unread]
    trail.lost |= {view.column for view in unread_views if view}
    return trees or [], views


def _categories_first(model: Any, views: Views, trail: Trail) -> Views:
    """scikit-learn's histogram booster encodes its columns of categories, and puts them first."""
    if model.is_categorical_ is None:
        return views
    categories = list(compress(views, model.is_categorical_))
    preprocessor = model._preprocessor  # noqa: SLF001  (no public member has the categories)
    coded = trail.follow(preprocessor.named_transformers_["encoder"], categories)
    return (coded or [None] * len(categories)) + list(compress(views, ~model.is_categorical_))


def _note_borders(trail: Trail, view: Views, borders: np.ndarray, where: str) -> None:
    """CatBoost keeps those of its quantiles that a tree uses, so take them as evenly spaced."""
    borders = borders[np.abs(borders) < VAST]
    if len(borders):
        margin = (np.ptp(borders) or abs(borders[0]) or 1) / (len(borders) + 1)
        values = [borders[0] - margin, *borders, borders[-1] + margin]
        trail.note_quantiles(view, np.linspace(0, 1, len(values)), [values], "thresholds", where)


def _input_moments(model: Any) -> tuple[np.ndarray, np.ndarray, str] | None:
    """The means and variances in a first layer that normalises, and the name of that layer."""
    first = _first_layer(model)
    if first is None:
        return None
    if nested := _input_moments(first):
        return nested
    if getattr(first, "invert", False):
        return None
    for names in MOMENTS:
        tensors = [getattr(first, name, None) for name in names]
        if all(tensor is not None for tensor in tensors):
            mean, variance = map(_as_array, tensors)
            untrained = not mean.any() and (variance == 1).all()
            return None if untrained else (mean, variance, type(first).__name__)
    return None


def _first_layer(model: Any) -> Any:
    """The first that changes its input. Only a Sequential is known to run its layers in order."""
    kinds = ancestry(model)
    if "torch.Sequential" in kinds:
        layers = list(model)
    elif "keras.Sequential" in kinds:
        layers = model.layers
    elif "keras.Functional" in kinds:
        source = model.inputs[0]
        fed = [layer for layer in model.layers[1:] if getattr(layer, "input", None) is source]
        layers = fed if len(model.inputs) == len(fed) == 1 else []
    else:
        return None
    return next((layer for layer in layers if type(layer).__name__ not in UNCHANGING), None)


def _as_array(tensor: Any) -> np.ndarray:
    return np.ravel(tensor.tolist() if hasattr(tensor, "tolist") else tensor.numpy())
