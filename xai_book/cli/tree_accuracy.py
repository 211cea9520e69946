"""How right a grown tree is: on its own rows, which flatter it, and on rows held out."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import KFold

from xai_lib.phrases import some_of

FOLDS = 5
MOST_ROWS = 20_000  # to cross-validate on


def accuracy_in_words(learner: Any, X: pd.DataFrame, y: pd.Series) -> list[str]:
    """The `learner` has been fitted to X and y."""
    said = learner.predict(X)
    usual = y.value_counts(normalize=True).iloc[0]
    lines = [f"Accuracy on the {len(X):,} training rows: {np.mean(said == y.to_numpy()):.1%}."]
    if len(X) >= FOLDS:
        rows = np.random.default_rng(0).permutation(len(X))[:MOST_ROWS]
        sample = f" of {MOST_ROWS:,} rows" * (len(X) > MOST_ROWS)
        score = cross_validated(learner, X.iloc[rows], y.iloc[rows])
        lines.append(f"Cross-validated, in {FOLDS} folds{sample}: {score:.1%}.")
    lines.append(f"Always answering the commonest class: {usual:.1%}.")
    tree = learner.tree_
    answered = {node.answer for node, _ in tree.walk() if not node.test}
    if lacking := [str(own) for k, own in enumerate(tree.classes) if k not in answered]:
        lines.append(f"No leaf gives the class {some_of(lacking)}.")
    return lines


def cross_validated(learner: Any, X: pd.DataFrame, y: pd.Series) -> float:
    right = 0
    for fitted, judged in KFold(FOLDS).split(X):
        said = clone(learner).fit(X.iloc[fitted], y.iloc[fitted]).predict(X.iloc[judged])
        right += int(np.sum(said == y.iloc[judged].to_numpy()))
    return right / len(X)
