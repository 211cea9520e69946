"""Asking a model about rows whose rare categories have been withheld from us."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from xai_lib.networks.teacher import Teacher
from xai_lib.tables.card import DataCard
from xai_lib.tables.fitted.categories import Known
from xai_lib.tables.schema import Schema

PROBE_ROWS = 20


def with_rare_categories(
    rows: pd.DataFrame, card: DataCard, known: Mapping[str, Known], rng: np.random.Generator
) -> pd.DataFrame:
    """The card's pooled share of the rows gets categories that the model knows and it does not."""
    rows = rows.copy(deep=False)
    for j, (feature, share) in enumerate(zip(card.schema.features, card.pooled, strict=False)):
        if not share or feature.name not in known:
            continue
        values = pd.Series(known[feature.name].values, dtype=object)
        rare = values[np.isnan(feature.encode(values))].to_numpy()
        if len(rare):
            column = rows.iloc[:, j].astype(object)
            column = column.mask(rng.random(len(rows)) < share, rng.choice(rare, len(rows)))
            is_categorical = feature.dtype.endswith("category")
            dtype = pd.CategoricalDtype(values.infer_objects(), feature.has_order)
            rows.isetitem(j, column.astype(dtype) if is_categorical else column.infer_objects())
    return rows


def refuse_reading_positions(teacher: Teacher, rows: pd.DataFrame, schema: Schema) -> None:
    """A model may read a pandas category's position in its list, and ours lacks the rare ones."""
    for feature, (label, column) in zip(schema.features, schema.select(rows).items(), strict=True):
        is_shortened = feature.pooled and isinstance(column.dtype, pd.CategoricalDtype)
        if not is_shortened or len(column.cat.categories) != len(feature.categories):
            continue
        if len(feature.categories) < 2 or teacher._budget < 3 * PROBE_ROWS:
            continue
        categories = column.cat.categories
        probes = rows.iloc[np.arange(PROBE_ROWS) % len(rows)].reset_index(drop=True)
        probes[label] = pd.Categorical(np.resize(categories[1:], PROBE_ROWS), dtype=column.dtype)
        shifted = probes.copy()
        shifted[label] = probes[label].cat.remove_categories(categories[0])
        first, again = teacher._scores(probes), teacher._scores(probes)
        if np.array_equal(first, again) and not np.array_equal(first, teacher._scores(shifted)):
            raise ValueError(
                f"The model reads the categories of {feature.name!r} by their positions, and the "
                "rare ones have been withheld. Give it rows with their own column types, or, if "
                "the data is public, lower min_count."
            )
