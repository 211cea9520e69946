"""A black box as the explaining methods see it: rows go in, answers come out."""

import time
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.exceptions import NotFittedError

from xai_lib.arguments import require_count
from xai_lib.tables.schema import as_table, suggestion


class Teacher:
    """A fitted model or a function, asked in batches. `queries` counts the rows asked so far.

    A scikit-learn model gets the columns that it was fitted on, in that order, or an array if it
    was fitted on one. Anything else gets the table as it is. Scaling belongs inside the model.
    `seconds` is the processor time that the model has taken. With `arrays`, every table goes to
    the model as an array.
    """

    def __init__(
        self, model: Any, batch_size: int = 8192, *, max_queries: int = 10**15, arrays: bool = False
    ) -> None:
        if isinstance(model, type) or not (hasattr(model, "predict") or callable(model)):
            raise TypeError(
                f"A teacher is a fitted model or a function, not a {type(model).__name__}."
            )
        if hasattr(model, "__sklearn_tags__") and is_regressor(model):
            raise TypeError(
                f"{type(model).__name__} is a regressor; only classifiers are explained."
            )
        require_count("batch_size", batch_size, 1)
        self.model, self.batch_size, self.arrays = model, batch_size, arrays
        self.queries, self.max_queries, self.seconds = 0, max_queries, 0.0

    @property
    def budget(self) -> int:
        """The queries that are left of `max_queries`."""
        return self.max_queries - self.queries

    @property
    def classes(self) -> np.ndarray | None:
        """The classes that the model says it knows. A function does not say."""
        known = getattr(
            self.model, "classes" if isinstance(self.model, Teacher) else "classes_", None
        )
        return None if known is None else np.asarray(known)

    @property
    def has_probabilities(self) -> bool:
        return getattr(self.model, "has_probabilities", hasattr(self.model, "predict_proba"))

    def predict(self, X: Any) -> np.ndarray:
        batches = self._ask(getattr(self.model, "predict", self.model), X)
        return np.concatenate([_checked(answers, n_rows) for answers, n_rows in batches])

    def predict_proba(self, X: Any) -> np.ndarray:
        return np.concatenate([answers for answers, _ in self._ask(self.model.predict_proba, X)])

    def own_columns(self, table: pd.DataFrame) -> pd.DataFrame:
        """The columns that the model was fitted on, in that order; all, if it does not say."""
        if self._names is None:
            return table
        # LightGBM writes an underscore for each space in a name.
        given = {str(name).replace(" ", "_"): name for name in table} | {n: n for n in table}
        if absent := [name for name in self._names if name not in given]:
            hint = suggestion(absent[0], [str(name) for name in table if name not in self._names])
            raise ValueError(f"The model needs the column {', '.join(map(repr, absent))}.{hint}")
        wanted = [given[name] for name in self._names]
        return table if table.columns.tolist() == wanted else table[wanted]

    @cached_property
    def _names(self) -> list[str] | None:
        names = getattr(
            self.model, "_names" if isinstance(self.model, Teacher) else "feature_names_in_", None
        )
        return None if names is None else [str(name) for name in names]

    def _ask(self, method: Callable[[Any], Any], X: Any) -> Iterator[tuple[Any, int]]:
        table = self._as_expected(X)
        for start in range(0, len(table), self.batch_size):
            batch, started = table[start : start + self.batch_size], time.process_time()
            try:
                answers = method(batch)
            except NotFittedError:
                raise NotFittedError("The model is not fitted yet. Call its fit first.") from None
            except Exception as error:  # a model is any code at all
                cause = " ".join(str(error).split())
                raise ValueError(f"The model raised {type(error).__name__}: {cause}") from error
            self.queries += len(batch)
            self.seconds += time.process_time() - started
            yield answers, len(batch)

    def _as_expected(self, X: Any) -> pd.DataFrame | np.ndarray:
        X = as_table(X).to_numpy() if self.arrays else X
        table, n_columns = as_table(X), getattr(self.model, "n_features_in_", None)
        if self._names is not None and isinstance(X, pd.DataFrame):
            table = self.own_columns(table)
        elif n_columns not in (None, table.shape[1]):
            raise ValueError(
                f"The model takes {n_columns} columns by position, and the table has "
                f"{table.shape[1]}. Leave out the others, such as the target."
            )
        elif self._names is not None:
            table = table.set_axis(self._names, axis=1).infer_objects()
        elif n_columns is not None or not isinstance(X, pd.DataFrame):
            return table.to_numpy()
        if type(self.model).__module__.startswith("lightgbm"):  # it takes text only as categories
            text = table.select_dtypes(include=["object", "string"])
            coded = table.columns[list(lightgbm_categories(self.model))]
            return table.astype(dict.fromkeys([*text, *coded], "category"))
        return table


def lightgbm_categories(model: Any) -> dict[int, list[Any]]:
    """By position, the columns that LightGBM must be given as categories again, even numbers."""
    booster = getattr(model, "booster_", None)
    values = getattr(booster, "pandas_categorical", None)
    if booster is None or not values:
        return {}
    positions = booster.params.get("categorical_column", [])
    return dict(zip(positions, values, strict=True)) if len(positions) == len(values) else {}


def _checked(answers: Any, n_rows: int) -> np.ndarray:
    answers = np.asarray(answers)
    if answers.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"Asked about {n_rows} rows, the teacher gave answers of shape {answers.shape}. It "
            "must give one class for each row; if these are probabilities, take their argmax."
        )
    if answers.dtype.kind in "fO" and pd.isna(answers).any():
        raise ValueError("The teacher gave a missing answer. It must give a class for each row.")
    if answers.dtype.kind == "f" and (answers != np.round(answers)).any():
        raise ValueError("The teacher gave fractions, not classes. Compare them with a threshold.")
    return answers.ravel()
