"""What `why` may change in a row, and to which values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xai_lib.tables.feature import Feature
from xai_lib.tables.naming import Names, columns_named
from xai_lib.tables.schema import Schema


class Wishes(NamedTuple):
    """The arguments of `why`, which describes each."""

    fixed: Names
    rising: Names
    falling: Names
    ranges: Mapping[Any, Any] | None
    to: Any


@dataclass(frozen=True, eq=False)
class Choices:
    """The values that a column may be given, or some linked columns together.

    They are in order of the `lead`, a position among the `columns`. With none, they have no order.
    """

    columns: list[int]
    codes: np.ndarray
    values: pd.DataFrame  # in the table's own types
    lead: int | None

    @classmethod
    def of(cls, columns: list[int], codes: np.ndarray, schema: Schema) -> "Choices":
        """`codes` has a row for each choice, in these `columns` of the schema."""
        features = [schema.features[j] for j in columns]
        part = Schema(tuple(features))
        table = part.restore(codes)
        codes = part.encode(table) if len(codes) else codes  # as the table's own types hold them
        kept = np.flatnonzero(~pd.DataFrame(codes).duplicated() & ~np.isnan(codes).any(axis=1))
        ordered = [
            place
            for place, feature in enumerate(features)
            if feature.has_order and len(set(codes[kept, place])) > 2
        ]
        lead = ordered[0] if ordered else None
        if lead is not None:
            kept = kept[np.argsort(codes[kept, lead])]
        values = table.iloc[kept].reset_index(drop=True)
        return cls(columns, codes[kept], values, lead)

    def __len__(self) -> int:
        return len(self.codes)

    def thinned(self, most: int) -> "Choices":
        """Of choices that have an order, at most so many, with both ends."""
        if self.lead is None or len(self) <= most:
            return self
        kept = np.linspace(0, len(self) - 1, most).round().astype(int)
        return replace(self, codes=self.codes[kept], values=self.values.iloc[kept])

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where these encoded rows stand among the choices. NaN is nowhere."""
        present = rows[:, self.columns]
        if self.lead is not None:
            return np.interp(present[:, self.lead], self.codes[:, self.lead], np.arange(len(self)))
        choices = pd.MultiIndex.from_arrays(self.codes.T)
        places = choices.get_indexer(pd.MultiIndex.from_arrays(present.T))
        return np.where(places < 0, np.nan, places)

    def distances(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """Between places: the share of the values that a move passes, or for a category, a half."""
        if self.lead is None:
            return 0.5 * (start != end)
        return np.nan_to_num(np.abs(end - start) / len(self), nan=0.5)

    def with_values(self, codes: np.ndarray, feature: Feature) -> "Choices":
        """A lone number may also take these."""
        new = np.setdiff1d(codes[np.isfinite(codes)], self.codes)
        typed = feature.restore(new).rename(self.values.columns[0])
        if len(self.columns) > 1 or self.lead is None or not len(new):
            return self
        codes, first = np.unique(np.append(self.codes, feature.encode(typed)), return_index=True)
        values = pd.concat([self.values, typed.to_frame().astype(self.values.dtypes)])
        return replace(self, codes=codes[:, None], values=values.iloc[first].reset_index(drop=True))


@dataclass(frozen=True, eq=False)
class Constraints:
    """Whether each column may rise, whether it may fall, and any values that it must keep to."""

    may_rise: np.ndarray
    may_fall: np.ndarray
    bounds: dict[int, np.ndarray]
    categories: dict[int, np.ndarray]

    @classmethod
    def read(cls, schema: Schema, columns: list[str], wishes: Wishes) -> "Constraints":
        """One of the table's `columns` that the schema lacks never changes anyway."""

        def positions(names: Names, argument: str) -> list[int]:
            named = columns_named(names, [*schema.names, *columns], argument)
            return [schema.names.index(name) for name in named if name in schema.names]

        fixed = positions(wishes.fixed, "fixed")
        rising = positions(wishes.rising, "rising")
        falling = positions(wishes.falling, "falling")
        for j in rising + falling:
            name = schema.names[j]
            if j in rising and j in falling:
                raise ValueError(f"Column {name!r} cannot be both rising and falling.")
            if not schema.features[j].has_order:
                raise ValueError(f"Column {name!r} has no order. List its values in ranges.")
        each_column = np.arange(len(schema))
        may_rise = ~np.isin(each_column, fixed + falling)
        may_fall = ~np.isin(each_column, fixed + rising)

        bounds = {}
        categories = {}
        for name, allowed in (wishes.ranges or {}).items():
            for j in positions([name], "ranges"):
                if schema.features[j].is_discrete:
                    categories[j] = _categories(schema.features[j], allowed)
                else:
                    bounds[j] = _ends(schema.features[j], allowed)
        return cls(may_rise, may_fall, bounds, categories)

    def permit(self, choices: Choices, rows: np.ndarray) -> np.ndarray:
        """For each row and each choice, whether that is a change which the row may make."""
        allowed = np.ones((len(rows), len(choices)), bool)
        changes = np.zeros_like(allowed)
        for j, new in zip(choices.columns, choices.codes.T, strict=True):
            old = rows[:, [j]]
            right_way = (self.may_rise[j] & ~(new < old)) | (self.may_fall[j] & ~(new > old))
            allowed &= (new == old) | (right_way & self._within_range(j, new))
            changes |= new != old
        return allowed & changes

    def _within_range(self, j: int, values: np.ndarray) -> np.ndarray:
        if j in self.bounds:
            low, high = self.bounds[j]
            return ~(values < low) & ~(values > high)  # an open end is NaN
        if j in self.categories:
            return np.isin(values, self.categories[j])
        return np.ones(len(values), bool)


def _categories(feature: Feature, allowed: Any) -> np.ndarray:
    codes = _encoded(feature, allowed)
    if not len(codes) or (np.isnan(codes).any() and not feature.pooled):
        raise ValueError(f"ranges needs a list of {feature.name!r}'s categories, not {allowed!r}.")
    return codes


def _ends(feature: Feature, allowed: Any) -> np.ndarray:
    """Either may be None, or infinite."""
    codes = _encoded(feature, allowed)
    if len(codes) != 2 or codes[0] > codes[1]:
        raise ValueError(f"ranges needs (lowest, highest) for {feature.name!r}, not {allowed!r}.")
    return codes


def _encoded(feature: Feature, allowed: Any) -> np.ndarray:
    listed = allowed if isinstance(allowed, list | tuple | set) else []
    finite = [None if isinstance(value, float) and np.isinf(value) else value for value in listed]
    return feature.encode(pd.Series(finite, dtype=object))
