"""`explain` against scikit-learn's trees, on a number and on a rare class.

Usage: python benchmarks/outputs.py magic digits adult=FILE ...
"""

import sys
import warnings
from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.compose import TransformedTargetRegressor
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.metrics import f1_score, r2_score
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.class_weight import compute_sample_weight

import xai_lib as xai
from xai_lib.files.bench_sets import load_bench_set
from xai_lib.files.paper_sets import Prepared
from xai_lib.studies.trials import cart, new_teacher, one_hot

LEAVES = 16
RARE_SHARE = 0.03
SEEDS = range(3)
Scores = dict[str, float]


def new_regressor(kind: str, seed: int) -> Any:
    if kind == "boosting":
        boosting = HistGradientBoostingRegressor(max_iter=50, random_state=seed)
        return make_pipeline(one_hot(), boosting)
    network = MLPRegressor(hidden_layer_sizes=(64, 32), max_iter=25, random_state=seed)
    scaled = TransformedTargetRegressor(network, transformer=StandardScaler())
    return make_pipeline(one_hot(), StandardScaler(), scaled)


def on_a_number(table: Prepared, kind: str, seed: int) -> Scores:
    """R² against a model that predicts one column, drawn from those with 15 or more numbers."""
    distinct = table.X.select_dtypes("number").nunique()
    column = np.random.default_rng(seed).choice(distinct.index[distinct >= 15])
    X = table.X.drop(columns=column)
    y = table.X[column]
    X_train, X_test, y_train, _ = train_test_split(X, y, test_size=0.3, random_state=seed)
    model = new_regressor(kind, seed).fit(X_train, y_train)
    predictions = model.predict(X_train)
    greedy_tree = DecisionTreeRegressor(max_leaf_nodes=LEAVES, random_state=0)
    greedy = make_pipeline(one_hot(), greedy_tree).fit(X_train, predictions)
    answers = {
        "explain": xai.explain(model, X_train, LEAVES, seed).predict(X_test),
        "min_count=1": xai.explain(model, X_train, LEAVES, seed, min_count=1).predict(X_test),
        "scikit-learn": greedy.predict(X_test),
        "constant": np.full(len(X_test), predictions.mean()),
    }
    wanted = model.predict(X_test)
    return {name: r2_score(wanted, given) for name, given in answers.items()}


def on_a_rare_class(table: Prepared, kind: str, seed: int) -> Scores:
    """F1 against a model that flags as many training rows as the thinned class has."""
    rare = table.y.value_counts().index[1]
    others = table.y[table.y != rare]
    n_rare = round(len(others) * RARE_SHARE / (1 - RARE_SHARE))
    thinned = table.y[table.y == rare].sample(n_rare, random_state=seed)
    y = pd.concat([others, thinned])
    X_train, X_test, y_train, _ = train_test_split(
        table.X.loc[y.index], y, test_size=0.3, stratify=y == rare, random_state=seed
    )
    model = new_teacher(kind, seed).fit(X_train, y_train)
    place = list(model.classes_).index(rare)
    train_scores = model.predict_proba(X_train)[:, place]
    test_scores = model.predict_proba(X_test)[:, place]
    threshold = float(np.quantile(train_scores, 1 - RARE_SHARE))
    result = xai.explain(model, X_train, LEAVES, seed, focus=rare, threshold=threshold)
    flagged = train_scores >= threshold
    weighted = cart(X_train, flagged, LEAVES, compute_sample_weight("balanced", flagged))
    answers = {
        "explain": result.predict(X_test) == rare,
        "plain": cart(X_train, flagged, LEAVES).predict(X_test),
        "weighted": weighted.predict(X_test),
        "constant": np.ones(len(X_test), bool),
    }
    scores = {name: f1_score(test_scores >= threshold, given) for name, given in answers.items()}
    return scores | {"scikit-learn": max(scores["plain"], scores["weighted"])}


def one_run(task: Callable[..., Scores], table: Prepared, kind: str, seed: int) -> dict[str, Any]:
    with warnings.catch_warnings(action="ignore"):
        scores = task(table, kind, seed)
    lead = scores["explain"] - scores["scikit-learn"]
    return {"table": table.name, "model": kind, "seed": seed, **scores, "lead": lead}


if __name__ == "__main__":
    tables = [load_bench_set(*argument.split("=", 1)) for argument in sys.argv[1:]]
    for task in (on_a_number, on_a_rare_class):
        cases = product(tables, ("MLP", "boosting"), SEEDS)
        runs = pd.DataFrame(Parallel(-1)(delayed(one_run)(task, *case) for case in cases))
        by_seed = runs.groupby(["model", "seed"]).mean(numeric_only=True)
        print(task.__doc__)
        print(runs.pivot_table("lead", "table", "model").round(3))
        print(by_seed.groupby("model").agg(["mean", "std"]).round(3).T)
        print(by_seed.mean().round(4))
