"""TREPAN (Craven and Shavlik 1995): fresh queries at every node, and m-of-n tests."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.stats import chi2

from xai_lib.cards.priors import shuffled_rows
from xai_lib.papers.best_first import Frontier, grow_best_first
from xai_lib.papers.oracle import Oracle
from xai_lib.trees.binned import BinnedExamples, Terms
from xai_lib.trees.criteria import ENTROPY, impurity_left
from xai_lib.trees.exact_questions import shortened
from xai_lib.trees.m_of_n import Count, Literal, MOfNTest
from xai_lib.trees.quantities import columns_of
from xai_lib.trees.rules import Rule
from xai_lib.trees.tests import Question, ThresholdTest, ValueTest
from xai_lib.trees.tree import Tree

MOST_LITERALS = 6
SIGNIFICANCE = 0.05  # of a further literal's gain, shared among the columns that were tried


def trepan(
    model: Any,
    X: Any,
    max_leaves: int = 16,
    random_state: int | np.random.Generator | None = 0,
    *,
    min_rows: int = 5_000,
    m_of_n: bool = True,
) -> Tree:
    """A tree for a classifier, whose questions may be "at least 2 of these 3".

    :param model: A fitted classifier, or a function from rows to classes.
    :param X: The rows that it was trained on, or others like them.
    :param max_leaves: The most leaves that the tree may have.
    :param random_state: A seed or a generator.
    :param min_rows: Each node tops its rows up to this number, by asking the model about new ones.
    :param m_of_n: With False, every question is about one column.
    :returns: A `Tree`, whose nodes count the rows of X.
    """
    oracle = Oracle(model, X)
    rng = np.random.default_rng(random_state)
    if not oracle.output.is_label:
        raise TypeError("TREPAN needs a classifier, and this model gives numbers. Try ann_dt.")

    def draw(real: np.ndarray, n_rows: int) -> np.ndarray:
        """Each column by itself: a real value, and for a number, a kernel's noise as well."""
        values = shuffled_rows(real, n_rows, rng)
        widths = np.nan_to_num(np.fmax.reduce(real) - np.fmin.reduce(real)) / np.sqrt(len(real))
        return values + widths * ~oracle.card.discrete * rng.standard_normal(values.shape)

    def choose(leaf: Frontier) -> Question | None:
        data = BinnedExamples(leaf.sample)
        single = data.purest(leaf.sample.all_rows, Terms(np.arange(len(oracle.schema))), ENTROPY)
        if single is None:
            return None
        single = shortened(single, leaf.sample)
        compound = best_m_of_n(single, data, leaf.rule) if m_of_n else None
        return compound or single

    return grow_best_first(oracle, draw, choose, max_leaves, min_rows)


def best_m_of_n(single: Question, data: BinnedExamples, path: Rule) -> Question | None:
    """Climb from the single test, and from its opposite, one literal at a time.

    A column serves in only one m-of-n test on a path, or the rule could not be followed.
    """
    examples = data.examples
    counts = [term.feature for term in path.conditions if isinstance(term.feature, Count)]
    used = {j for count in counts for j in count.columns}
    columns = [j for j in range(len(examples.schema)) if j not in used]
    total = examples.leaf(examples.all_rows).stats.astype(float)
    least_bits = _significant_bits(len(examples.schema), n_classes=int(np.sum(total > 0)))

    def bits(test: MOfNTest) -> float:
        passing = examples.leaf(np.flatnonzero(test.branches(examples.codes, slice(None)))).stats
        return float(impurity_left(passing.astype(float), total, ENTROPY))

    def climb(test: MOfNTest) -> MOfNTest:
        while len(test.feature.literals) < MOST_LITERALS:
            better = min(_one_literal_more(test, data, columns), key=bits, default=test)
            if bits(test) - bits(better) < least_bits:
                break
            test = better
        return test

    literals = [literal for literal in _literals(single) if literal.column not in used]
    seeds = [MOfNTest(Count((literal,)), 1) for literal in literals]
    best = min(map(climb, seeds), key=bits, default=None)
    return Question(best, 0) if best and len(best.feature.literals) > 1 else None


def _significant_bits(n_columns: int, n_classes: int) -> float:
    """Twice a gain in nats is the statistic of the G-test, a form of the chi-squared test."""
    return chi2.isf(SIGNIFICANCE / n_columns, max(1, n_classes - 1)) / np.log(4)


def _one_literal_more(
    test: MOfNTest, data: BinnedExamples, columns: list[int]
) -> Iterator[MOfNTest]:
    """m of n + 1, and m + 1 of n + 1. Each can move only the rows that are one literal short."""
    counts = test.feature.values(data.examples.codes, slice(None))
    for m in (test.m, test.m + 1):
        undecided = np.flatnonzero(counts == m - 1).astype(np.uint32)
        if not len(undecided):
            continue
        for j in set(columns).difference(test.feature.columns):
            question = data.purest(undecided, Terms(np.array([j])), ENTROPY)
            if question:
                for literal in _literals(shortened(question, data.examples)):
                    yield MOfNTest(Count((*test.feature.literals, literal)), m)


def _literals(question: Question) -> list[Literal]:
    """One for each branch. Whether a value is missing makes none."""
    test = question.test
    if isinstance(test, ValueTest):
        return [Literal(test.feature, values=group) for group in test.groups if group]
    if isinstance(test, ThresholdTest) and not test.asks_if_missing:
        (column,) = columns_of(test.feature)
        return [Literal(column, test.threshold, above) for above in (False, True)]
    return []
