"""A network's layers as tables, and trees that predict one layer's conditions from another."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.pipeline import Pipeline
from sklearn.utils.class_weight import compute_sample_weight

from xai_lib.arguments import require_count, require_share
from xai_lib.papers.oracle import Oracle
from xai_lib.papers.rule_set import Clause, RuleSet
from xai_lib.tables.schema import Schema
from xai_lib.trees.binned import BinnedExamples
from xai_lib.trees.conditions import Condition
from xai_lib.trees.exact_questions import shortened
from xai_lib.trees.examples import Examples
from xai_lib.trees.node import Node
from xai_lib.trees.pruning import best_pruning
from xai_lib.trees.rules import leaf_rules
from xai_lib.trees.search import Limits, Search
from xai_lib.trees.targets import Classes

MOST_LEAVES = 256
MOST_LEVELS = 20
ACTIVATIONS = {
    "relu": lambda z: np.maximum(z, 0),
    "tanh": np.tanh,
    "logistic": expit,
    "identity": np.asarray,
}


def hidden_layers(network: Any, X: Any) -> list[np.ndarray]:
    """What each hidden layer of an MLP gives for these rows, after any steps of its pipeline."""
    network = getattr(network, "best_estimator_", network)
    if isinstance(network, Pipeline):
        inputs = network[:-1].transform(deepcopy(X)) if len(network) > 1 else X
        return hidden_layers(network[-1], inputs)
    if not all(hasattr(network, name) for name in ("coefs_", "intercepts_", "activation")):
        raise TypeError(
            "This method reads the layers of a fitted MLPClassifier, alone or at the end of a "
            f"Pipeline, and was given a {type(network).__name__}. trepan takes any model."
        )
    layers = [X.to_numpy(float) if isinstance(X, pd.DataFrame) else X]
    for weights, biases in zip(network.coefs_[:-1], network.intercepts_, strict=False):
        layers.append(ACTIVATIONS[network.activation](layers[-1] @ weights + biases))
    return layers[1:]


class OpenedNetwork:
    """Layer 0 is the user's table, in its own units. The `labels` are the network's."""

    def __init__(self, network: Any, X: Any, min_leaf_share: float, max_rules: int) -> None:
        require_share("min_leaf_share", min_leaf_share)
        require_count("max_rules", max_rules, 1)
        oracle = Oracle(network, X)
        hidden = hidden_layers(oracle.teacher.innermost_model, oracle.teacher.as_expected(X))
        if not oracle.output.is_label:
            raise TypeError("Rules need a classifier, and this network gives numbers. Try ann_dt.")
        self.oracle = oracle
        self.limits = Limits(MOST_LEAVES, MOST_LEVELS, min_leaf_share)
        self.max_rules = max_rules
        self.labels = oracle.real.answers
        self.codes = [oracle.real.codes, *hidden]
        self._has_gaps = [np.isnan(codes).any(axis=0).tolist() for codes in self.codes]
        schemas = [oracle.schema, *map(Schema.infer, hidden)]
        self._binned = [
            BinnedExamples(Examples(schema, codes, oracle.real.target, self.labels))
            for schema, codes in zip(schemas, self.codes, strict=True)
        ]

    def clauses(self, layer: int, labels: np.ndarray, balanced: bool = False) -> list[Clause]:
        """The leaves of a tree from one layer to these labels."""
        data = self._binned[layer].relabelled(Classes(max(2, labels.max() + 1)), labels.astype(int))
        if balanced:
            data = data.reweighted(compute_sample_weight("balanced", labels))
        clauses = []
        for rule in leaf_rules(self._greedy_tree(data)):
            terms = tuple(self._with_real_gaps(term, layer) for term in rule.conditions)
            clauses.append(Clause(terms, int(rule.node.answer), rule.node.prediction.max()))
        return clauses

    def where(self, layer: int, holds: np.ndarray, balanced: bool = False) -> list[Clause]:
        """Clauses of one layer that together say where something holds."""
        return [clause for clause in self.clauses(layer, holds, balanced) if clause.label]

    def require_budget(self, n_rules: int) -> None:
        if n_rules > self.max_rules:
            raise TooManyRules(
                f"The rules passed max_rules={self.max_rules:,}. Raise that, or raise "
                "min_leaf_share to make each layer's trees smaller."
            )

    def rule_set(self, clauses: Iterable[Clause]) -> RuleSet:
        default = int(np.bincount(self.labels).argmax())
        return RuleSet(distinct(clauses), default, self.oracle.schema, self.oracle.classes)

    def _greedy_tree(self, data: BinnedExamples) -> Node:
        """With short thresholds, and without any split that changes no answer."""
        features = np.arange(len(data.examples.schema))
        search = Search(data, features, self.limits, np.random.default_rng(0))
        root = best_pruning(search.grow(search.rows, MOST_LEAVES, MOST_LEVELS), MOST_LEAVES)
        for node, _ in root.walk():
            if node.test:
                node.test, node.otherwise = shortened(node.question, data.examples)
        return root

    def _with_real_gaps(self, term: Condition, layer: int) -> Condition:
        """Where a column has no gaps, "or missing" would keep impossible rules alive."""
        return replace(term, missing=term.missing and self._has_gaps[layer][term.feature])


class TooManyRules(ValueError):
    """An extraction passed its budget."""


def distinct(clauses: Iterable[Clause]) -> tuple[Clause, ...]:
    """Of those that say the same, the most confident."""
    by_confidence = sorted(clauses, key=lambda clause: clause.confidence)
    by_meaning = {(frozenset(clause.conditions), clause.label): clause for clause in by_confidence}
    return tuple(by_meaning.values())
