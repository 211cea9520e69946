"""The search under limits on depth, columns and leaf size, and with weighted rows."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import xai_lib as xai
from tests.conftest import decide_loan
from tests.surrogate.test_explain import QUICK, planted, uniform

pytestmark = pytest.mark.filterwarnings("ignore:The tree is a poor match")


def asked_about(tree):
    return {tree.schema.names[node.test.feature] for node, _ in tree.walk() if node.test}


@pytest.mark.parametrize("seed", range(8))
def test_every_limit_holds_at_once(seed, loans):
    rng = np.random.default_rng(seed)
    X = loans[0]
    depth = int(rng.integers(1, 5))
    share = rng.uniform(0.02, 0.2)
    barred = rng.choice(X.columns)
    model = [decide_loan, lambda X: X["age"] / 7 + 5 * (decide_loan(X) == "yes")][seed % 2]
    known = xai.DataCard.from_data(X) if seed > 5 else X
    limits = {"max_depth": depth, "min_leaf_share": share, "exclude": barred}
    tree = xai.explain(model, known, 12, seed, **limits, max_queries=6000).tree
    assert 1 <= tree.depth <= depth and barred not in asked_about(tree)
    assert min(leaf.n_rows for leaf in tree.root.leaves()) >= share * tree.root.n_rows


def test_at_depth_two_the_search_is_as_good_as_trying_every_tree(rng):
    grid = pd.DataFrame(product(range(4), repeat=3), columns=list("abc"))
    labels = rng.random(64) < 0.25 + 0.5 * ((grid.a > 1) ^ (grid.c > 0))
    tests = [(grid[name] > cut).to_numpy() for name in grid for cut in range(3)]

    def most_right(rows, depth):
        ways = [
            most_right(rows & t, depth - 1) + most_right(rows & ~t, depth - 1)
            for t in tests
            if depth
        ]
        return max([labels[rows].sum(), (~labels[rows]).sum(), *ways])

    def model(X):
        return labels.to_numpy()[16 * X.a + 4 * X.b + X.c]

    result = xai.explain(model, pd.concat([grid] * 50), max_depth=2, **QUICK)
    assert 64 * result.evaluate(grid).value == most_right(np.ones(64, bool), 2)


def test_by_default_a_shallow_tree_is_preferred_but_an_exact_one_stays_exact(rng):
    def chain(X):
        return (X > 0.15).all(axis=1)

    X = uniform(rng, 3000, 7)
    assert xai.explain(chain, X, max_queries=30_000).fidelity.value == 1
    depths = {
        limit: sum(
            xai.explain(
                lambda X: X.sum(axis=1) > 4.2, X, 16, s, max_depth=limit, **QUICK
            ).tree.depth
            for s in range(3)
        )
        for limit in ("auto", None)
    }
    assert depths["auto"] < depths[None]


def test_features_limit_the_tree_and_not_the_model(rng):
    X = uniform(rng, 1000)
    assert asked_about(xai.explain(planted, X, features=["a", "b"], **QUICK).tree) == {"a", "b"}
    by_position = xai.explain(lambda r: r[:, 0] + r[:, 2] > 1, X.to_numpy(), exclude=[0], **QUICK)
    assert asked_about(by_position.tree) - {"x1", "x3", "x4", "x5"} == {"x2"}
    with pytest.warns(UserWarning, match="ignores 'f'"):
        assert xai.explain(planted, X, features="f", max_queries=30_000).tree.n_leaves == 1


def test_a_stray_category_is_not_named(rng):
    towns = [f"town {i}" for i in range(40)]
    X = pd.DataFrame({"town": rng.choice(towns, 4000, p=[0.24] * 4 + [0.04 / 36] * 36)})
    X["a"] = rng.random(4000)

    def model(X):
        lean = X["town"].map(
            dict(zip(towns, [0.4, 0.4, -0.4, -0.4] + [0.01, -0.01] * 18, strict=True))
        )
        return X["a"] + lean > 0.5

    assert xai.explain(model, X, 2, **QUICK).rules["rule"].str.count("town \\d").max() <= 4


def test_weights_decide_what_the_tree_attends_to_and_what_the_fidelity_counts(rng):
    def model(X):
        return np.where(X.a > 0.2, X.b > 0.5, X.c > 0.5)

    X = uniform(rng, 2000, 3)
    weights = np.where(X.a > 0.2, 1, 100)
    assert xai.explain(model, X, 2, **QUICK).tree.root_feature == "b"
    result = xai.explain(model, X, 2, sample_weight=weights, **QUICK)
    assert result.tree.root_feature == "c" and result.fidelity.value > 0.95
    agrees = result.predict(X) == model(X)
    assert result.evaluate(X, sample_weight=weights).value == pytest.approx(
        np.average(agrees, weights=weights)
    )
    by_name = xai.explain(model, X.assign(w=weights), 2, sample_weight="w", **QUICK)
    assert str(by_name) == str(result)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"max_depth": -1}, "max_depth"),
        ({"max_depth": "shallow"}, "max_depth"),
        ({"features": ["A"]}, "closest name is 'a'"),
        ({"features": "a", "exclude": "a"}, "no column"),
        ({"min_leaf_share": 5}, "min_leaf_share"),
        ({"sample_weight": [1, 2]}, "200 rows"),
        ({"sample_weight": [np.nan] * 200}, "0 or more"),
    ],
)
def test_a_bad_limit_is_named(options, cause, rng):
    with pytest.raises(ValueError, match=cause):
        xai.explain(planted, uniform(rng, 200), **options)
