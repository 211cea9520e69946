"""ASSISTANT's speed and accuracy. Usage: python benchmarks/assistant.py ADULT.csv [OTHER.csv ...]

The adult table has its labels in the last column, and any other table in the first.
"""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import recall_score
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier
from timing import best_seconds

import xai_lib as xai
from xai_lib.surrogate.measuring.measures import agreement


def speed(name: str, X: pd.DataFrame, y: pd.Series) -> None:
    one_hot = pd.get_dummies(X).to_numpy(dtype=np.float32)
    ours = best_seconds(lambda: xai.AssistantClassifier().fit(X, y), repeats=5)
    theirs = best_seconds(lambda: DecisionTreeClassifier().fit(one_hot, y), repeats=5)
    print(f"{name}: {ours:.2f} s, {ours / theirs:.2f} times scikit-learn's tree on one-hot columns")


def accuracy(name: str, X: pd.DataFrame, y: pd.Series) -> None:
    runs = []
    for seed in range(30):
        X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.3, random_state=seed)
        tree = xai.AssistantClassifier().fit(X_train, y_train).tree_
        answers = tree.predict(X_test)
        balanced = recall_score(y_test, answers, labels=y_test.unique(), average="macro")
        majority = agreement(y_test, y_train.mode()[0])
        runs.append([agreement(answers, y_test), balanced, majority, tree.n_leaves])
    scores = pd.DataFrame(runs, columns=["accuracy", "balanced", "majority", "leaves"])
    parts = [
        f"{score} {values.mean():.3f} ± {values.std():.3f}" for score, values in scores.items()
    ]
    print(f"{name}:", ", ".join(parts))


if __name__ == "__main__":
    adult = pd.read_csv(sys.argv[1])
    speed("adult", adult.iloc[:, :-1], adult.iloc[:, -1])
    rng = np.random.default_rng(0)
    values = rng.integers(50, size=(20_000, 3))
    labels = np.where(rng.random(20_000) < 0.1, rng.integers(5, size=20_000), values[:, 0] % 5)
    speed("three columns of 50 values", pd.DataFrame(values).astype(str), pd.Series(labels))
    for name in ("lymphography", "breast_cancer"):
        accuracy(name, *xai.load_dataset(name))
    for path in sys.argv[2:]:
        table = pd.read_csv(path)
        accuracy(path, table.iloc[:, 1:], table.iloc[:, 0])
