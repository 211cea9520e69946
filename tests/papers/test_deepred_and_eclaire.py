"""DeepRED and ECLAIRE, on networks whose weights are set by hand and on trained ones."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai
from xai_lib.papers.distillation import distil, soften
from xai_lib.papers.hidden_layers import hidden_layers
from xai_lib.studies.trials import new_teacher

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
X = pd.DataFrame(np.random.default_rng(0).integers(100, size=(2000, 3)), columns=["a", "b", "c"])
BOTH = (X.a > 30) & (X.b > 60)


def wired(depth):
    """Two units fire for a > 30 and b > 60, later ones pass that on, and the last needs both."""
    network = MLPClassifier((2,) * depth, activation="logistic", max_iter=1).fit(X, BOTH)
    network.coefs_ = [80 * np.eye(3, 2), *[80 * np.eye(2)] * (depth - 1), np.full((2, 1), 10.0)]
    network.intercepts_ = [
        -80 * np.array([30.5, 60.5]),
        *[np.full(2, -40.0)] * (depth - 1),
        np.array([-15.0]),
    ]
    assert (network.predict(X) == BOTH).all()
    return network


@pytest.mark.parametrize("depth", [1, 3])
@pytest.mark.parametrize("method", [xai.deepred, xai.eclaire])
def test_a_planted_conjunction_comes_back(method, depth):
    rules = method(wired(depth), X)
    (line,) = [line for line in str(rules).splitlines() if "THEN True" in line]
    assert set(line[3:].split(" THEN")[0].replace(" (or missing)", "").split(" AND ")) == {
        "a > 30.5",
        "b > 60.5",
    }
    assert (rules.n_rules, rules.n_conditions) == (3, 5) and (rules.predict(X) == BOTH).all()


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic", "identity"])
def test_the_hidden_layers_lead_to_the_network_s_own_answer(activation):
    network = make_pipeline(StandardScaler(), MLPClassifier((5, 4), activation, max_iter=5)).fit(
        X, BOTH
    )
    last = hidden_layers(network, X)[-1] @ network[-1].coefs_[-1] + network[-1].intercepts_[-1]
    assert np.allclose(1 / (1 + np.exp(-last[:, 0])), network.predict_proba(X)[:, 1])


@pytest.fixture(scope="module")
def trained():
    table = X.assign(job=np.where(X.c % 2, "nurse", "clerk"))
    y = np.select([(table.job == "nurse") & (X.a > 50), X.a + X.b > 110], ["ask", "yes"], "no")
    return new_teacher("MLP", 0, (12, 8), epochs=150).fit(table, y), table


@pytest.mark.parametrize("method", [xai.deepred, xai.eclaire])
def test_rules_from_a_pipeline_speak_of_the_table(method, trained):
    network, table = trained
    rules = method(network, table[:1500].iloc[:, ::-1].assign(spare=1))
    assert np.mean(rules.predict(table[1500:]) == network.predict(table[1500:])) > 0.8
    assert "job = nurse" in str(rules) and len(str(rules).splitlines()) == rules.n_rules + 1


@pytest.mark.parametrize("method", [xai.deepred, xai.eclaire])
def test_a_run_past_its_budget_and_a_model_without_layers_are_refused(method, trained):
    with pytest.raises(ValueError, match="passed max_rules=3"):
        method(*trained, max_rules=3)
    with pytest.raises(TypeError, match="MLPClassifier.*RandomForestClassifier"):
        method(RandomForestClassifier(2).fit(X, BOTH), X)


def test_soft_targets_reach_a_student_that_can_then_be_opened():
    teacher = RandomForestClassifier(10, random_state=0).fit(X.to_numpy() / 50, BOTH)
    rows = X.to_numpy() / 50
    targets = soften(teacher.predict_proba(rows), 2)
    student = distil(
        MLPClassifier((8,), solver="lbfgs", random_state=0), rows, targets, teacher.classes_
    )
    assert np.mean(xai.eclaire(student, rows).predict(rows) == BOTH) > 0.9
    stump = distil(DecisionTreeClassifier(min_samples_split=10**6), rows, targets, teacher.classes_)
    assert np.allclose(stump.predict_proba(rows[:1]), targets.mean(axis=0), atol=1e-3)
