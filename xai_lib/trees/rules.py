"""A path through a tree as a rule. Its conditions are data until the moment they are printed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from xai_lib.tables.schema import Schema
from xai_lib.trees.conditions import Condition
from xai_lib.trees.node import Node
from xai_lib.trees.quantities import Quantity, feature_of, values_of


@dataclass(frozen=True)
class Rule:
    """Rows that meet all the `conditions` reach the `node`."""

    conditions: tuple[Condition, ...]
    node: Node

    def merged(self) -> "Rule":
        return Rule(merged(self.conditions), self.node)

    def admits(self, codes: np.ndarray) -> np.ndarray:
        return admitted(self.conditions, codes)

    def in_words(self, schema: Schema) -> str:
        return in_words(self.conditions, schema)


def merged(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    """The same conditions, saying what they ask of each column, or pair, once."""
    by_subject: dict[tuple[type, Quantity], Any] = {}
    for condition in conditions:
        subject = type(condition), condition.feature
        earlier = by_subject.get(subject)
        by_subject[subject] = condition if earlier is None else earlier & condition
    return tuple(by_subject.values())


def admitted(conditions: Iterable[Condition], codes: np.ndarray) -> np.ndarray:
    """Which rows meet them all."""
    met = [condition.admits(values_of(condition.feature, codes)) for condition in conditions]
    return np.all([np.ones(len(codes), bool), *met], axis=0)


def in_words(conditions: Iterable[Condition], schema: Schema) -> str:
    return " AND ".join(with_missing(condition, schema) for condition in conditions) or "always"


def with_missing(condition: Condition, schema: Schema) -> str:
    return f"{condition.in_words(schema)} {also_admitted(condition, schema)}".removesuffix(" ")


def also_admitted(condition: Condition, schema: Schema) -> str:
    """Words for the rows that take this branch because they have no other."""
    if not condition.missing:
        return ""
    feature = feature_of(condition.feature, schema)
    if feature.pooled:
        return "(or missing)"
    may_be_unseen = feature.kind == "category"
    if condition.only_missing:
        return "(or unseen)" if may_be_unseen else ""
    return "(or missing or unseen)" if may_be_unseen else "(or missing)"


def paths(root: Node) -> Iterator[Rule]:
    """A rule for each node, parents before their children."""
    waiting = [Rule((), root)]
    while waiting:
        rule = waiting.pop()
        yield rule
        branches = zip(rule.node.conditions(), rule.node.children, strict=True)
        longer = [Rule((*rule.conditions, condition), child) for condition, child in branches]
        waiting += reversed(longer)


def leaf_rules(root: Node) -> list[Rule]:
    """The leaves' merged rules, from top to bottom as they are drawn."""
    return [rule.merged() for rule in paths(root) if not rule.node.children]
