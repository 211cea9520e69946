"""Rules from a network's hidden layers: DeepRED substitutes term by term, and ECLAIRE by clause."""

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
        found = [clause._replace(conditions=())]
        for term in clause.conditions:
            opened.require_budget(len(found) * len(one_layer_down(layer, term)))
            pairs, found = product(found, one_layer_down(layer, term)), []
            for own, other in pairs:
                both = merged(own.conditions + other.conditions)
                if not any(c.only_missing and not c.missing for c in both):  # can it be met?
                    found.append(Clause(both, own.label, own.confidence * other.confidence))
        return found

    last = len(opened.codes) - 1
    clauses = distinct(opened.clauses(last, opened.labels))
    for layer in range(last, 0, -1):
        lower: list[Clause] = []
        for clause in clauses:
            lower += substituted(layer, clause)
            opened.require_budget(len(lower))
        clauses = distinct(lower)
    return opened.rule_set(clauses)


def eclaire(
    network: Any, X: Any, *, min_leaf_share: float = 0.005, max_rules: int = 10_000
) -> RuleSet:
    """ECLAIRE (Zarlenga, Shams and Jamnik 2021): each hidden layer's rules, put in terms of X.

    :param network: A fitted `MLPClassifier`, alone or at the end of a Pipeline.
    :param X: The rows that it was trained on, or others like them.
    :param min_leaf_share: The least share of the rows in a leaf of any tree on the way.
    :param max_rules: Once there are more rules than this, it stops with a ValueError.
    :returns: A `RuleSet` over the columns of X.
    """
    opened = OpenedNetwork(network, X, min_leaf_share, max_rules)
    found: list[Clause] = []
    for layer, codes in list(enumerate(opened.codes))[1:]:
        for hidden in opened.clauses(layer, opened.labels):
            # Few rows meet any one clause, so without weights its tree would often be one leaf.
            for own in opened.where(0, admitted(hidden.conditions, codes), balanced=True):
                found.append(
                    Clause(own.conditions, hidden.label, own.confidence * hidden.confidence)
                )
            opened.require_budget(len(found))
    return opened.rule_set(found)
