"""What stays the same when a model is explained again with other seeds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from xai_lib.phrases import some_of
from xai_lib.surrogate.why.advice import distances
from xai_lib.trees.rules import leaf_rules
from xai_lib.trees.tree import Tree

SAME_RULE = 0.7  # of the rows that either of two rules covers, both cover this share


@dataclass(frozen=True, eq=False, repr=False)
class Stability:
    """How a tree compares with those from other seeds. Believe what recurs.

    `runs` has each other tree's first question and fidelity, and its agreement with this tree.
    `columns` has the share of them that ask about each column, and the share that ask it first.
    `rules` has, for each rule of this tree, the share that have much the same rule, and how often
    they give its rows its answer.
    """

    runs: pd.DataFrame
    columns: pd.DataFrame
    rules: pd.DataFrame

    def __repr__(self) -> str:
        always = [str(name) for name in self.columns.index[self.columns["asked"] == 1]]
        firsts, recurring = self.runs["first question"].nunique(), self.rules["recurs"] >= 0.5
        return (
            f"{len(self.runs)} other seeds give trees that agree with this one on "
            f"{self.runs['agreement'].mean():.0%} of rows. "
            + (f"They open with {firsts} different questions. " if firsts > 1 else "")
            + (f"All ask about {some_of(always)}. " if always else "No column is in them all. ")
            + f"Of this tree's {len(recurring)} rules, {recurring.sum()} recur in at least half."
        )


def compare_trees(
    tree: Tree, others: dict[int, tuple[Tree, float]], rows: pd.DataFrame, tolerance: float
) -> Stability:
    """`others` has each seed's tree and fidelity. Answers within the `tolerance` are the same."""
    ours, said = _leaves(tree, rows), tree.predict(rows)
    sizes, runs, asked, recurs, agrees = ours.sum(axis=1), [], [], [], []
    for seed, (other, fidelity) in others.items():
        theirs = _leaves(other, rows)
        alike = distances(tree, said, other.predict(rows)) <= tolerance
        both = (ours * alike) @ theirs.T
        either = sizes[:, None] + theirs.sum(axis=1) - ours @ theirs.T
        recurs.append((both / either.clip(1)).max(axis=1) >= SAME_RULE)
        agrees.append(ours @ alike / np.where(sizes, sizes, np.nan))
        asked += [other.schema.names[j] for j in other.columns_asked]
        runs.append((seed, other.root_feature or "none", other.n_leaves, fidelity, alike.mean()))
    table = pd.DataFrame(
        runs, columns=["seed", "first question", "leaves", "fidelity", "agreement"]
    )
    counts = {
        "asked": pd.Series(asked).value_counts(),
        "first": table["first question"].value_counts(),
    }
    columns = pd.DataFrame(counts).dropna(subset="asked").fillna(0) / len(others)
    rules = {"recurs": np.mean(recurs, axis=0), "agreement": np.mean(agrees, axis=0)}
    return Stability(
        table.set_index("seed"),
        columns.sort_values(["asked", "first"], ascending=False),
        pd.DataFrame(rules, pd.RangeIndex(1, len(ours) + 1)),
    )


def _leaves(tree: Tree, rows: pd.DataFrame) -> np.ndarray:
    codes = tree.schema.encode(rows)
    return np.array([rule.admits(codes) for rule in leaf_rules(tree.root)], dtype=float)
