from collections import Counter
from math import log2

import numpy as np
import pandas as pd
import pytest

import xai_lib as xai


def bits(labels):
    return -sum(n / len(labels) * log2(n / len(labels)) for n in Counter(labels).values())


def literal_answer(X, y, row):
    """The textbook recursion, followed only along one row's path."""
    majority = min(set(y), key=lambda label: (-sum(y == label), label))
    left = {
        name: round(sum(len(part) * bits(part) for _, part in y.groupby(X[name])), 9)
        for name in X
        if X[name].nunique() > 1
    }
    if y.nunique() == 1 or not left:
        return majority
    best = min(left, key=left.get)
    same = X[best] == row[best]
    return literal_answer(X[same], y[same], row) if same.any() else majority


def test_quinlans_figures_for_tennis():
    X, y = xai.load_dataset("play_tennis")
    assert xai.entropy(y) == pytest.approx(0.940, abs=1e-3)
    assert xai.gini(y) == pytest.approx(1 - (9 / 14) ** 2 - (5 / 14) ** 2)
    gains = [xai.information_gain(X[name], y) for name in X]
    assert gains == pytest.approx([0.246, 0.029, 0.151, 0.048], abs=1e-3)
    tree = xai.ID3Classifier().fit(X, y).tree_
    assert (tree.root_feature, tree.n_nodes, tree.n_leaves, tree.depth) == ("outlook", 8, 5, 2)


@pytest.mark.parametrize("seed", range(8))
def test_agrees_with_the_textbook_recursion(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.choice(list("abc"), (60, 4)), columns=list("pqrs"))
    y = pd.Series(rng.integers(3, size=40))
    expected = [literal_answer(X[:40], y, row) for _, row in X[35:].iterrows()]
    assert xai.ID3Classifier().fit(X[:40], y).predict(X[35:]).tolist() == expected


def test_an_unknown_value_gets_its_nodes_majority(zoo):
    X, y = zoo
    tree = xai.ID3Classifier().fit(X, y).tree_
    assert (tree.root_feature, tree.n_leaves, tree.depth) == ("legs", 14, 4)
    odd = X[:3].assign(legs=[3, np.nan, 2], hair=None)
    assert tree.predict(odd).tolist() == ["mammal", "mammal", "bird"]


def test_warns_of_a_measurement(rng):
    with pytest.warns(UserWarning, match="continuous: height"):
        xai.ID3Classifier().fit(pd.DataFrame({"height": rng.random(50)}), [0, 1] * 25)
