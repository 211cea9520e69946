"""ECLAIRE: rules from each hidden layer by itself, put in terms of the table clause by clause."""

from typing import Any

from xai_lib.papers.hidden_layers import OpenedNetwork
from xai_lib.papers.rule_set import Clause, RuleSet
from xai_lib.trees.rules import admitted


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
    clauses: list[Clause] = []
    for layer in range(1, len(opened.codes)):
        for hidden in opened.clauses(layer, opened.labels):
            holds = admitted(hidden.conditions, opened.codes[layer])
            # Few rows meet any one clause, so without weights its tree would often be one leaf.
            for visible in opened.where(0, holds, balanced=True):
                confidence = visible.confidence * hidden.confidence
                clauses.append(Clause(visible.conditions, hidden.label, confidence))
            opened.require_budget(len(clauses))
    return opened.rule_set(clauses)
