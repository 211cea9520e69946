"""The categories that a model's first steps have learnt. Another value would pass in silence."""

from collections.abc import Sequence
from typing import Any

from xai_lib.models.fitted.columns import lightgbm_categories
from xai_lib.models.fitted.facts import Known
from xai_lib.models.fitted.pipelines import Trail, View


def known_categories(model: Any, names: Sequence[str]) -> dict[str, Known]:
    """`names` are those of the model's columns, in its order."""
    trail = Trail()
    trail.to_last_step(model, [View(j) for j in range(len(names))])
    encoded = {names[j]: facts.encoded for j, facts in trail.facts.items() if facts.encoded}
    return lightgbm_columns(model, names) | encoded


def lightgbm_columns(model: Any, names: Sequence[str]) -> dict[str, Known]:
    """What LightGBM takes as categories, as the last step, where it has them under their names."""
    while hasattr(model, "steps") or hasattr(model, "best_estimator_"):
        model = model.steps[-1][1] if hasattr(model, "steps") else model.best_estimator_
    categories = lightgbm_categories(model)
    if not categories:
        return {}
    its_names = getattr(model, "booster_", model).feature_name()
    our_names = {name.replace(" ", "_"): name for name in names}  # as LightGBM writes them
    columns = {}
    for j, values in categories.items():
        unprefixed = its_names[j].split("__")[-1]  # a ColumnTransformer puts its part's name first
        name = our_names.get(its_names[j], our_names.get(unprefixed))
        if name is not None:
            columns[name] = Known(values)
    return columns
