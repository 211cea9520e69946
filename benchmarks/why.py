"""`why_each` beside DiCE and beside brute force, on 500 rows of adult. Needs `dice-ml`.

Usage: python benchmarks/why.py ADULT.csv
"""

import sys
import time
import warnings
from typing import Any

import dice_ml
import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.files.bench_sets import load_bench_set
from xai_lib.studies.trials import Contest

N_ROWS = 500
# DiCE knows no links between columns, so education and its number stay fixed for both.
FIXED = ["age", "race", "sex", "native-country", "education", "education-num", "fnlwgt"]
RANGES = {"hours-per-week": (10, 60)}


def by_dice(c: Contest, rows: pd.DataFrame) -> list[int]:
    """How many columns it changes in each row, by its default method. 0 means no change."""
    numbers = list(c.X_train.select_dtypes("number"))
    known = c.X_train.assign(answer=c.said.to_numpy())
    data = dice_ml.Data(dataframe=known, continuous_features=numbers, outcome_name="answer")
    tool = dice_ml.Dice(data, dice_ml.Model(model=c.teacher, backend="sklearn"), method="random")
    limits: dict[str, Any] = {
        "features_to_vary": [name for name in rows if name not in FIXED],
        "permitted_range": {name: list(ends) for name, ends in RANGES.items()},
    }
    found = tool.generate_counterfactuals(rows, 1, "opposite", random_seed=0, **limits)
    return [
        0
        if own.final_cfs_df is None or own.final_cfs_df.empty
        else int((own.final_cfs_df[rows.columns].iloc[0] != row).sum())
        for own, (_, row) in zip(found.cf_examples_list, rows.iterrows(), strict=True)
    ]


def has_one_column_change(c: Contest, rows: pd.DataFrame) -> np.ndarray:
    said, found = c.teacher.predict(rows), np.zeros(len(rows), bool)
    for name in rows.columns.difference(FIXED):
        values = c.X_train[name].drop_duplicates()
        for value in values[values.between(*RANGES[name])] if name in RANGES else values:
            found |= c.teacher.predict(rows.assign(**{name: value})) != said
    return found


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    table = load_bench_set("adult", sys.argv[1])
    complete = table.X.notna().all(axis=1)  # DiCE takes no gaps
    table = type(table)(**vars(table) | {"X": table.X[complete], "y": table.y[complete]})
    for kind in ("MLP", "boosting"):
        contest = Contest.set_up(table, kind, 0)
        rows, result = contest.X_test[:N_ROWS], xai.explain(contest.teacher, contest.X_train)
        times = [time.process_time()]
        ours = result.why_each(rows, FIXED, ranges=RANGES)["change"].map(len).to_numpy()
        times.append(time.process_time())
        theirs = np.array(by_dice(contest, rows))
        times.append(time.process_time())
        both, single = (ours > 0) & (theirs > 0), has_one_column_change(contest, rows)
        print(
            f"{kind}: answered {np.sum(ours > 0)} against {np.sum(theirs > 0)}; where both did, "
            f"{ours[both].mean():.2f} columns against {theirs[both].mean():.2f}; "
            f"{np.diff(times)[0]:.1f} s against {np.diff(times)[1]:.0f} s. Of {single.sum()} rows "
            f"with a one-column change, {np.sum(ours[single] > 0)} got a change, and "
            f"{np.sum(ours[single] == 1)} one of a single column."
        )
