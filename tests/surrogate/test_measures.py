import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from xai_lib.studies import importance
from xai_lib.surrogate.measuring import measures

X = pd.DataFrame({"x": [1, 2, 3, 4]})


def above(limit):
    return lambda rows: rows["x"] > limit


def test_scores_by_hand():
    truth = [False, False, False, True]
    assert measures.accuracy(above(1), X, truth) == 0.5
    assert measures.fidelity(above(1), above(2), X) == 0.75
    assert measures.macro_f1(above(2), X, truth) == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert measures.distribution_distances(X, X + 2)["x"] == 0.5


def test_r2_by_hand():
    """The teacher gives 0, 0, 0, 1, and the student 0, 0, 1/2, 1/2."""
    teacher = DecisionTreeClassifier().fit(X, X["x"] > 3)
    student = DecisionTreeClassifier(min_samples_leaf=2).fit(X, X["x"] > 3)
    assert measures.probability_r2(student, teacher, X) == pytest.approx(1 - 0.5 / 0.75)
    assert measures.probability_r2(teacher, student, X) == pytest.approx(1 - 0.5 / 0.25)


def test_chance_similarity_is_what_random_rankings_get(rng):
    pairs = rng.random((400, 2, 28))
    seen = [importance.top_k_similarity(*map(pd.Series, pair)) for pair in pairs]
    assert np.mean(seen) == pytest.approx(importance.chance_similarity(28), abs=0.02)


def test_shap_finds_the_one_feature_that_counts(rng):
    rows = pd.DataFrame(rng.random((200, 3)), columns=list("abc"))
    found = importance.shap_importance(DecisionTreeClassifier().fit(rows, rows["b"] > 0.5), rows)
    assert found["b"] == pytest.approx(0.5, abs=0.06) and found[["a", "c"]].max() < 1e-9
