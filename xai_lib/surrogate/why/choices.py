"""What `why` may change in a row, and to which values."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.tables.feature import Feature
from xai_lib.tables.naming import Names, columns_named
from xai_lib.tables.schema import Schema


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
            i for i, f in enumerate(features) if f.has_order and len(set(codes[kept, i])) > 2
        ]
        kept = kept[np.argsort(codes[kept, ordered[0]])] if ordered else kept
        values = table.iloc[kept].reset_index(drop=True)
        return cls(columns, codes[kept], values, ordered[0] if ordered else None)

    def __len__(self) -> int:
        return len(self.codes)

    def places(self, rows: np.ndarray) -> np.ndarray:
        """Where these encoded rows stand among the choices. NaN is nowhere."""
        own = rows[:, self.columns]
        if self.lead is not None:
            return np.interp(own[:, self.lead], self.codes[:, self.lead], np.arange(len(self)))
        found = pd.MultiIndex.from_arrays(self.codes.T).get_indexer(
            pd.MultiIndex.from_arrays(own.T)
        )
        return np.where(found < 0, np.nan, found)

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
    def read(
        cls,
        schema: Schema,
        known: list[str],
        fixed: Names,
        rising: Names,
        falling: Names,
        ranges: Mapping[Any, Any] | None,
    ) -> "Constraints":
        """A `known` column that the schema lacks is one that never changes."""

        def positions(names: Names, argument: str) -> list[int]:
            named = columns_named(names, known, argument)
            return [schema.names.index(name) for name in named if name in schema.names]

        own = cls(np.ones(len(schema), bool), np.ones(len(schema), bool), {}, {})
        still, up, down = map(positions, (fixed, rising, falling), ("fixed", "rising", "falling"))
        for j in up + down:
            if j in up and j in down:
                raise ValueError(f"Column {schema.names[j]!r} cannot be both rising and falling.")
            if not schema.features[j].has_order:
                raise ValueError(
                    f"Column {schema.names[j]!r} has no order. List its values in ranges."
                )
        own.may_rise[still + down], own.may_fall[still + up] = False, False
        for name, allowed in (ranges or {}).items():
            for j in positions([name], "ranges"):
                feature = schema.features[j]
                (own.categories if feature.is_discrete else own.bounds)[j] = _encoded(
                    feature, allowed
                )
        return own

    def permit(self, choices: Choices, rows: np.ndarray) -> np.ndarray:
        """For each row and each choice, whether that is a change which the row may make."""
        allowed, changed = np.ones((len(rows), len(choices)), bool), False
        for j, new in zip(choices.columns, choices.codes.T, strict=True):
            old, within = rows[:, [j]], np.ones(len(new), bool)
            if j in self.bounds:
                within = ~(new < self.bounds[j][0]) & ~(new > self.bounds[j][1])
            elif j in self.categories:
                within = np.isin(new, self.categories[j])
            way = (self.may_rise[j] & ~(new < old)) | (self.may_fall[j] & ~(new > old))
            allowed &= (new == old) | (way & within)
            changed |= new != old
        return allowed & changed


def _encoded(feature: Feature, allowed: Any) -> np.ndarray:
    """A number's two ends, either of which may be None; or a list of categories."""
    listed = list(allowed) if isinstance(allowed, list | tuple | set) else []
    opened = [None if isinstance(own, float) and np.isinf(own) else own for own in listed]
    codes = feature.encode(pd.Series(opened, dtype=object))
    if feature.is_discrete and (not listed or (np.isnan(codes).any() and not feature.pooled)):
        raise ValueError(f"ranges needs a list of {feature.name!r}'s categories, not {allowed!r}.")
    if not feature.is_discrete and (len(codes) != 2 or codes[0] > codes[1]):
        raise ValueError(f"ranges needs (lowest, highest) for {feature.name!r}, not {allowed!r}.")
    return codes
