"""scikit-learn's decision tree as our Tree."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted

from xai_lib.tables.feature import Feature
from xai_lib.tables.schema import Schema
from xai_lib.trees.node import Node
from xai_lib.trees.targets import Classes
from xai_lib.trees.tests import ThresholdTest

_LEAF = -1


def convert(model: Any, schema: Schema | None) -> tuple[Node, Schema, np.ndarray]:
    if not isinstance(model, DecisionTreeClassifier):
        raise TypeError(f"Expected a DecisionTreeClassifier, not a {type(model).__name__}.")
    check_is_fitted(model)
    if model.n_outputs_ != 1:
        raise ValueError(f"A Tree has one target, and this model has {model.n_outputs_}.")
    source = model.tree_
    shares = source.value[:, 0, :]
    counts = np.round(shares * source.weighted_n_node_samples[:, None], 9)
    # The model's own shares are kept: recomputed from counts, a tie could break the other way.
    target = Classes(len(model.classes_))
    nodes = [
        Node(target, stats, override=prediction)
        for stats, prediction in zip(counts, shares.copy(), strict=True)
    ]
    for i in np.flatnonzero(source.children_left != _LEAF):
        threshold = _last_float32(source.threshold[i])
        nodes[i].test = ThresholdTest(int(source.feature[i]), threshold, float32=True)
        nodes[i].children = [nodes[source.children_left[i]], nodes[source.children_right[i]]]
        nodes[i].otherwise = 0 if source.missing_go_to_left[i] else 1
    return nodes[0], _schema_for(model, schema), model.classes_


def _last_float32(threshold: float) -> float:
    """The largest single-precision number that passes the test."""
    rounded = np.float32(threshold)
    if float(rounded) > threshold or np.isinf(rounded):
        rounded = np.nextafter(rounded, -np.inf)
    return float(rounded)


def _schema_for(model: DecisionTreeClassifier, schema: Schema | None) -> Schema:
    named = hasattr(model, "feature_names_in_")
    names = [f"x{j}" for j in range(model.n_features_in_)]
    if named:
        names = list(model.feature_names_in_)
    if schema is None:
        return Schema(tuple(Feature(name, "number") for name in names), named)
    if len(schema) != len(names) or (named and schema.names != names):
        raise ValueError(f"The model was fitted on {names}, but the schema has {schema.names}.")
    # The model compared a category's value, not its position, so only booleans keep their kind.
    features = tuple(
        feature if feature.kind == "boolean" else Feature(feature.name, "number")
        for feature in schema.features
    )
    return Schema(features, schema.named)
