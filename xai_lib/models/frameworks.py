"""How each kind of model is called. A framework is imported only if the model comes from it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn.base import is_regressor

from xai_lib.models.fitted.categories import lightgbm_columns
from xai_lib.models.fitted.columns import ancestry, lightgbm_categories, names_in, real_names
from xai_lib.tables.frames import as_table


@dataclass(frozen=True)
class Interface:
    """`predict` gives each row a class, a number, or a probability for each class.

    A model takes its columns by their `names`, or else by position. Only a function may be left to
    find them in the table itself.
    """

    predict: Callable[[Any], Any]
    predict_proba: Callable[[Any], Any] | None = None
    names: list[str] | None = None
    n_columns: int | None = None
    by_position: bool = False
    classes: Any = None
    is_regressor: bool = False


def interface_of(model: Any) -> Interface:
    kinds = ancestry(model)
    if "xgboost.Booster" in kinds:
        return _xgboost(model)
    if kinds & {"lightgbm.Booster", "lightgbm.LGBMModel"}:
        return _lightgbm(model)
    if "catboost.CatBoost" in kinds:
        return _catboost(model)
    if "keras.Model" in kinds:  # which may be a PyTorch module too
        return _keras(model)
    if "torch.Module" in kinds and not hasattr(model, "predict"):
        return _torch(model)
    if "onnxruntime.InferenceSession" in kinds:
        return _onnx(model)
    own = _scikit_learn(model)
    inside = lightgbm_columns(model, own.names or [])
    return _with_categories(own, lambda rows: [n for n in rows if n in inside]) if inside else own


def _scikit_learn(model: Any) -> Interface:
    """Also a function, or any object with `predict`."""
    if isinstance(model, type) or not (hasattr(model, "predict") or callable(model)):
        raise TypeError(f"A teacher is a fitted model or a function, not a {type(model).__name__}.")
    names, n_columns = names_in(model), getattr(model, "n_features_in_", None) or None
    return Interface(
        getattr(model, "predict", model),
        getattr(model, "predict_proba", None),
        names,
        n_columns if names is None else len(names),
        by_position=names is None and n_columns is not None,
        classes=getattr(model, "classes_", None),
        is_regressor=is_regressor(model)
        if hasattr(model, "__sklearn_tags__")
        else getattr(model, "_estimator_type", None) == "regressor",
    )


def _booster(predict: Callable[[Any], Any], names: Any, n_columns: int, gives: str) -> Interface:
    def probabilities(rows: Any) -> np.ndarray:
        return _as_probabilities(expit(predict(rows)) if gives == "log-odds" else predict(rows))

    own = real_names(names)
    plain = Interface(predict, None, own, n_columns, own is None, is_regressor=gives == "numbers")
    if gives in ("numbers", "classes"):
        return plain
    return replace(plain, predict=probabilities, predict_proba=probabilities)


def _xgboost(booster: Any) -> Interface:
    from xgboost import DMatrix

    def predict(rows: Any) -> np.ndarray:
        answers = booster.predict(DMatrix(rows, enable_categorical=True))
        return answers.astype(int) if gives == "classes" else answers

    gives = {
        "binary:logistic": "probabilities",
        "multi:softprob": "probabilities",
        "binary:logitraw": "log-odds",
        "binary:hinge": "classes",
        "multi:softmax": "classes",
    }.get(json.loads(booster.save_config())["learner"]["objective"]["name"], "numbers")
    return _booster(predict, booster.feature_names, booster.num_features(), gives)


def _with_categories(own: Interface, chosen: Callable[[pd.DataFrame], list[Any]]) -> Interface:
    """LightGBM takes text, and numbers that it learnt as categories, only in pandas' own type."""

    def converting(method: Any) -> Any:
        def call(rows: Any) -> Any:
            if isinstance(rows, pd.DataFrame):
                rows = rows.astype(dict.fromkeys(chosen(rows), "category"))
            return method(rows)

        return method and call

    return replace(
        own, predict=converting(own.predict), predict_proba=converting(own.predict_proba)
    )


def _lightgbm(model: Any) -> Interface:
    coded = list(lightgbm_categories(model))
    if hasattr(model, "fit"):
        own = _scikit_learn(model)
    else:
        objective = model.dump_model(num_iteration=1).get("objective", "")
        gives = "probabilities" if objective.startswith(("binary", "multiclass")) else "numbers"
        own = _booster(
            _summing_to_one(model.predict), model.feature_name(), model.num_feature(), gives
        )
    return _with_categories(
        own, lambda rows: [*rows.select_dtypes(["object", "string"]), *rows.columns[coded]]
    )


def _summing_to_one(predict: Callable[[Any], np.ndarray]) -> Callable[[Any], np.ndarray]:
    """LightGBM's one-against-the-rest probabilities do not, as they come."""

    def call(rows: Any) -> np.ndarray:
        answers = predict(rows)
        return answers / answers.sum(axis=1, keepdims=True) if answers.ndim == 2 else answers

    return call


def _catboost(model: Any) -> Interface:
    if not model.is_fitted():
        raise ValueError("The model is not fitted yet. Call its fit first.")
    names, classes = real_names(model.feature_names_), model.classes_
    own = Interface(model.predict, None, names, len(model.feature_names_), names is None)
    if not len(classes):
        return replace(own, is_regressor=True)

    def probabilities(rows: Any) -> np.ndarray:
        return model.predict(rows, prediction_type="Probability")

    def labels(rows: Any) -> np.ndarray:
        return model.predict(rows, prediction_type="Class")

    return replace(own, predict=labels, predict_proba=probabilities, classes=classes)


