"""A card of bounds alone: those that a user types, or the extremes of a table."""

import warnings
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xai_lib.cards.fields import CardFields
from xai_lib.notices.notice import Caution, Notice
from xai_lib.tables.feature import Feature, in_order
from xai_lib.tables.frames import as_table
from xai_lib.tables.one_hot import one_hot_sets
from xai_lib.tables.schema import Schema


class Column(NamedTuple):
    """A feature, with its least and its greatest code."""

    feature: Feature
    low: float
    high: float


def typed_bounds(bounds: Mapping[Any, Any] | Sequence[Any]) -> CardFields:
    if isinstance(bounds, pd.DataFrame | str):
        raise TypeError("from_bounds takes a dict such as {'age': (18, 90)}, not rows or text.")
    named = isinstance(bounds, Mapping)
    if not isinstance(bounds, Mapping):
        bounds = {f"x{j}": bound for j, bound in enumerate(bounds)}
    columns = []
    for label, bound in bounds.items():
        feature, low, high = column_within(str(label), bound)
        columns.append(Column(feature.labelled(label), low, high))
    return side_by_side(columns, named)


def extremes_of(X: Any) -> CardFields:
    schema = Schema.infer(X)
    codes = schema.encode(X)
    low = np.nan_to_num(np.fmin.reduce(codes))
    high = np.nan_to_num(np.fmax.reduce(codes))
    for j, feature in enumerate(schema.features):
        if feature.is_discrete:
            low[j], high[j] = feature.code_range
    return CardFields(schema=schema, low=low, high=high, one_hot=tuple(one_hot_sets(as_table(X))))


def side_by_side(columns: Sequence[Column], named: bool) -> CardFields:
    return CardFields(
        schema=Schema(tuple(column.feature for column in columns), named),
        low=np.array([column.low for column in columns], float),
        high=np.array([column.high for column in columns], float),
    )


def column_within(name: str, bound: Any) -> Column:
    """A tuple is a range, and a list or a set holds categories."""
    if isinstance(bound, list | set | frozenset):
        feature = _of_categories(name, bound)
        return Column(feature, *feature.code_range)
    if isinstance(bound, tuple | np.ndarray) and len(bound) == 2:
        if all(map(_is_number, bound)):
            return Column(Feature(name, "number"), float(bound[0]), float(bound[1]))
        ends = pd.Series(list(bound))
        feature = Feature.infer(name, ends)
        if feature.kind in ("date", "duration"):
            feature = feature if feature.zone else Feature(name, feature.kind)
            return Column(feature, *feature.encode(ends))
    raise ValueError(
        f"The bounds of {name!r} should be a tuple of two numbers, dates or durations, such as "
        f"(0, 1), or a list of categories, not {bound!r}."
    )


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool | np.timedelta64)


def _of_categories(name: str, listed: list[Any] | set[Any] | frozenset[Any]) -> Feature:
    values = pd.Series(listed if isinstance(listed, list) else in_order(listed), dtype=object)
    if values.empty or values.isna().any():
        raise ValueError(f"The categories of {name!r} are empty, or one of them is missing.")
    feature = Feature.infer(name, values)
    if feature.kind == "boolean" and values.nunique() == 2:
        return Feature(name, "boolean", (False, True))
    two_numbers = feature.kind == "number" and len(values) == 2 and set(values) != {0, 1}
    if two_numbers and isinstance(listed, list):
        figures = {"first": repr(listed[0]), "second": repr(listed[1])}
        warnings.warn(Caution(Notice("two numbers as categories", (name,), figures)), stacklevel=2)
    return Feature(name, "category").with_categories(values)
