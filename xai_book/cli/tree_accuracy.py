"""How right a grown tree is: on its own rows, which flatter it, and on rows held out."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, cross_val_predict

from xai_lib.phrases import some_of
from xai_lib.surrogate.measuring.measures import agreement
from xai_lib.trees.tree import Tree

FOLDS = 5
MOST_ROWS = 20_000  # to cross-validate on


def accuracy_in_words(learner: Any, X: pd.DataFrame, y: pd.Series) -> list[str]:
    """The `learner` has been fitted to X and y."""
    accuracy = agreement(learner.predict(X), y.to_numpy())
    lines = [f"Accuracy on the {len(X):,} training rows: {accuracy:.1%}."]
    if len(X) >= FOLDS:
        sample = f" of {MOST_ROWS:,} rows" if len(X) > MOST_ROWS else ""
        held_out = _cross_validated(learner, X, y)
        lines.append(f"Cross-validated, in {FOLDS} folds{sample}: {held_out:.1%}.")
    baseline = y.value_counts(normalize=True).iloc[0]
    lines.append(f"Always answering the commonest class: {baseline:.1%}.")
    lacking = _classes_of_no_leaf(learner.tree_)
    if lacking:
        lines.append(f"No leaf gives the class {some_of(lacking)}.")
    return lines


def _cross_validated(learner: Any, X: pd.DataFrame, y: pd.Series) -> float:
    rows = np.random.default_rng(0).permutation(len(X))[:MOST_ROWS]
    labels = y.iloc[rows]
    predicted = cross_val_predict(learner, X.iloc[rows], labels, cv=KFold(FOLDS))
    return agreement(predicted, labels.to_numpy())


def _classes_of_no_leaf(tree: Tree) -> list[str]:
    answered = {node.answer for node, _ in tree.walk() if not node.test}
    return [str(label) for code, label in enumerate(tree.classes) if code not in answered]
