"""Rules that may overlap, and may leave gaps."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from xai_lib.tables.schema import Schema
from xai_lib.trees.conditions import Condition
from xai_lib.trees.rules import admitted, in_words


class Clause(NamedTuple):
    """Rows that meet all the `conditions` give a vote of `confidence` to class number `label`."""

    conditions: tuple[Condition, ...]
    label: int
    confidence: float


@dataclass(frozen=True, eq=False, repr=False)
class RuleSet:
    """IF ... THEN rules that vote. A row that meets none gets the class that is commonest.

    The `schema` describes the table, and `classes` lists the answers.
    """

    _clauses: tuple[Clause, ...]
    _default: int
    schema: Schema
    classes: np.ndarray

    @property
    def n_rules(self) -> int:
        """The number of rules, without the default."""
        return len(self._clauses)

    @property
    def n_conditions(self) -> int:
        """In all the rules together. A range of one column counts once."""
        return sum(len(clause.conditions) for clause in self._clauses)

    def predict(self, X: Any) -> np.ndarray:
        """For each row of `X`, the class whose rules have the greatest total confidence."""
        codes = self.schema.encode(X)
        votes = np.zeros((len(codes), len(self.classes)))
        votes[:, self._default] = 1e-12
        for conditions, label, confidence in self._clauses:
            votes[:, label] += confidence * admitted(conditions, codes)
        return self.classes[votes.argmax(axis=1)]

    def __str__(self) -> str:
        in_order = sorted(self._clauses, key=lambda clause: (clause.label, -clause.confidence))
        lines = [
            f"IF {in_words(conditions, self.schema)} THEN {self.classes[label]} (vote {vote:.2f})"
            for conditions, label, vote in in_order
        ]
        return "\n".join([*lines, f"OTHERWISE {self.classes[self._default]}"])

    def __repr__(self) -> str:
        return f"<Set of {self.n_rules:,} rules, with {self.n_conditions:,} conditions>"
