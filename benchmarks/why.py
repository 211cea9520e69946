"""`why_each` beside DiCE and beside brute force, on 500 rows of adult. Needs `dice-ml`.

Usage: python benchmarks/why.py ADULT.csv
"""

import sys
import time
import warnings
from dataclasses import replace
from typing import Any

import dice_ml
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.files.bench_sets import load_bench_set
from xai_lib.studies.trials import Trial

N_ROWS = 500
# DiCE knows no links between columns, so education and its number stay fixed for both.
FIXED = ["age", "race", "sex", "native-country", "education", "education-num", "fnlwgt"]
RANGES = {"hours-per-week": (10, 60)}


def by_dice(trial: Trial, rows: pd.DataFrame) -> list[int]:
    """How many columns it changes in each row, by its default method. 0 means no change."""
    numbers = list(trial.X_train.select_dtypes("number"))
    labelled = trial.X_train.assign(answer=trial.train_answers.to_numpy())
    data = dice_ml.Data(dataframe=labelled, continuous_features=numbers, outcome_name="answer")
    tool = dice_ml.Dice(
        data, dice_ml.Model(model=trial.teacher, backend="sklearn"), method="random"
    )
    limits: dict[str, Any] = {
        "features_to_vary": [name for name in rows if name not in FIXED],
        "permitted_range": {name: list(ends) for name, ends in RANGES.items()},
    }
    result = tool.generate_counterfactuals(rows, 1, "opposite", random_seed=0, **limits)
    n_changed = []
    for examples, (_, row) in zip(result.cf_examples_list, rows.iterrows(), strict=True):
        changed_rows = examples.final_cfs_df
        if changed_rows is None or changed_rows.empty:
            n_changed.append(0)
        else:
            n_changed.append(int((changed_rows[rows.columns].iloc[0] != row).sum()))
    return n_changed


def has_one_column_change(trial: Trial, rows: pd.DataFrame) -> np.ndarray:
    answers = trial.teacher.predict(rows)
    changes = np.zeros(len(rows), bool)
    for name in rows.columns.difference(FIXED):
        values = trial.X_train[name].drop_duplicates()
        if name in RANGES:
            values = values[values.between(*RANGES[name])]
        for value in values:
            changes |= trial.teacher.predict(rows.assign(**{name: value})) != answers
    return changes


def compare(trial: Trial) -> str:
    rows = trial.X_test[:N_ROWS]
    result = xai.explain(trial.teacher, trial.X_train)

    started = time.process_time()
    ours = result.why_each(rows, FIXED, ranges=RANGES)["change"].map(len).to_numpy()
    our_seconds = time.process_time() - started

    started = time.process_time()
    theirs = np.array(by_dice(trial, rows))
    their_seconds = time.process_time() - started

    both = (ours > 0) & (theirs > 0)
    single = has_one_column_change(trial, rows)
    return (
        f"answered {np.sum(ours > 0)} against {np.sum(theirs > 0)}; where both did, "
        f"{ours[both].mean():.2f} columns against {theirs[both].mean():.2f}; "
        f"{our_seconds:.1f} s against {their_seconds:.0f} s. Of {single.sum()} rows "
        f"with a one-column change, {np.sum(ours[single] > 0)} got a change, and "
        f"{np.sum(ours[single] == 1)} one of a single column."
    )


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    table = load_bench_set("adult", sys.argv[1])
    complete = table.X.notna().all(axis=1)  # DiCE takes no gaps
    table = replace(table, X=table.X[complete], y=table.y[complete])
    for kind in ("MLP", "boosting"):
        print(f"{kind}: {compare(Trial.set_up(table, kind, 0))}")
