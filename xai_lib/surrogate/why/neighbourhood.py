"""What `why` knows of the table: the values that it may advise, and some rows to stay near."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from xai_lib.surrogate.asking.answers import AnsweredRows
from xai_lib.surrogate.why.choices import Choices, Constraints
from xai_lib.surrogate.why.links import linked_columns
from xai_lib.tables.gate import Gate
from xai_lib.tables.rounding import count_individuals
from xai_lib.tables.schema import Schema

MOST_ROWS = 1_000  # that a changed row is compared with
SAVED_VALUES = 200  # of a number


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """`codes` are some real rows, and `answers` the model's to those. A saved one has neither."""

    schema: Schema
    groups: list[Choices]
    codes: np.ndarray
    answers: np.ndarray
    tolerance: float  # two numbers that are closer count as the same answer
    types: dict[str, Any]  # pandas' type for each column

    @classmethod
    def around(
        cls, fitted: AnsweredRows, gate: Gate, changeable: Collection[str], tolerance: float
    ) -> "Neighbourhood":
        schema = gate.schema
        table = schema.select(fitted.rows)
        codes = schema.encode(table)
        columns = [j for j, name in enumerate(schema.names) if name in changeable]
        n_individuals = len(np.unique(fitted.individuals))
        groups = []
        for places in linked_columns(table.iloc[:, columns], n_individuals):
            linked = [columns[place] for place in places]
            passing = _passing(codes[:, linked], linked, fitted.individuals, gate)
            groups.append(Choices.of(linked, passing, schema))
        groups = [group for group in groups if len(group)]
        types = dict(fitted.rows.dtypes.rename(str))
        return cls(schema, groups, codes[:MOST_ROWS], fitted.answers[:MOST_ROWS], tolerance, types)

    def groups_within(self, limits: Constraints) -> list[Choices]:
        """Those that may change at all. The ends of a range are choices too."""
        may_change = limits.may_rise | limits.may_fall
        groups = []
        for group in self.groups:
            first = group.columns[0]
            if not may_change[group.columns].any():
                continue
            if first in limits.bounds:
                group = group.with_values(limits.bounds[first], self.schema.features[first])
            groups.append(group)
        return groups

    def to_save(self, shown: Collection[str]) -> "Neighbourhood":
        """With only the `shown` columns, and fewer of a number's values."""
        positions = {j for j, name in enumerate(self.schema.names) if name in shown}
        groups = [group for group in self.groups if positions.issuperset(group.columns)]
        return replace(self, groups=[group.thinned(SAVED_VALUES) for group in groups])

    def to_dict(self) -> dict[str, Any]:
        groups = [
            {"columns": list(map(int, group.columns)), "codes": group.codes.tolist()}
            for group in self.groups
        ]
        return {"groups": groups, "tolerance": self.tolerance}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], schema: Schema) -> "Neighbourhood":
        groups = [
            Choices.of(group["columns"], np.array(group["codes"], float), schema)
            for group in saved["groups"]
        ]
        types = {
            str(name): dtype for group in groups for name, dtype in group.values.dtypes.items()
        }
        no_rows = np.empty((0, len(schema)))
        return cls(schema, groups, no_rows, np.empty(0), float(saved["tolerance"]), types)


def _passing(
    codes: np.ndarray, columns: list[int], individuals: np.ndarray, gate: Gate
) -> np.ndarray:
    """The values that these linked columns may take together. `codes` has those that they have."""
    lead = gate.roundings[columns[0]].public
    if len(columns) == 1:
        return lead[:, None]
    is_complete = ~np.isnan(codes).any(axis=1)
    distinct, which = np.unique(codes[is_complete], axis=0, return_inverse=True)
    _, counts = count_individuals(which.ravel().astype(float), individuals[is_complete])
    shared = distinct[counts >= gate.min_count]
    steps = np.sign(np.diff(distinct, axis=0))
    are_numbers = not any(gate.schema.features[j].is_discrete for j in columns)
    if not (are_numbers and len(steps) and (steps == steps[0]).all()):
        return shared
    # Numbers that rise and fall together, such as a price with and without tax, lie on a curve.
    on_curve = [lead]
    for j, values in zip(columns[1:], distinct.T[1:], strict=True):
        feature = gate.schema.features[j]
        rounding = gate.roundings[j]
        numbers = feature.encode(feature.restore(np.interp(lead, distinct[:, 0], values)))
        numbers = np.array([float(f"{number:.12g}") for number in numbers])
        on_curve.append(np.where(rounding.is_private(numbers), rounding.nearest(numbers), numbers))
    return np.column_stack(on_curve)
