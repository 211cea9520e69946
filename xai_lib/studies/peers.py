"""Other tools for small trees, and the settings that each tries. Only the bench needs them."""

import random
import warnings
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from xai_lib.studies.tuning import Entry, Numbered, Tries

PACKAGES = {
    "trustee": "trustee",
    "contree": "pycontree",
    "licketysplit": "licketysplit",
    "streed": "pystreed",
    "figs": "imodels",
}
# They are part of a cell's identity. For ConTree and STreeD, a pair gives the levels beyond those
# of a full tree within the budget, and how many thresholds are guessed. None stands for all.
TRIES: dict[str, dict[str, Any]] = {
    "trustee": {"samples_and_rounds": [[2000, 50], [None, 4]]},
    "contree": {"levels_and_thresholds": [[0, 24], [0, 48], [-1, 96], [-2, None], [0, None]]},
    "streed": {"levels_and_thresholds": [[2, 16], [1, 24], [1, 36], [0, 64]]},
    "licketysplit": {"depth": [6, 5, 7, 4], "bisections": 6},
    "figs": {"max_trees": [None, 2]},
}
LEAF_PRICES = (1e-4, 0.03)  # between which LicketySPLIT's bisection starts


def trustee(entry: Entry) -> Tries:
    """Its defaults, and then with every row. We look up the answers that it asks for again."""
    data = Numbered(entry)
    answer_to = {row.tobytes(): label for row, label in zip(data.X, data.y, strict=True)}

    class Expert:
        def predict(self, rows: Any) -> np.ndarray:
            return np.array([answer_to[row.tobytes()] for row in rows.to_numpy()])

    np.random.seed(entry.seed)  # noqa: NPY002  (Trustee draws from the global generators)
    random.seed(entry.seed)
    most_samples = int(0.7 * len(data.X)) - 1  # it holds the others out
    for n_samples, n_rounds in TRIES["trustee"]["samples_and_rounds"]:
        tool = _peer("trustee").ClassificationTrustee(Expert())
        settings = {
            "num_samples": min(n_samples or most_samples, most_samples),
            "num_iter": n_rounds,
        }
        tool.fit(data.X, data.y, max_leaf_nodes=entry.max_leaves, **settings)
        tree = tool.explain()[0]
        yield f"{n_rounds} rounds", data.student(tree, tree.get_n_leaves())


def contree(entry: Entry) -> Tries:
    """It limits depth alone. At the full depth it is quick only if thresholds are few."""
    data = Numbered(entry)
    full_depth = int(np.log2(entry.max_leaves))
    settings = TRIES["contree"]["levels_and_thresholds"]
    for turn, (levels, n_guessed) in enumerate(settings):
        depth = max(full_depth + levels, 1)
        prepare = _guessed(data, n_guessed, binary=False) if n_guessed else np.asarray
        seconds = max(entry.seconds_left / min(3, len(settings) - turn), 0.1)
        tool = _peer("contree").ConTree(depth, time_limit=seconds)
        with warnings.catch_warnings(action="ignore"):  # that its time ran out
            tool.fit(prepare(data.X), data.y)
        student = data.student(tool, tool.get_num_leaf_nodes(), prepare)
        yield f"depth {depth}, {n_guessed or 'all'} thresholds", student


def streed(entry: Entry) -> Tries:
    """It takes yes-or-no columns, and limits both the depth and the number of tests."""
    data = Numbered(entry)
    full_depth = int(np.log2(entry.max_leaves))
    settings = TRIES["streed"]["levels_and_thresholds"]
    for turn, (levels, n_guessed) in enumerate(settings):
        depth = full_depth + levels
        prepare = _guessed(data, n_guessed, binary=True)
        tool = _peer("streed").STreeDClassifier(
            max_depth=depth,
            max_num_nodes=min(entry.max_leaves, 2**depth) - 1,
            time_limit=max(entry.seconds_left / (len(settings) - turn), 1),
            random_seed=entry.seed,
        )
        with warnings.catch_warnings(action="ignore"):  # that it found no tree in the time
            tool.fit(prepare(data.X), data.y)
        student = data.student(tool, tool.get_n_leaves(), prepare) if tool.is_fitted() else None
        yield f"depth {depth}, {n_guessed} thresholds", student


def licketysplit(entry: Entry) -> Tries:
    """It prices leaves, so at each depth we bisect the price to the budget."""
    data = Numbered(entry)
    package = _peer("licketysplit")
    guesser = package.ThresholdGuessBinarizer(
        n_estimators=40, max_depth=3, random_state=entry.seed, column_elimination=False
    )
    binary_rows = guesser.fit_transform(data.X, data.y)
    cheap, dear = LEAF_PRICES
    for depth in TRIES["licketysplit"]["depth"]:
        for _ in range(TRIES["licketysplit"]["bisections"]):
            price = np.sqrt(cheap * dear)
            tree = package.LicketySPLITClassifier(lambda_leaf=price, depth_budget=depth)
            n_leaves = len(tree.fit(binary_rows, data.y).leaf_actions())
            if n_leaves > entry.max_leaves:
                cheap = price
            else:
                dear = price
            student = data.student(tree, n_leaves, guesser.transform)
            yield f"depth {depth}", student if n_leaves <= entry.max_leaves else None
            if n_leaves == entry.max_leaves:
                break
        # The next depth's price will be near this one.
        cheap = price / 5
        dear = price * 5


def figs(entry: Entry) -> Tries:
    """A sum of small trees, with as many tests in all as one tree within the budget has."""
    data = Numbered(entry)
    for n_trees in TRIES["figs"]["max_trees"]:
        tool = _peer("figs").FIGSClassifier(entry.max_leaves - 1, n_trees, random_state=entry.seed)
        n_tests = tool.fit(data.X, data.y).complexity_
        student = data.student(tool, n_tests + len(tool.trees_))._replace(n_conditions=n_tests)
        yield f"at most {n_trees} trees" if n_trees else "any number of trees", student


def _guessed(data: Numbered, n_thresholds: int, binary: bool) -> Callable[[np.ndarray], np.ndarray]:
    """Rows as seen through a greedy tree's thresholds: a column for each, or each column's bins."""
    greedy = DecisionTreeClassifier(
        criterion="entropy", max_leaf_nodes=n_thresholds + 1, random_state=0
    )
    nodes = greedy.fit(data.X, data.y).tree_
    is_test = nodes.feature >= 0
    columns = nodes.feature[is_test]
    thresholds = nodes.threshold[is_test]
    grouping = np.eye(len(columns)) if binary else columns[:, None] == np.unique(columns)
    return lambda X: (X[:, columns] > thresholds) @ grouping.astype(int)


def _peer(name: str) -> Any:
    try:
        return import_module(PACKAGES[name])
    except ModuleNotFoundError as error:
        lacking = "" if error.name == PACKAGES[name] else f" It lacks {error.name}."
        raise ImportError(f"This method needs: pip install {PACKAGES[name]}.{lacking}") from None
