"""A tree's fidelity, with everything that is needed to judge the figure."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, r2_score

from xai_lib.phrases import amount_in_words, share_in_words, some_of
from xai_lib.surrogate.asking.grouping import WORTH_SAYING
from xai_lib.surrogate.measuring import intervals
from xai_lib.surrogate.measuring.intervals import Score, by_group
from xai_lib.tables.gate import MIN_COUNT
from xai_lib.tables.rounding import Rounding
from xai_lib.trees.rules import leaf_rules
from xai_lib.trees.targets import Classes
from xai_lib.trees.tree import Tree

POORLY_MATCHED = 0.7  # a class with less recall than this gets a warning
NAME_A_FOCUS = "To fit and judge the tree for one class, name it as the focus."
NO_INTERVAL = (np.nan, np.nan)


@dataclass(frozen=True, eq=False, repr=False)
class Fidelity:
    """How closely a tree copies its model, on `n_rows` "real" or "synthetic" `rows`.

    For classes, `value` is the share of rows on which the tree gives the model's answer, and
    `confusion` counts rows by the model's answer (down) and the tree's (across). With a `focus`,
    `precision`, `recall` and `f1` compare the tree with the model on that class.

    For numbers and probabilities, `value` is R², and `mae` the mean absolute error.

    `majority` is the `value`, and `constant_mae` the `mae`, of always giving the model's usual
    answer on these rows: its commonest class or its mean. A figure that does not apply is NaN, and
    so is `value` if the model only ever gave one answer.
    `interval`, `mae_interval`, `precision_interval` and `recall_interval` are 95% intervals. They
    count `n_groups` observations, since the rows of a group, or twins, are not independent.
    `by_rule` has each leaf's coverage and score.

    Where true answers were given, `truth` has the accuracy or R² of the model and of the tree.
    `drifted` names the columns in which these rows differ from those that were explained.
    """

    value: float
    interval: tuple[float, float]
    majority: float
    n_rows: int
    rows: str
    confusion: pd.DataFrame = field(repr=False)
    by_rule: pd.DataFrame = field(repr=False)
    mae: float = np.nan
    mae_interval: tuple[float, float] = NO_INTERVAL
    constant_mae: float = np.nan
    focus: Any = None
    precision: float = np.nan
    precision_interval: tuple[float, float] = NO_INTERVAL
    recall: float = np.nan
    recall_interval: tuple[float, float] = NO_INTERVAL
    f1: float = np.nan
    _by_answer: pd.DataFrame = field(default_factory=pd.DataFrame)
    truth: pd.DataFrame = field(default_factory=pd.DataFrame)
    drifted: tuple[str, ...] = ()
    n_groups: int = 0

    @classmethod
    def measure(
        cls,
        tree: Tree,
        X: Any,
        answers: np.ndarray,
        rows: str,
        *,
        focus: Any = None,
        sample_weight: np.ndarray | None = None,
        groups: np.ndarray | None = None,
        individuals: np.ndarray | None = None,
        min_count: int = MIN_COUNT,
    ) -> "Fidelity":
        """Compare the tree with the model's `answers` on the table X.

        :param tree: A `Tree`.
        :param X: The rows to judge it on.
        :param rows: What they are: "real" or "synthetic".
        :param focus: A class, whose precision and recall are wanted.
        :param sample_weight: How much each row counts.
        :param groups: A number for each row's group. By default every row is its own.
        :param individuals: A number for each row's individual. By default it is the group's.
        :param min_count: No number of the model's that fewer individuals share is named.
        :returns: A `Fidelity`.
        """
        codes, answers = tree.schema.encode(X), np.asarray(answers)
        weights = np.ones(len(codes)) if sample_weight is None else sample_weight
        groups = np.arange(len(codes)) if groups is None else groups
        if isinstance(tree.root.target, Classes):
            found = _of_classes(tree, codes, answers, weights, groups, rows, focus)
        else:
            bands = _bands(answers, groups if individuals is None else individuals, min_count)
            found = _of_numbers(tree, codes, answers, weights, groups, rows, bands)
        return replace(found, n_groups=len(np.unique(groups)))

    @property
    def per_class(self) -> pd.DataFrame:
        """For each answer of the model, how often the tree gives it too, and its precision.

        For numbers, the mean absolute error in each fifth of the model's answers.
        """
        return self._by_answer.copy()

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        return format(self.value, spec) if spec else repr(self)

    def __repr__(self) -> str:
        if np.isnan(self.value):
            return "The model gave the same answer to every row, so there is nothing to explain."
        sentences = self._about_numbers() if self.confusion.empty else self._about_classes()
        if self.focus is None and not self.interval[0] > self.majority:
            sentences.append("These rows do not show that the tree is any better than that.")
        if 0 < self.n_groups < (1 - WORTH_SAYING) * self.n_rows:
            sentences.append(f"The intervals count these rows as {self.n_groups:,} groups.")
        if self.rows == "synthetic":
            sentences.append("Fidelity on real rows is unknown, and may be much lower.")
        if len(self.truth):
            name, scores = next(self.truth.items())
            spell = share_in_words if name == "accuracy" else r2_in_words
            sentences.append(
                f"Against the true answers, the model's {name} is {spell(scores['the model'])}, "
                f"and the tree's {spell(scores['the tree'])}."
            )
        return " ".join(sentences + self._about_drift())

    def _about_drift(self) -> list[str]:
        moved = some_of([repr(name) for name in self.drifted])
        advice = "Check their units. If the change is real, explain the model again on such rows."
        return [f"These rows have drifted in {moved}. {advice}"] if self.drifted else []

    def _about_classes(self) -> list[str]:
        overall = [
            f"The tree agrees with the model on {share_in_words(self.value)} of {self.n_rows:,} "
            f"{self.rows} rows {_between(self.interval, share_in_words)}.",
            f"Always giving the model's usual answer gets {share_in_words(self.majority)}.",
        ]
        if self.focus is None:
            return overall
        recall = f"The model says {self.focus} to none of these rows, so recall is unknown."
        if not np.isnan(self.recall):
            recall = (
                f"Recall: the tree finds {share_in_words(self.recall)} of the "
                f"{self._by_answer['rows'][self.focus]:,} rows to which the model says "
                f"{self.focus} {_between(self.recall_interval, share_in_words)}."
            )
        precision = f"The tree says {self.focus} to none of them, so precision is unknown."
        if not np.isnan(self.precision):
            precision = (
                f"Precision: where the tree says {self.focus}, the model does so too in "
                f"{share_in_words(self.precision)} of rows "
                f"{_between(self.precision_interval, share_in_words)}."
            )
        return [precision, recall, *overall]

    def _about_numbers(self) -> list[str]:
        return [
            f"The tree matches the model with an R² of {r2_in_words(self.value)} on "
            f"{self.n_rows:,} {self.rows} rows {_between(self.interval, r2_in_words)}.",
            f"Its mean absolute error is {amount_in_words(self.mae)} "
            f"{_between(self.mae_interval, amount_in_words)}.",
            f"Always giving the model's mean answer gets an R² of {r2_in_words(self.majority)} "
            f"and an error of {amount_in_words(self.constant_mae)}.",
        ]

    def _poorly_matched(self, tree: Tree) -> list[str]:
        """A high total can hide a class that the tree seldom or never gives."""
        given = {tree.classes[leaf.label] for leaf in tree.root.leaves()}
        scores = self._by_answer.sort_values("fidelity", na_position="first")
        poor = [
            f"{label} (it finds {share_in_words(own.fidelity)} of {own.rows:,.0f} rows)"
            if label in given
            else f"{label} (it has no leaf)"
            for label, own in scores.iterrows()
            if label not in given or own.fidelity < POORLY_MATCHED
        ]
        said = f"The tree is a poor match for the class {some_of(poor)}. {NAME_A_FOCUS}"
        return [said] if poor else []


def headline(
    tree: Tree, codes: np.ndarray, answers: np.ndarray, weights: np.ndarray, focus: Any
) -> float:
    """The one figure that matters most: R², the F1 of a focus class, or else the agreement."""
    said = tree.answers_for(codes)
    if not isinstance(tree.root.target, Classes):
        return float(
            r2_score(answers, said, sample_weight=weights, multioutput="variance_weighted")
        )
    if focus is None:
        return float(np.average(said == answers, weights=weights))
    return float(
        f1_score(answers == focus, said == focus, sample_weight=weights, zero_division=np.nan)
    )


def pruned_scores(
    tree: Tree, rows: pd.DataFrame, answers: np.ndarray, weights: np.ndarray, focus: Any
) -> pd.Series:
    codes, scores = tree.schema.encode(rows), {}
    budgets = np.unique(np.geomspace(1, tree.n_leaves, 48).astype(int))
    for own in [*(tree.prune(n) for n in budgets if n < tree.n_leaves), tree]:
        scores[own.n_leaves] = headline(own, codes, answers, weights, focus)
    return pd.Series(scores, name="fidelity" if focus is None else "f1").rename_axis("leaves")


def r2_in_words(r2: float) -> str:
    """It says 1.00 only when it means it."""
    return ">0.99" if 0.995 <= r2 < 1 - 1e-9 else f"{round(r2, 2) + 0.0:.2f}".replace("-", "−")


def _between(ends: tuple[float, float], spell: Callable[[float], str]) -> str:
    return f"(95% interval: {spell(ends[0])} to {spell(ends[1])})"


def _of_classes(
    tree: Tree,
    codes: np.ndarray,
    answers: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray,
    rows: str,
    focus: Any,
) -> Fidelity:
    def agreement(chosen: np.ndarray) -> Score:
        return intervals.share(*by_group(weights[chosen], groups[chosen], agrees[chosen]))

    said = tree.answers_for(codes)
    agrees, labels = said == answers, pd.Index(tree.classes).union(pd.unique(answers), sort=False)
    model, ours = labels.get_indexer(answers), labels.get_indexer(said)
    counts = np.zeros((len(labels), len(labels)), dtype=int)
    np.add.at(counts, (model, ours), 1)
    constant = np.count_nonzero(tree.root.counts) == 1 and not tree.root.children and agrees.all()
    overall = intervals.UNKNOWN if constant else agreement(np.ones(len(agrees), bool))
    by_class = [
        _scores("fidelity", agreement, model == i)
        | dict(
            zip(("precision", "precision low", "precision high"), agreement(ours == i), strict=True)
        )
        for i in range(len(labels))
    ]
    fidelity = Fidelity(
        overall.value,
        overall[1:],
        float(np.bincount(model, weights).max() / weights.sum()),
        len(agrees),
        rows,
        pd.DataFrame(counts, labels.rename("model"), labels.rename("tree")),
        _by_rule(tree, codes, weights, "fidelity", agreement),
        _by_answer=pd.DataFrame(by_class, labels.rename("model")),
    )
    if focus is None:
        return fidelity
    precision, recall = agreement(said == focus), agreement(answers == focus)
    return replace(
        fidelity,
        focus=focus,
        precision=precision.value,
        precision_interval=precision[1:],
        recall=recall.value,
        recall_interval=recall[1:],
        f1=headline(tree, codes, answers, weights, focus),
    )


def _of_numbers(
    tree: Tree,
    codes: np.ndarray,
    answers: np.ndarray,
    weights: np.ndarray,
    groups: np.ndarray,
    rows: str,
    bands: dict[str, np.ndarray],
) -> Fidelity:
    """With several classes' probabilities, an error is the mean over the classes."""

    def error(chosen: np.ndarray) -> Score:
        sizes = np.abs(errors[chosen]).mean(axis=1)
        return intervals.mean(*by_group(weights[chosen], groups[chosen], sizes))

    model = answers.reshape(len(answers), -1)
    errors = tree.predictions_for(codes) - model
    spreads = (shifted := model - model[0]) - np.average(shifted, axis=0, weights=weights)
    squares = ((own**2).sum(axis=1) for own in (errors, spreads))
    r2 = intervals.r_squared(*by_group(weights, groups, *squares))
    mae = error(np.ones(len(model), bool))
    by_fifth = {name: _scores("mae", error, chosen) for name, chosen in bands.items()}
    return Fidelity(
        r2.value,
        r2[1:],
        np.nan if np.isnan(r2.value) else 0.0,
        len(model),
        rows,
        pd.DataFrame(),
        _by_rule(tree, codes, weights, "mae", error),
        mae.value,
        mae[1:],
        float(np.average(np.abs(spreads).mean(axis=1), weights=weights)),
        _by_answer=pd.DataFrame(by_fifth.values(), pd.Index(list(by_fifth), name="model")),
    )


