"""All that a card may say of a table of private rows."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.cards.fields import CardFields
from xai_lib.cards.summarising import summarise
from xai_lib.cards.summary import short
from xai_lib.notices.notice import Caution, Notice
from xai_lib.tables.cautions import is_identifier
from xai_lib.tables.frames import as_table, has_names
from xai_lib.tables.gate import Gate
from xai_lib.tables.individuals import Individuals, individuals_of
from xai_lib.tables.one_hot import one_hot_sets
from xai_lib.tables.rounding import Rounding
from xai_lib.tables.schema import Schema

WITHHELD = "(withheld)"


def describe(X: Any, groups: Any, min_count: int, rng: np.random.Generator) -> CardFields:
    table = as_table(X)
    individuals = individuals_of(table, groups)
    _require_a_crowd(individuals, min_count)
    # The user has already been told of those that are plainly identifiers.
    unobvious = [str(label) for label in individuals.identifiers if not is_identifier(table[label])]
    if unobvious:
        warnings.warn(Caution(Notice("card withholds identifiers", tuple(unobvious))), stacklevel=3)

    schema = Schema.infer(table if has_names(X) else table.to_numpy())
    codes = schema.encode(table)
    missing = np.isnan(codes)
    hidden = np.isin(range(len(schema)), table.columns.get_indexer(individuals.identifiers))
    codes[:, hidden] = np.nan
    gate = Gate.of(schema, codes, individuals.numbers, min_count)

    # Of a column with no value that passes, the model must still be given something.
    nothing_passes = np.array([not len(rounding.public) for rounding in gate.roundings])
    hidden |= nothing_passes & ~missing.all(axis=0)
    codes = gate.schema.encode(table)
    pooled = np.isnan(codes) & ~missing
    codes[:, hidden] = 0
    missing[:, hidden] = False
    gate = _withholding(gate, hidden)

    clusters, scattered = summarise(codes, missing, individuals.numbers, gate, rng)
    low, high = np.transpose([_bounds(gate, j) for j in range(len(schema))])
    return CardFields(
        schema=gate.schema,
        low=low,
        high=high,
        clusters=clusters,
        one_hot=tuple(one_hot_sets(table)),
        min_count=min_count,
        pooled=tuple(_public_share(rows, individuals, min_count) for rows in pooled.T),
        scattered=scattered,
    )


def _require_a_crowd(individuals: Individuals, min_count: int) -> None:
    if len(individuals) < 2 * min_count and min_count > 1:
        by_key = "" if individuals.key is None else f", going by its column {individuals.key!r}"
        raise ValueError(
            f"A card needs {2 * min_count} individuals to hide each among {min_count}, and the "
            f"table has {len(individuals)}{by_key}. If that is wrong, say whom each row belongs "
            "to with groups. If the rows are public, lower min_count."
        )


def _public_share(rows: np.ndarray, individuals: Individuals, min_count: int) -> float:
    """The share of the rows that are marked, or 0 if they belong to too few individuals."""
    n_individuals = len(pd.unique(individuals.numbers[rows]))
    return short(rows.mean()) if n_individuals >= min_count else 0.0


def _withholding(gate: Gate, hidden: np.ndarray) -> Gate:
    """A hidden column has one value in every row: `WITHHELD`, or for a number or a date, 0."""
    features = list(gate.schema.features)
    roundings = list(gate.roundings)
    for j in np.flatnonzero(hidden):
        roundings[j] = Rounding(np.zeros(1), np.empty(0))
        if features[j].kind == "category":
            features[j] = replace(features[j], categories=(WITHHELD,), content="", pooled=True)
    return Gate(replace(gate.schema, features=tuple(features)), tuple(roundings), gate.min_count)


def _bounds(gate: Gate, j: int) -> tuple[float, float]:
    feature = gate.schema.features[j]
    if feature.is_discrete:
        return feature.code_range
    public = gate.roundings[j].public
    return (public[0], public[-1]) if len(public) else (0.0, 0.0)