def _torch(module: Any) -> Interface:
    import torch

    weights = next(module.parameters(), torch.empty(0))
    layers = list(module.modules())

    def predict(rows: Any) -> np.ndarray:
        inputs = torch.tensor(np.ascontiguousarray(rows, float), dtype=weights.dtype)
        modes = [layer.training for layer in layers]
        try:
            module.eval()  # or dropout would answer at random, and batch norm would learn
            with torch.no_grad():
                outputs = module(inputs.to(weights.device)).cpu().double().numpy()
        finally:
            for layer, mode in zip(layers, modes, strict=True):
                layer.training = mode
        return _network_outputs(outputs, ends_in_sigmoid)

    # Only in a Sequential is the last layer that was declared known to be the last that is run.
    ends_in_sigmoid = isinstance(module, torch.nn.Sequential) and isinstance(
        module[-1], torch.nn.Sigmoid
    )
    return Interface(predict, by_position=True)


def _keras(model: Any) -> Interface:
    inputs = getattr(model, "inputs", None) or []
    names = [given.name for given in inputs] if len(inputs) > 1 else None
    last = model
    while getattr(last, "layers", None):  # a model may end in another model
        last = last.layers[-1]
    activation = getattr(last, "activation", None)

    def predict(rows: Any) -> np.ndarray:
        if names:
            columns = zip(names, inputs, as_table(rows).items(), strict=True)
            fed: Any = {
                n: _shaped(column, given.dtype, given.shape) for n, given, (_, column) in columns
            }
            fed = fed if isinstance(model.input, dict) else list(fed.values())
        else:
            fed = np.asarray(rows, dtype=float)
        outputs = np.asarray(model.predict_on_batch(fed))
        return _network_outputs(outputs, getattr(activation, "__name__", "") == "sigmoid")

    n_columns = len(names) if names else inputs[0].shape[-1] if inputs else None
    return Interface(predict, None, names, n_columns, by_position=names is None)


def _onnx(session: Any) -> Interface:
    inputs, outputs = session.get_inputs(), session.get_outputs()
    names = [given.name for given in inputs] if len(inputs) > 1 else None
    batch = inputs[0].shape[0] if isinstance(inputs[0].shape[0], int) else None
    # A converted classifier gives its label and then its probabilities, as a dict or a row.
    gives_label = outputs[0].type in ("tensor(int64)", "tensor(string)")
    label_of_column: dict[int, Any] = {}

    def run(rows: Any, output: Any) -> np.ndarray:
        table, parts = as_table(rows), []
        for start in range(0, len(table), size := batch or len(table)):
            own = table.iloc[np.arange(start, start + size).clip(max=len(table) - 1)]
            columns = [column for _, column in own.items()] if names else [own]
            fed = {
                i.name: _shaped(c, i.type, i.shape) for i, c in zip(inputs, columns, strict=True)
            }
            parts.append(np.asarray(session.run([output.name], fed)[0]))
        return np.concatenate(parts)[: len(table)]

    def predict(rows: Any) -> np.ndarray:
        answers = run(rows, outputs[0])
        return answers if gives_label else _network_outputs(answers, ends_in_sigmoid=False)

    def probabilities(rows: Any) -> pd.DataFrame:
        found = run(rows, outputs[1])
        if found.dtype == object:
            return pd.DataFrame(found.tolist())
        label_of_column.update(zip(found.argmax(axis=1), predict(rows).ravel(), strict=True))
        numbered = all(j == label for j, label in label_of_column.items())
        labels = [j if numbered else label_of_column.get(j) for j in range(found.shape[1])]
        return pd.DataFrame(_as_probabilities(found), columns=labels)

    width = inputs[0].shape[-1] if isinstance(inputs[0].shape[-1], int) else None
    has_both = gives_label and len(outputs) > 1
    n_columns = len(names) if names else width
    return Interface(predict, probabilities if has_both else None, names, n_columns, names is None)


def _shaped(values: pd.Series | pd.DataFrame, type_name: str, shape: Sequence[Any]) -> np.ndarray:
    """As a network's input of this type, in Keras's spelling or in ONNX's."""
    name = type_name.removeprefix("tensor(").removesuffix(")")
    array = values.to_numpy({"float": "float32", "string": "object"}.get(name, name))
    return array.reshape(len(array), -1) if len(shape) > 1 else array


def _network_outputs(outputs: np.ndarray, ends_in_sigmoid: bool) -> np.ndarray:
    """Several outputs score the classes. One is a number, or after a sigmoid a probability."""
    if outputs.size == len(outputs) and not ends_in_sigmoid:
        return outputs.ravel()
    return _as_probabilities(outputs)


def _as_probabilities(scores: np.ndarray) -> np.ndarray:
    if scores.size == len(scores):
        return np.column_stack([1 - scores.ravel(), scores.ravel()])
    return scores if are_probabilities(scores) else softmax(scores.astype(float), axis=1)


def are_probabilities(scores: np.ndarray) -> bool:
    numeric = scores.ndim == 2 and scores.dtype.kind in "fiub"
    return numeric and scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=1e-2)
