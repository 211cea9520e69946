"""A tree's fidelity, with everything that is needed to judge the figure."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from xai_lib.trees.phrases import share_in_words
from xai_lib.trees.rules import leaf_rules
from xai_lib.trees.tree import Tree


def interval(n_agreed: int, n_rows: int) -> tuple[float, float]:
    """Wilson's 95% interval, which stays honest for few rows and near 100%."""
    if not n_rows:
        return 0.0, 1.0
    low, high = binomtest(int(n_agreed), int(n_rows)).proportion_ci(method="wilson")
    return float(low), float(high)


@dataclass(frozen=True, eq=False, repr=False)
class Fidelity:
    """The share of rows on which the tree gives the model's answer.

    `rows` is "real" or "synthetic". `majority` is the score for always giving the model's usual
    answer. `value` is NaN if the model only ever gave one answer. `confusion` counts rows by the
    model's answer (down) and the tree's (across).
    """

    value: float
    interval: tuple[float, float]
    majority: float
    n_rows: int
    rows: str
    confusion: pd.DataFrame = field(repr=False)
    by_rule: pd.DataFrame = field(repr=False)

    @classmethod
    def measure(cls, tree: Tree, X: Any, answers: np.ndarray, rows: str) -> "Fidelity":
        codes = tree.schema.encode(X)
        said = tree._answers(codes)
        agrees = said == answers
        labels = pd.Index(tree.classes).union(pd.unique(answers), sort=False)
        counts = np.zeros((len(labels), len(labels)), dtype=int)
        np.add.at(counts, (labels.get_indexer(answers), labels.get_indexer(said)), 1)
        confusion = pd.DataFrame(counts, labels.rename("model"), labels.rename("tree"))
        constant = (
            np.count_nonzero(tree.root.counts) == 1 and not tree.root.children and agrees.all()
        )
        rules = []
        for rule in leaf_rules(tree.root):
            text = {"rule": rule.in_words(tree.schema), "answer": tree.classes[rule.node.label]}
            own = agrees[rule.admits(codes)]
            rules.append(text | {"coverage": len(own) / len(agrees)} | _scores(own.sum(), len(own)))
        return cls(
            value=np.nan if constant else float(agrees.mean()),
            interval=(np.nan, np.nan) if constant else interval(agrees.sum(), len(agrees)),
            majority=float(np.mean(answers == tree.classes[tree.root.counts.argmax()])),
            n_rows=len(agrees),
            rows=rows,
            confusion=confusion,
            by_rule=pd.DataFrame(rules, pd.RangeIndex(1, len(rules) + 1)),
        )

    @property
    def per_class(self) -> pd.DataFrame:
        """For each answer of the model, how often the tree gives it too."""
        scores = map(_scores, np.diag(self.confusion), self.confusion.sum(axis=1))
        return pd.DataFrame(scores, self.confusion.index)

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        if np.isnan(self.value):
            return "The model gave the same answer to every row, so there is nothing to explain."
        low, high = map(share_in_words, self.interval)
        sentences = [
            f"The tree agrees with the model on {share_in_words(self.value)} of {self.n_rows:,} "
            f"{self.rows} rows (95% interval: {low} to {high}).",
            f"Always giving the model's usual answer gets {share_in_words(self.majority)}.",
        ]
        if self.interval[0] <= self.majority:
            sentences.append("These rows do not show that the tree is any better than that.")
        if self.rows == "synthetic":
            sentences.append("Fidelity on real rows is unknown, and may be much lower.")
        return " ".join(sentences)


def _scores(n_agreed: int, n_rows: int) -> dict[str, Any]:
    low, high = interval(n_agreed, n_rows)
    share = n_agreed / n_rows if n_rows else np.nan
    return {"rows": int(n_rows), "fidelity": share, "low": low, "high": high}
