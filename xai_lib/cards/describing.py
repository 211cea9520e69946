"""All that a card may say of a table of private rows."""

import warnings
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xai_lib.cards.summarising import Shares, summarise
from xai_lib.cards.summary import Summary, short
from xai_lib.phrases import some_of
from xai_lib.tables.cautions import is_identifier
from xai_lib.tables.feature import Feature
from xai_lib.tables.frames import as_table, has_names
from xai_lib.tables.gate import Gate
from xai_lib.tables.individuals import individuals_of
from xai_lib.tables.one_hot import OneHot, one_hot_sets
from xai_lib.tables.rounding import Rounding
from xai_lib.tables.schema import Schema

WITHHELD = "(withheld)"


class Description(NamedTuple):
    schema: Schema
    low: np.ndarray
    high: np.ndarray
    clusters: tuple[Summary, ...]
    one_hot: tuple[OneHot, ...]
    pooled: tuple[float, ...]
    scattered: tuple[Shares, ...]


def describe(X: Any, groups: Any, min_count: int, rng: np.random.Generator) -> Description:
    table = as_table(X)
    individuals = individuals_of(table, groups)
    if len(individuals) < 2 * min_count and min_count > 1:
        raise ValueError(
            f"A card needs {2 * min_count} individuals to hide each among {min_count}, and the "
            f"table has {len(individuals)}. If its rows are public, lower min_count."
        )
    if found := [repr(c) for c in individuals.identifiers if not is_identifier(table[c])]:
        warnings.warn(f"The card withholds {some_of(found)}, as an identifier.", stacklevel=3)

    schema = Schema.infer(table if has_names(X) else table.to_numpy())
    codes = schema.encode(table)
    missing = np.isnan(codes)
    hidden = np.isin(range(len(schema)), table.columns.get_indexer(individuals.identifiers))
    codes[:, hidden] = np.nan
    gate = Gate.of(schema, codes, individuals.numbers, min_count)

    # Of a column with no value that passes, the model must still be given something.
    hidden |= [not len(rounding.public) for rounding in gate.roundings] & ~missing.all(axis=0)
    codes = gate.schema.encode(table)
    pooled = np.isnan(codes) & ~missing
    codes[:, hidden] = 0
    missing[:, hidden] = False
    features = map(_withheld_if, hidden, gate.schema.features)
    zero = Rounding(np.zeros(1), np.empty(0))
    roundings = [zero if hide else old for hide, old in zip(hidden, gate.roundings, strict=True)]
    gate = Gate(replace(schema, features=tuple(features)), tuple(roundings), min_count)

    clusters, scattered = summarise(codes, missing, individuals.numbers, gate, rng)
    low, high = np.transpose([_bounds(gate, j) for j in range(len(schema))])
    shares = [
        short(cells.mean()) * (len(pd.unique(individuals.numbers[cells])) >= min_count)
        for cells in pooled.T
    ]
    one_hot = tuple(one_hot_sets(table))
    return Description(gate.schema, low, high, clusters, one_hot, tuple(shares), scattered)


def _withheld_if(hidden: bool, feature: Feature) -> Feature:
    """A withheld number or date is 0 in every row."""
    if not hidden or feature.kind != "category":
        return feature
    return replace(feature, categories=(WITHHELD,), content="", pooled=True)


def _bounds(gate: Gate, j: int) -> tuple[float, float]:
    feature = gate.schema.features[j]
    if feature.is_discrete:
        return 0.0, max(len(feature.categories) - 1.0, 0.0)
    public = gate.roundings[j].public
    return (public[0], public[-1]) if len(public) else (0.0, 0.0)
