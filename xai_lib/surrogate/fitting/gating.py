"""A tree is put through the gate before it is measured."""

from dataclasses import replace

import numpy as np
import pandas as pd

from xai_lib.tables.gate import Gate, keeping
from xai_lib.tables.schema import Schema
from xai_lib.trees.node import Node
from xai_lib.trees.tests import ThresholdTest, ValueTest


def with_public_tests(root: Node, gate: Gate, codes: np.ndarray, individuals: np.ndarray) -> Node:
    """No threshold is anybody's value or lies in a tail. The `codes` are the real rows.

    A leaf's number is a mean of its rows' answers, so there too enough individuals must share it.
    """

    def passed(node: Node, rows: np.ndarray) -> Node:
        if node.test is None:
            return node
        test = node.test
        if isinstance(test, ThresholdTest) and isinstance(test.feature, int):
            low, high = gate.span(test.feature)
            if not (test.asks_if_missing or low <= test.threshold < high):
                return passed(node.children[int(test.threshold < low)], rows)
            threshold = gate.roundings[test.feature].threshold(test.threshold)
            node = replace(node, test=replace(test, threshold=threshold))
        sides = node.question.sides(codes, rows)
        halves = [rows[sides == 0], rows[sides == 1]]
        sizes = [len(pd.unique(individuals[half])) for half in halves]
        if node.target.answers_with_a_mean and min(sizes) < gate.min_count:
            return passed(node.children[int(np.argmax(sizes))], rows)
        return node.with_children(list(map(passed, node.children, halves)))

    return passed(root, np.arange(len(codes)))


def naming_only_what_is_asked(root: Node, gate: Gate) -> tuple[Node, Gate]:
    """Of the uncounted columns, keep the categories that a test sets apart from the unseen ones."""
    named: dict[int, set[float]] = {j: set() for j in gate.uncounted}
    for node, _ in root.walk():
        if isinstance(node.test, ValueTest) and node.test.feature in named:
            named[node.test.feature].update(node.test.groups[1 - node.question.otherwise])
    new_codes = {
        j: {old: float(i) for i, old in enumerate(sorted(kept))} for j, kept in named.items()
    }

    def recoded(node: Node) -> Node:
        if isinstance(node.test, ValueTest) and node.test.feature in named:
            codes = new_codes[node.test.feature]
            groups = tuple(tuple(codes[old] for old in g if old in codes) for g in node.test.groups)
            node = replace(node, test=replace(node.test, groups=groups))
        return node.with_children(list(map(recoded, node.children)))

    features = [
        keeping(feature, named[j]) if j in named else feature
        for j, feature in enumerate(gate.schema.features)
    ]
    return recoded(root), gate.with_features(features)


def by_name_alone(schema: Schema, shown: list[str]) -> Schema:
    """The columns that are not `shown` lose their categories."""
    features = [
        f if f.name in shown or f.kind != "category" else keeping(f, ()) for f in schema.features
    ]
    return replace(schema, features=tuple(features))
