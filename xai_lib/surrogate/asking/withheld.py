"""Asking a model about rows whose rare categories have been withheld from us."""

from collections.abc import Mapping
from contextlib import suppress
from itertools import cycle, islice
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.cards.card import DataCard
from xai_lib.models.fitted.facts import Known
from xai_lib.models.teacher import Teacher
from xai_lib.tables.schema import Schema

PROBE_ROWS = 20


def with_rare_categories(
    rows: pd.DataFrame, card: DataCard, learnt: Mapping[str, Known], rng: np.random.Generator
) -> pd.DataFrame:
    """The card's pooled share of the rows gets categories that the model knows and it does not."""
    rows = rows.copy(deep=False)
    for j, (feature, share) in enumerate(zip(card.schema.features, card.pooled, strict=False)):
        if not share or feature.name not in learnt:
            continue
        values = pd.Series(learnt[feature.name].values, dtype=object)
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
    probes = rows.iloc[np.arange(PROBE_ROWS) % len(rows)].reset_index(drop=True)
    for feature, (label, column) in zip(schema.features, schema.select(rows).items(), strict=True):
        if not (feature.pooled and isinstance(column.dtype, pd.CategoricalDtype)):
            continue
        is_shortened = 0 < len(column.cat.categories) <= len(feature.categories)
        if is_shortened and _reads_positions(teacher, probes, label):
            raise ValueError(
                f"The model reads the categories of {feature.name!r} by their positions, and the "
                "rare ones have been withheld. Give it rows with their own column types, or, if "
                "the data is public, lower min_count."
            )


def _reads_positions(teacher: Teacher, probes: pd.DataFrame, label: Any) -> bool:
    """Whether its answers change when the same values stand earlier or later in the list."""
    dtype = probes[label].dtype
    listed = list(dtype.categories)
    values = [*islice(cycle(listed[1:] or listed), len(probes))]

    def answers(categories: list[Any]) -> np.ndarray:
        changed = probes.copy()
        changed[label] = pd.Categorical(values, categories, dtype.ordered)
        return teacher.scores(changed)

    fillers = [f"(rare {n})" for n in range(3)]
    other_lists = [listed[1:] or listed, [fillers[0], *listed], [*fillers, *listed]]
    if teacher.queries_left < (2 + len(other_lists)) * len(probes):
        return False
    try:
        usual = answers(listed)
    except ValueError as error:
        raise ValueError(
            f"{error} The rare categories of {label!r} have been withheld, and the model may need "
            "them. Give it rows, or, if the data is public, lower min_count."
        ) from error
    if not np.array_equal(usual, answers(listed)):
        return False  # it answers at random
    with suppress(ValueError):  # a model that refuses a filler reads the values themselves
        return any(not np.array_equal(usual, answers(other)) for other in other_lists)
    return False