def _bands(answers: np.ndarray, individuals: np.ndarray, min_count: int) -> dict[str, np.ndarray]:
    """The rows in about each fifth of the model's answers, under a name that gives no extreme."""
    level = answers.reshape(len(answers), -1).max(axis=1).astype(float)
    edges = Rounding.of(level, individuals, min_count).nearest(
        np.quantile(level, [0.2, 0.4, 0.6, 0.8])
    )
    spelt = {amount_in_words(edge): edge for edge in edges[edges < level.max()]}
    if not spelt:
        return {"anything": np.ones(len(level), bool)}
    words = list(spelt)
    names = [f"up to {words[0]}", *(f"{a} to {b}" for a, b in pairwise(words)), f"over {words[-1]}"]
    band = np.searchsorted(list(spelt.values()), level)
    return {name: band == i for i, name in enumerate(names) if (band == i).any()}


Scorer = Callable[[np.ndarray], Score]  # of the chosen rows


def _by_rule(
    tree: Tree, codes: np.ndarray, weights: np.ndarray, name: str, score: Scorer
) -> pd.DataFrame:
    lines = []
    for rule in leaf_rules(tree.root):
        chosen, answer = rule.admits(codes), tree.root.target.decode(rule.node.answer, tree.classes)
        line = {"rule": rule.in_words(tree.schema), "answer": answer}
        lines.append(
            line | {"coverage": weights @ chosen / weights.sum()} | _scores(name, score, chosen)
        )
    return pd.DataFrame(lines, pd.RangeIndex(1, len(lines) + 1))


def _scores(name: str, score: Scorer, chosen: np.ndarray) -> dict[str, Any]:
    return {"rows": int(chosen.sum())} | dict(
        zip((name, "low", "high"), score(chosen), strict=True)
    )
