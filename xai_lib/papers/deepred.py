"""DeepRED: rules for the last hidden layer, whose terms are substituted layer by layer."""

from functools import cache
from itertools import product
from typing import Any

from xai_lib.papers.hidden_layers import OpenedNetwork, distinct
from xai_lib.papers.rule_set import Clause, RuleSet
from xai_lib.trees.conditions import Condition
from xai_lib.trees.rules import admitted, merged


def deepred(
    network: Any, X: Any, *, min_leaf_share: float = 0.05, max_rules: int = 10_000
) -> RuleSet:
    """DeepRED (Zilke, Loza Mencía and Janssen 2016). With one hidden layer, it is CRED.

    :param network: A fitted `MLPClassifier`, alone or at the end of a Pipeline.
    :param X: The rows that it was trained on, or others like them.
    :param min_leaf_share: The least share of the rows in a leaf of any tree on the way.
    :param max_rules: Once any step gives more rules than this, it stops with a ValueError.
    :returns: A `RuleSet` over the columns of X.
    """
    opened = OpenedNetwork(network, X, min_leaf_share, max_rules)

    @cache
    def one_layer_down(layer: int, term: Condition) -> list[Clause]:
        return opened.where(layer - 1, admitted([term], opened.codes[layer]))

    def substituted(layer: int, clause: Clause) -> list[Clause]:
        """Each term becomes an OR of clauses, and multiplying those out gives an OR again."""
        clauses = [clause._replace(conditions=())]
        for term in clause.conditions:
            alternatives = one_layer_down(layer, term)
            opened.require_budget(len(clauses) * len(alternatives))
            products = (_both(*pair) for pair in product(clauses, alternatives))
            clauses = list(filter(_can_be_met, products))
        return clauses

    last = len(opened.codes) - 1
    clauses = distinct(opened.clauses(last, opened.labels))
    for layer in range(last, 0, -1):
        lower: list[Clause] = []
        for clause in clauses:
            lower += substituted(layer, clause)
            opened.require_budget(len(lower))
        clauses = distinct(lower)
    return opened.rule_set(clauses)


def _both(clause: Clause, other: Clause) -> Clause:
    conditions = merged(clause.conditions + other.conditions)
    return Clause(conditions, clause.label, clause.confidence * other.confidence)


def _can_be_met(clause: Clause) -> bool:
    return all(term.missing or not term.only_missing for term in clause.conditions)
