"""TREPAN and ANN-DT, each on a planted concept that suits it."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai
from tests.conftest import decide_loan
from xai_lib.trees.rules import leaf_rules

QUICK = {"min_rows": 1500}


def symptoms(seed, n=300):
    return pd.DataFrame(np.random.default_rng(seed).random((n, 6)) < 0.5, columns=list("abcdef"))


def two_of_three(X):
    return X[["a", "c", "e"]].sum(axis=1) >= 2


@pytest.fixture(scope="module")
def voting():
    return xai.trepan(two_of_three, symptoms(0), **QUICK)


def test_trepan_finds_two_of_three_in_one_question(voting):
    test = voting.root.test
    assert (voting.n_leaves, test.m, set(test.feature.columns)) == (2, 2, {0, 2, 4})
    assert (voting.predict(symptoms(1)) == two_of_three(symptoms(1))).all()
    assert "at least 2 of {" in str(voting) and "missing" not in str(voting)
    assert xai.trepan(two_of_three, symptoms(0), m_of_n=False, **QUICK).n_leaves == 6


def test_trepan_finds_thresholds_inside_an_m_of_n_test(rng):
    def model(X):
        return (X.a > 30) * 1 + (X.b <= 60) + (X.c > 50) >= 2

    X, later = (
        pd.DataFrame(rng.integers(100, size=(n, 4)), columns=list("abcd")) for n in (300, 2000)
    )
    tree = xai.trepan(model, X, 2, min_rows=4000)
    assert np.mean(tree.predict(later) == model(later)) > 0.98


def test_an_m_of_n_tree_is_saved_drawn_and_refused_if_damaged(voting):
    loaded = xai.Tree.from_json(voting.to_json())
    assert loaded.to_rules() == voting.to_rules() and "how many of 3 hold?" in loaded.to_svg()
    saved = json.loads(voting.to_json())
    saved["nodes"][0]["test"]["m"] = 4
    with pytest.raises(ValueError, match="asks for 4 of 3"):
        xai.Tree.from_json(json.dumps(saved))


@pytest.mark.parametrize("method", [xai.trepan, xai.ann_dt])
def test_queries_place_a_border_that_few_rows_cannot(method):
    X = pd.DataFrame({"a": np.linspace(0, 100, 6)})
    queried, plain = (method(lambda X: X.a > 43, X, 2, min_rows=n).root.test for n in (2000, 0))
    assert abs(queried.threshold - 43) < 1 < abs(plain.threshold - 43)


@pytest.mark.parametrize(
    "grow",
    [
        xai.trepan,
        xai.ann_dt,
        lambda *given, **settings: xai.ann_dt(*given, criterion="significance", **settings),
    ],
)
def test_every_kind_of_column_is_served_and_the_rules_agree_with_the_tree(grow, loans):
    X, y = loans
    tree = grow(decide_loan, X[:400], 12, **QUICK)
    assert tree.n_leaves <= 12 and tree.root.n_rows == 400
    assert np.mean(tree.predict(X[400:]) == y[400:]) > 0.85
    rules = leaf_rules(tree.root)
    met = np.array([rule.admits(tree.schema.encode(X)) for rule in rules])
    assert (met.sum(axis=0) == 1).all()
    assert (
        tree.classes[[rules[i].node.answer for i in met.argmax(axis=0)]] == tree.predict(X)
    ).all()
    assert (
        str(xai.Tree.from_json(tree.to_json()))
        == str(tree)
        == str(grow(decide_loan, X[:400], 12, **QUICK))
    )


def test_significance_sees_a_ripple_that_variance_misses(rng):
    def model(X):
        return np.sin(4 * np.pi * X[:, 0]) * np.sign(X[:, 2] - 0.5) + 0.5 * X[:, 1]

    X = rng.random((1000, 3))
    first = [
        xai.ann_dt(model, X, 2, criterion=c, **QUICK).root_feature
        for c in ("variance", "significance")
    ]
    assert first[0] == "x1" and first[1] != "x1"


def test_ann_dt_copies_a_regressor_and_trepan_refuses_one(rng):
    def model(X):
        return 0.5 + 10 * (X[:, 0] > 0.3) + 3 * (X[:, 1] > 0.7)

    X = rng.random((500, 3))
    assert np.abs(xai.ann_dt(model, X, 4, **QUICK).predict(X) - model(X)).mean() < 0.2
    with pytest.raises(TypeError, match="needs a classifier.*ann_dt"):
        xai.trepan(model, X)


def test_a_class_that_no_real_row_gets_is_kept_if_the_model_names_it():
    model = DecisionTreeClassifier().fit([[0.0], [1.0], [2.0]], ["low", "middle", "high"])
    X = np.array([[0.0], [2.0]] * 20)
    assert xai.trepan(model, X, **QUICK).classes.tolist() == ["high", "low", "middle"]
    assert xai.trepan(model.predict, X, **QUICK).classes.tolist() == ["high", "low"]
