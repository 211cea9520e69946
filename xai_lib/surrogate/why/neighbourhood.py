"""What `why` knows of the table: the values that it may advise, and some rows to stay near."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from xai_lib.surrogate.asking.queries import Asked
from xai_lib.surrogate.why.choices import Choices, Constraints
from xai_lib.surrogate.why.links import linked_columns
from xai_lib.tables.gate import Gate
from xai_lib.tables.rounding import count_individuals
from xai_lib.tables.schema import Schema

MOST_ROWS = 1_000  # that a changed row is compared with
SAVED_VALUES = 200  # of a number


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    schema: Schema
    groups: list[Choices]
    codes: np.ndarray
    answers: np.ndarray
    tolerance: float  # two numbers that are closer count as the same answer

    @classmethod
    def around(
        cls, asked: Asked, gate: Gate, changeable: Collection[str], is_numeric: bool
    ) -> "Neighbourhood":
        schema = gate.schema
        table = schema.select(asked.rows)
        codes = schema.encode(table)
        columns = [j for j, name in enumerate(schema.names) if name in changeable]
        n_individuals = len(np.unique(asked.individuals))
        groups = []
        for places in linked_columns(table.iloc[:, columns], n_individuals):
            group = [columns[place] for place in places]
            passing = _passing(codes[:, group], group, asked.individuals, gate)
            groups.append(Choices.of(group, passing, schema))
        tolerance = float(asked.answers.std(axis=0).max() / 2) if is_numeric else 0.0
        groups = [group for group in groups if len(group)]
        return cls(schema, groups, codes[:MOST_ROWS], asked.answers[:MOST_ROWS], tolerance)

    def groups_within(self, limits: Constraints) -> list[Choices]:
        """Those that may change at all. The ends of a range are choices too."""
        groups = []
        for own in self.groups:
            if (limits.may_rise | limits.may_fall)[own.columns].any():
                j = own.columns[0]
                ends = limits.bounds.get(j)
                groups.append(
                    own if ends is None else own.with_values(ends, self.schema.features[j])
                )
        return groups

    @property
    def types(self) -> dict[str, Any]:
        return {
            str(name): own for group in self.groups for name, own in group.values.dtypes.items()
        }

    def to_dict(self, shown: Collection[str]) -> dict[str, Any]:
        """No rows, and only the `shown` columns. A number's values are thinned."""
        groups = []
        for group in self.groups:
            codes = group.codes
            if group.lead is not None and len(codes) > SAVED_VALUES:
                codes = codes[np.linspace(0, len(codes) - 1, SAVED_VALUES).round().astype(int)]
            if all(self.schema.names[j] in shown for j in group.columns):
                groups.append({"columns": list(map(int, group.columns)), "codes": codes.tolist()})
        return {"groups": groups, "tolerance": self.tolerance}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], schema: Schema) -> "Neighbourhood":
        """Version 1 went on past the tree's columns, to some that the model does not read."""
        groups = []
        for group in saved["groups"]:
            is_read = np.array(group["columns"]) < len(schema)
            columns = np.array(group["columns"])[is_read].tolist()
            groups.append(Choices.of(columns, np.array(group["codes"], float)[:, is_read], schema))
        no_rows = np.empty((0, len(schema)))
        return cls(schema, groups, no_rows, np.empty(0), float(saved["tolerance"]))


def _passing(
    codes: np.ndarray, columns: list[int], individuals: np.ndarray, gate: Gate
) -> np.ndarray:
    """The values that these linked columns may take together. `codes` has those that they have."""
    lead = gate.roundings[columns[0]].public
    if len(columns) == 1:
        return lead[:, None]
    whole = ~np.isnan(codes).any(axis=1)
    distinct, which = np.unique(codes[whole], axis=0, return_inverse=True)
    _, counts = count_individuals(which.ravel().astype(float), individuals[whole])
    shared = distinct[counts >= gate.min_count]
    steps = np.sign(np.diff(distinct, axis=0))
    are_numbers = not any(gate.schema.features[j].is_discrete for j in columns)
    if not (are_numbers and len(steps) and (steps == steps[0]).all()):
        return shared
    # Numbers that rise and fall together, such as a price with and without tax, lie on a curve.
    on_curve = [lead]
    for j, values in zip(columns[1:], distinct.T[1:], strict=True):
        feature, rounding = gate.schema.features[j], gate.roundings[j]
        found = feature.encode(feature.restore(np.interp(lead, distinct[:, 0], values)))
        found = np.array([float(f"{number:.12g}") for number in found])
        on_curve.append(np.where(rounding.is_private(found), rounding.nearest(found), found))
    return np.column_stack(on_curve)
