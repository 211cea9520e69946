import json

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai


@pytest.mark.parametrize("scale", [1e-5, 1, 1e12])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_converted_tree_predicts_as_scikit_learn_does(scale, dtype, rng):
    X = (rng.normal(size=(600, 4)) * scale).astype(dtype)
    X[rng.random(X.shape) < 0.1] = np.nan
    model = DecisionTreeClassifier(random_state=0).fit(X[:300], rng.integers(3, size=300))
    edges = model.tree_.threshold[(model.tree_.feature >= 0) & np.isfinite(model.tree_.threshold)]
    rows = np.vstack([X, np.repeat(edges[:, None], 4, axis=1)])
    tree = xai.Tree.from_json(xai.Tree.from_sklearn(model).to_json())
    assert (tree.predict(rows) == model.predict(rows)).all()


@pytest.mark.parametrize("intervals", [None, 5])
def test_json_keeps_everything(intervals, loans):
    tree = xai.AssistantClassifier(intervals, min_gain=0, prune=False).fit(*loans).tree_
    again = xai.Tree.from_json(tree.to_json())
    assert str(again) == str(tree) and again.to_svg() == tree.to_svg()
    assert (again.predict_proba(loans[0]) == tree.predict_proba(loans[0])).all()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:-40], "cut off"),
        (lambda text: text.replace('"version": 3', '"version": 4'), "upgrade"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: '{"a": 1}', "not a tree"),
        (lambda text: text.replace('"feature": 12', '"feature": 99'), "unknown column"),
    ],
)
def test_a_damaged_file_is_refused(damage, cause, zoo):
    with pytest.raises(ValueError, match=cause):
        xai.Tree.from_json(damage(xai.ID3Classifier().fit(*zoo).tree_.to_json()))


def test_a_saved_tree_that_is_too_deep_is_refused():
    X = pd.DataFrame({"x": [1.0, 2.0] * 5})
    saved = json.loads(xai.AssistantClassifier().fit(X, [0, 1] * 5).tree_.to_json())
    test, leaf, _ = saved["nodes"]
    with pytest.raises(ValueError, match="at most 300"):
        xai.Tree.from_json(json.dumps(saved | {"nodes": [test, leaf] * 5000 + [leaf]}))


def every_pruning(node):
    """Leaves and errors of each tree that shares this root."""
    options = {(1, node.counts.sum() - node.counts.max())}
    if node.children:
        left, right = map(every_pruning, node.children)
        options |= {(m + n, a + b) for m, a in left for n, b in right}
    return options


@pytest.mark.parametrize("seed", range(5))
def test_pruning_is_the_best_possible(seed):
    rng = np.random.default_rng(seed)
    X = rng.random((80, 3))
    y = rng.integers(3, size=80)
    tree = xai.Tree.from_sklearn(DecisionTreeClassifier(max_leaf_nodes=14).fit(X, y))
    for budget in range(1, 14):
        pruned = tree.prune(budget)
        least = min(errors for n, errors in every_pruning(tree.root) if n <= budget)
        assert pruned.n_leaves <= budget and (pruned.predict(X) != y).sum() == least


def test_rules_and_trace_speak_in_the_tables_words():
    X, y = xai.load_dataset("play_tennis")
    tree = xai.ID3Classifier().fit(X, y).tree_
    assert "IF outlook = sunny AND humidity = high THEN no" in tree.to_rules()
    assert tree.trace(X[:1]) == ["outlook = sunny", "humidity = high"]
