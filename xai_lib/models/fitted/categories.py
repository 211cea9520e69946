"""The categories that a model's first steps have learnt. Another value would pass in silence."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import _safe_indexing

from xai_lib.models.fitted.columns import ancestry, lightgbm_categories


class Known(NamedTuple):
    values: list[Any]
    in_order: bool = False  # the model sees their positions, so numbers among them keep an order
    gap_is_none: bool = False  # to an encoder, None and NaN are two categories

    @property
    def are_codes(self) -> bool:
        """Numbers that the model treats as names, as in 1 = north and 2 = south."""
        return not self.in_order and pd.Series(self.values).dtype.kind in "iuf"


def known_categories(model: Any, names: Sequence[str]) -> dict[str, Known]:
    """`names` are those of the model's columns, in its order."""
    return dict(_in_step(model, list(names)))


def lightgbm_columns(model: Any, names: Sequence[str]) -> dict[str, Known]:
    """What LightGBM takes as categories, as the last step, where it has them under their names."""
    while hasattr(model, "steps") or hasattr(model, "best_estimator_"):
        model = model.steps[-1][1] if hasattr(model, "steps") else model.best_estimator_
    if not (categories := lightgbm_categories(model)):
        return {}
    own = getattr(model, "booster_", model).feature_name()
    given = {name.replace(" ", "_"): name for name in names}  # as LightGBM writes them
    # A ColumnTransformer puts its part's name in front.
    found = {given.get(own[j], given.get(own[j].split("__")[-1])): v for j, v in categories.items()}
    return {name: Known(values) for name, values in found.items() if name is not None}


def _in_step(step: Any, names: list[str]) -> Iterator[tuple[str, Known]]:
    if len(getattr(step, "categories_", ())) == len(names):
        in_order = "sklearn.OrdinalEncoder" in ancestry(step)
        for name, own in zip(names, step.categories_, strict=True) if names else ():
            gaps = [value is None for value in own if pd.isna(value)]
            yield name, Known(list(pd.Series(own).dropna()), in_order, gaps == [True])
    yield from lightgbm_columns(step, names).items()
    for _, part in getattr(step, "steps", ()):
        yield from _in_step(part, names)
        if "sklearn.SimpleImputer" not in ancestry(part):
            break  # later steps see values that are not the table's
    for _, part, columns in getattr(step, "transformers_", ()):
        if len(names) == step.n_features_in_ and np.size(columns):
            header = pd.DataFrame([names], columns=getattr(step, "feature_names_in_", None))
            yield from _in_step(part, list(np.ravel(_safe_indexing(header, columns, axis=1))))
    if hasattr(step, "best_estimator_"):
        yield from _in_step(step.best_estimator_, names)
