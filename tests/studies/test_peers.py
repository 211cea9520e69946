"""The peers, against small fakes that grow scikit-learn's trees.

Each fake has the names, the order of arguments and the demands on its input that are in the source
of trustee 1.2.0, pycontree 1.0.8, pystreed 1.4.0, licketysplit 0.2.1 or imodels 3.0.4. It leaves
out the arguments that we do not give.
"""

import sys
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from xai_lib.studies import peers, tuning


class Greedy:
    def grow(self, X, y, **limits):
        assert np.issubdtype(y.dtype, np.integer)
        self.tree = DecisionTreeClassifier(random_state=0, **limits).fit(X, y)
        return self

    def predict(self, X):
        return self.tree.predict(X)


class ClassificationTrustee:
    def __init__(self, expert, logger=None):
        self.expert = expert

    def fit(self, X, y, top_k=10, max_leaf_nodes=None, *, num_iter=50, num_samples=2000):
        """It asks about a data frame, draws from NumPy's global generator, and returns nothing."""
        rows, _ = train_test_split(pd.DataFrame(X), train_size=0.7)
        rows = rows.sample(num_samples, replace=False)
        self.tree = DecisionTreeClassifier(max_leaf_nodes=max_leaf_nodes, random_state=0)
        self.tree.fit(rows.to_numpy(), self.expert.predict(rows))

    def explain(self, top_k=10):
        return self.tree, "the top-k pruning of the tree", 1.0, 1.0


class ConTree(Greedy):
    def __init__(self, max_depth=3, *, time_limit=600):
        assert time_limit > 0
        self.max_depth = max_depth

    def fit(self, X, y):
        return self.grow(X, y, max_depth=self.max_depth)

    def get_num_leaf_nodes(self):
        return self.tree.get_n_leaves()


class STreeDClassifier(Greedy):
    def __init__(self, *, max_depth=3, max_num_nodes=None, time_limit=600, random_seed=27):
        assert time_limit > 0 and max_num_nodes < 2**max_depth
        self.limits = {"max_depth": max_depth, "max_leaf_nodes": max_num_nodes + 1}

    def fit(self, X, y):
        assert np.isin(X, [0, 1]).all()  # it would cut any other column at its own thresholds
        return self.grow(X, y, **self.limits)

    def is_fitted(self):
        return hasattr(self, "tree")

    def get_n_leaves(self):
        return self.tree.get_n_leaves()


class ThresholdGuessBinarizer:
    def __init__(self, *, n_estimators=100, max_depth=3, random_state=0, column_elimination=True):
        pass

    def fit_transform(self, X, y):
        return self.transform(X)

    def transform(self, X):
        return np.hstack([threshold >= X for threshold in np.arange(0.5, 9)]).astype(float)


class LicketySPLITClassifier(Greedy):
    def __init__(self, *, lambda_leaf=0.01, depth_budget=3):
        self.limits = {"ccp_alpha": lambda_leaf, "max_depth": depth_budget}

    def fit(self, X, y):
        assert np.isin(X, [0, 1]).all()
        return self.grow(X, y, **self.limits)

    def leaf_actions(self):
        nodes = self.tree.tree_
        return nodes.value[nodes.feature < 0].argmax(axis=-1).ravel().tolist()


class FIGSClassifier(Greedy):
    def __init__(self, max_rules=12, max_trees=None, min_impurity_decrease=0.0, random_state=None):
        self.max_rules = max_rules

    def fit(self, X, y):
        self.grow(X, y, max_leaf_nodes=self.max_rules + 1)
        self.trees_ = [self.tree]
        self.complexity_ = self.tree.get_n_leaves() - 1
        return self


FAKES = {
    "trustee": [ClassificationTrustee],
    "pycontree": [ConTree],
    "pystreed": [STreeDClassifier],
    "licketysplit": [ThresholdGuessBinarizer, LicketySPLITClassifier],
    "imodels": [FIGSClassifier],
}


@pytest.fixture(autouse=True)
def fake_packages(monkeypatch):
    for package, classes in FAKES.items():
        members = {fake.__name__: fake for fake in classes}
        monkeypatch.setitem(sys.modules, package, SimpleNamespace(**members))


def table(seed):
    rng = np.random.default_rng(seed)
    numbers = pd.DataFrame(rng.integers(10, size=(500, 2)), columns=["a", "b"])
    return numbers.assign(job=rng.choice(["x", "y", "z"], len(numbers)))


def three_leaves(X):
    return np.where(X["job"] == "x", "refer", np.where(X["a"] > 4, "yes", "no"))


def many_leaves(X):
    return np.where(X["a"] + 2 * (X["job"] == "x") > X["b"], "yes", "no")


def entry_for(rule, max_leaves=8):
    return tuning.Entry(SimpleNamespace(predict=rule), table(0), max_leaves, seed=0)


@pytest.mark.parametrize("name", peers.PACKAGES)
def test_a_peer_takes_new_rows_with_text_and_gives_the_teachers_classes(name):
    student = tuning.tuned(getattr(peers, name), entry_for(three_leaves)).student
    assert student.predict(table(1)).tolist() == three_leaves(table(1)).tolist()
    assert tuning.size_of(student) == {"leaves": 3, "conditions": 2}


@pytest.mark.parametrize("name", peers.PACKAGES)
def test_a_peer_is_given_its_budget_of_leaves_and_no_more(name):
    students = [student for _, student in getattr(peers, name)(entry_for(many_leaves)) if student]
    assert max(student.n_leaves for student in students) == 8


def test_trustee_is_repeatable_and_asks_the_teacher_only_once():
    rule = Mock(side_effect=many_leaves)
    entry = entry_for(rule, max_leaves=30)
    first, second = (next(peers.trustee(entry))[1].predict(table(1)) for _ in range(2))
    assert first.tolist() == second.tolist() and rule.call_count == 1


def test_streed_with_no_tree_in_the_time_gives_no_student(monkeypatch):
    monkeypatch.setattr(STreeDClassifier, "fit", lambda self, X, y: self)
    result = tuning.tuned(peers.streed, entry_for(three_leaves))
    assert result.student is None and result.tried == 4


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "pycontree", None)
    with pytest.raises(ImportError, match=r"pip install pycontree\.$"):
        next(peers.contree(entry_for(three_leaves)))
