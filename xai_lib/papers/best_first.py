"""What TREPAN and ANN-DT share: a tree that asks the model for more rows at every node."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from xai_lib.arguments import require_count
from xai_lib.papers.oracle import Oracle
from xai_lib.trees.examples import Examples
from xai_lib.trees.finishing import recount
from xai_lib.trees.node import Node
from xai_lib.trees.rules import Rule
from xai_lib.trees.tests import Question
from xai_lib.trees.tree import MAX_DEPTH, Tree

LEAST_REAL_ROWS = 30  # to draw from; a node with fewer uses its parent's
MOST_DRAWS = 20  # times a node draws `min_rows` rows, to find enough that reach it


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
    turn = count()  # of equal promise, the earlier goes first

    def add(leaf: Frontier) -> Node:
        leaf.sample = _topped_up(leaf, oracle, draw, min_rows)
        node = leaf.rule.node
        node.stats = leaf.sample.leaf(leaf.sample.all_rows).stats
        if node.loss > 1e-9 and len(leaf.rule.conditions) < MAX_DEPTH:
            heapq.heappush(waiting, (-leaf.reach * node.loss / node.n_rows, next(turn), leaf))
        return node

    everywhere = Rule((), Node(oracle.real.target, np.empty(0)))
    root = add(Frontier(everywhere, oracle.real, oracle.real.codes))
    n_leaves = 1
    while waiting and n_leaves < max_leaves:
        *_, leaf = heapq.heappop(waiting)
        question = choose(leaf)
        if question:
            node = leaf.rule.node
            node.test, node.otherwise = question
            node.children = [add(_child(leaf, branch)) for branch in (0, 1)]
            n_leaves += 1
    root = recount(root, oracle.final, oracle.final.all_rows)
    return Tree(root, oracle.schema, oracle.classes)


def _child(parent: Frontier, branch: int) -> Frontier:
    node = parent.rule.node
    conditions = (*parent.rule.conditions, node.conditions()[branch])
    rule = Rule(conditions, Node(node.target, np.empty(0)))
    sample = parent.sample
    arrives = node.question.sides(sample.codes) == branch
    real = parent.real[rule.admits(parent.real)]
    return Frontier(
        rule,
        replace(sample, codes=sample.codes[arrives], answers=sample.answers[arrives]),
        real if len(real) >= LEAST_REAL_ROWS else parent.real,
        parent.reach * arrives.mean(),
    )


def _topped_up(leaf: Frontier, oracle: Oracle, draw: Draw, min_rows: int) -> Examples:
    """Rows that do not reach the leaf are thrown away before the model is asked."""
    sample = leaf.sample
    n_lacking = min_rows - len(sample)
    drawn = leaf.real[:0]
    for _ in range(MOST_DRAWS):
        if len(drawn) >= n_lacking:
            break
        codes = oracle.tidy(draw(leaf.real, min_rows))
        drawn = np.vstack([drawn, codes[leaf.rule.admits(codes)]])[:n_lacking]
    if not len(drawn):
        return sample
    codes, answers = oracle.answered(drawn)
    return replace(
        sample,
        codes=np.vstack([sample.codes, codes]),
        answers=np.concatenate([sample.answers, answers]),
    )
