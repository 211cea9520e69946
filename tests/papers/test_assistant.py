from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai
from xai_lib.papers.assistant import expected_error

UNPRUNED = {"min_gain": 0, "prune": False}


def bits_left(counts):
    return sum(-(n * np.log2(n / part.sum())) for part in counts for n in part if n)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("seed", range(5))
def test_the_subset_is_the_best_of_all(n_classes, seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"v": rng.choice(list("abcdefg"), 90)})
    y = rng.integers(n_classes, size=90)
    counts = pd.crosstab(X["v"], y)
    least = min(
        bits_left([counts.loc[list(part)].sum(), counts.drop(list(part)).sum()])
        for size in range(1, 4)
        for part in combinations(counts.index, size)
    )
    root = xai.AssistantClassifier(**UNPRUNED, max_depth=1).fit(X, y).tree_.root
    assert bits_left([child.counts for child in root.children]) == pytest.approx(least)


def test_finds_a_planted_subset_among_fifty_values(rng):
    values = rng.integers(50, size=3000)
    X = pd.DataFrame({"v": values.astype(str)})
    y = rng.integers(3, size=50)[values]
    model = xai.AssistantClassifier().fit(X, y)
    assert model.tree_.n_leaves == 3 and model.score(X, y) == 1


@pytest.mark.parametrize("seed", range(4))
def test_free_thresholds_agree_with_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((300, 3))
    y = X.sum(axis=1) + rng.normal(0, 0.3, 300) > 1.5
    ours = xai.AssistantClassifier(**UNPRUNED, max_depth=2).fit(X, y)
    theirs = DecisionTreeClassifier(criterion="entropy", max_depth=2).fit(X, y)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X))


def test_equal_intervals_cut_only_at_their_edges():
    X = pd.DataFrame({"x": np.arange(101.0)})
    model = xai.AssistantClassifier(intervals=5, **UNPRUNED).fit(X, X["x"] > 43)
    assert (model.predict(X) == (X["x"] > 40)).all()


def test_an_unknown_value_is_shared_as_its_class_is():
    X = pd.DataFrame({"test": ["high"] * 3 + ["low"] * 5 + [None]})
    y = ["ill"] * 4 + ["well"] * 4 + ["ill"]
    high, low = xai.AssistantClassifier(**UNPRUNED).fit(X, y).tree_.root.children
    assert [*high.counts, *low.counts] == pytest.approx([3.75, 0, 1.25, 4])


def test_pruning_by_hand():
    assert expected_error(np.array([4, 2])) == 3 / 8
    # As a leaf 3/9 = 0.333; as a test (3 × 2/5 + 4 × 2/6) / 7 = 0.362.
    X = pd.DataFrame({"v": list("aaabbbb")})
    y = [0, 0, 1, 0, 0, 0, 1]
    assert xai.AssistantClassifier(**UNPRUNED).fit(X, y).tree_.n_leaves == 2
    assert xai.AssistantClassifier(min_gain=0).fit(X, y).tree_.n_leaves == 1


def test_a_null_leaf_is_counted_apart_and_decided_by_naive_bayes():
    X = pd.DataFrame(
        {"size": ["large"] * 5 + ["small"] * 5, "colour": list("yyggr") + list("ggrrr")}
    )
    y = ["melon"] * 5 + ["grape"] * 2 + ["cherry"] * 3
    tree = xai.AssistantClassifier(**UNPRUNED).fit(X, y).tree_
    assert (tree.n_leaves, tree.n_null_leaves, tree.n_nodes) == (3, 1, 5)
    case = pd.DataFrame({"size": ["small"], "colour": ["y"]})
    # For cherry, grape and melon, by Laplace's rule: the class, then "small", then "y".
    odds = np.array([4 * 4 / 5 * 1 / 5, 3 * 3 / 4 * 1 / 4, 6 * 1 / 7 * 3 / 7])
    assert tree.predict_proba(case)[0] == pytest.approx(odds / odds.sum())


@pytest.mark.parametrize("bad", [{"intervals": 1}, {"min_gain": -1}, {"max_majority": 2}])
def test_a_bad_setting_is_named(bad, zoo):
    with pytest.raises(ValueError, match=next(iter(bad))):
        xai.AssistantClassifier(**bad).fit(*zoo)
