"""What TREPAN and ANN-DT share: a tree that asks the model for more rows at every node."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_count
from xai_lib.cards.card import DataCard
from xai_lib.cards.priors import rounded
from xai_lib.models.teacher import Teacher, has_fractions
from xai_lib.tables.cautions import refuse_width
from xai_lib.tables.frames import as_table, has_names
from xai_lib.tables.labels import encode_labels
from xai_lib.trees.examples import Examples
from xai_lib.trees.finishing import recount
from xai_lib.trees.node import Node
from xai_lib.trees.rules import Rule
from xai_lib.trees.targets import Classes, Numbers, Scores, Target
from xai_lib.trees.tests import Question
from xai_lib.trees.tree import MAX_DEPTH, Tree

LEAST_REAL_ROWS = 30  # to draw from; a node with fewer uses its parent's
MOST_DRAWS = 20  # times a node draws `min_rows` rows, to find enough that reach it


class Oracle:
    """A model that answers encoded rows. With `soft`, it gives probabilities if it has any."""

    def __init__(self, model: Any, X: Any, soft: bool) -> None:
        self.teacher, table = Teacher(model).in_the_form_of(X), as_table(X)
        table = self.teacher.own_columns(table) if has_names(X) else table.to_numpy()
        refuse_width(table.shape[1])
        self.card, said = DataCard.from_extremes(table), self.teacher.predict(table)
        self.schema = self.card.schema
        codes, self.classes = self.schema.encode(table), np.empty(0)
        if self.teacher.interface.is_regressor or has_fractions(said):
            self.final = Examples(self.schema, codes, Numbers.around(said), said.astype(float))
        else:
            known = self.teacher.classes
            self.classes = encode_labels(said)[0] if known is None else known
            labels = pd.Index(self.classes).get_indexer(said)
            self.final = Examples(self.schema, codes, Classes(len(self.classes)), labels)
        self.target: Target = self.final.target
        self.real = self.final
        if soft and len(self.classes) and self.teacher.has_probabilities:
            self.target = Scores(len(self.classes) + 2)
            self.real = Examples(self.schema, codes, self.target, self.teacher.predict_proba(table))

    def ask(self, codes: np.ndarray) -> np.ndarray:
        """A class that a function never gave to a real row comes back as -1."""
        rows = self.schema.restore(codes)
        if isinstance(self.target, Scores):
            return self.teacher.predict_proba(rows)
        said = self.teacher.predict(rows)
        return pd.Index(self.classes).get_indexer(said) if len(self.classes) else said.astype(float)

    def tidy(self, codes: np.ndarray) -> np.ndarray:
        """Drawn rows within the bounds, with short numbers, and whole ones where those belong."""
        numbers = [feature.kind == "number" for feature in self.schema.features]
        with np.errstate(invalid="ignore"):
            short = np.where(numbers, rounded(codes, self.card), codes)
        return np.where(self.card.whole, short.round(), short).clip(self.card.low, self.card.high)


@dataclass(eq=False)
class Frontier:
    """A leaf that may yet be split. A share `reach` of all rows comes to it, along the `rule`."""

    rule: Rule
    sample: Examples
    real: np.ndarray  # the encoded real rows that new ones are modelled on
    reach: float = 1.0


Draw = Callable[[np.ndarray, int], np.ndarray]  # real rows, a number -> that many new rows
Choose = Callable[[Frontier], Question | None]


def grow_best_first(
    oracle: Oracle, draw: Draw, choose: Choose, max_leaves: int, min_rows: int
) -> Tree:
    """Always split the leaf where most is to be gained: its reach times its loss for each row."""
    require_count("max_leaves", max_leaves, 1)
    require_count("min_rows", min_rows, 0)
    waiting: list[tuple[float, int, Frontier]] = []
    turn = count()

    def add(leaf: Frontier) -> Node:
        leaf.sample = _topped_up(leaf, oracle, draw, min_rows)
        node = leaf.rule.node
        node.stats = leaf.sample.leaf(np.arange(len(leaf.sample))).stats
        if node.loss > 1e-9 and len(leaf.rule.conditions) < MAX_DEPTH:
            heapq.heappush(waiting, (-leaf.reach * node.loss / node.n_rows, next(turn), leaf))
        return node

    root = add(Frontier(Rule((), Node(oracle.target, np.empty(0))), oracle.real, oracle.real.codes))
    while waiting and max_leaves > 1:
        leaf = heapq.heappop(waiting)[-1]
        if question := choose(leaf):
            node, max_leaves = leaf.rule.node, max_leaves - 1
            node.test, node.otherwise = question
            node.children = [add(_child(leaf, branch)) for branch in (0, 1)]
    return Tree(
        recount(root, oracle.final, np.arange(len(oracle.final))), oracle.schema, oracle.classes
    )


def _child(parent: Frontier, branch: int) -> Frontier:
    node, sample = parent.rule.node, parent.sample
    rule = Rule(
        (*parent.rule.conditions, node.conditions()[branch]), Node(node.target, np.empty(0))
    )
    own, real = node.question.sides(sample.codes) == branch, parent.real[rule.admits(parent.real)]
    return Frontier(
        rule,
        replace(sample, codes=sample.codes[own], answers=sample.answers[own]),
        real if len(real) >= LEAST_REAL_ROWS else parent.real,
        parent.reach * own.mean(),
    )


def _topped_up(leaf: Frontier, oracle: Oracle, draw: Draw, min_rows: int) -> Examples:
    """Rows that do not reach the leaf are thrown away before the model is asked."""
    sample, drawn = leaf.sample, leaf.real[:0]
    for _ in range(MOST_DRAWS):
        if len(sample) + len(drawn) < min_rows:
            codes = oracle.tidy(draw(leaf.real, min_rows))
            drawn = np.vstack([drawn, codes[leaf.rule.admits(codes)]])[: min_rows - len(sample)]
    if not len(drawn):
        return sample
    answers = oracle.ask(drawn)
    known = answers >= 0 if isinstance(oracle.target, Classes) else slice(None)
    codes = np.vstack([sample.codes, drawn[known]])
    return replace(sample, codes=codes, answers=np.concatenate([sample.answers, answers[known]]))
