"""Which columns a tree may ask about: those that the user allows and the model uses."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from xai_lib.models.teacher import Teacher
from xai_lib.tables.cautions import is_text_identifier
from xai_lib.tables.naming import Names, columns_named
from xai_lib.tables.one_hot import one_hot_sets

PROBES = (50, 1_000)  # rows in a quick look at each column, and in a second look


def allowed_columns(columns: list[Any], features: Names, exclude: Names) -> list[Any]:
    chosen = columns if features is None else columns_named(features, columns, "features")
    barred = columns_named(exclude, columns, "exclude")
    if not (allowed := [name for name in chosen if name not in barred]):
        raise ValueError("features and exclude leave the tree no column to ask about.")
    return allowed


class Usage(NamedTuple):
    """The columns that the model `may_use`. It was `seen` to react to some, or to all of them."""

    may_use: list[Any]
    seen: list[Any]


def columns_in_use(
    teacher: Teacher, table: pd.DataFrame, strata: np.ndarray, rng: np.random.Generator
) -> Usage:
    """The columns whose shuffling changes what the model says.

    Another, such as the target, could predict the model well and explain nothing about it.
    """

    def reaction(rows: pd.DataFrame) -> np.ndarray:
        scores = teacher.scores(rows)
        return scores.round(9) if scores.ndim == 2 else scores  # threads add in any order

    columns = [name for name, column in table.items() if could_tell(column)]
    if any(isinstance(name, str) for name in columns):  # so that their order cannot sway the tree
        columns.sort(key=str)
    together = {name: [name] for name in columns}  # a category's 0/1 columns are shuffled as one
    for names in (list(table.columns[own.columns]) for own in one_hot_sets(table)):
        together |= dict.fromkeys(names, names)
    chances = 1 / np.bincount(strata)[strata]
    silent, spare = columns, teacher.queries_left // 2
    for n_rows in PROBES:
        if not silent or (spare := spare - n_rows * (len(silent) + 1)) < 0:
            # too few queries to rule any out
            return Usage(columns, [name for name in columns if name not in silent])
        chosen = rng.choice(len(table), n_rows, p=chances / chances.sum())
        rows, others = (
            table.iloc[i].reset_index(drop=True) for i in (chosen, rng.permutation(chosen))
        )
        before = reaction(rows)
        silent = [n for n in silent if _same(before, reaction(_with(rows, others, together[n])))]
    used = [name for name in columns if name not in silent]
    return Usage(used, used)


def could_tell(column: pd.Series) -> bool:
    return column.nunique(dropna=False) > 1 and not is_text_identifier(column)


def _same(before: np.ndarray, after: np.ndarray) -> bool:
    if before.dtype.kind != "f":
        return np.array_equal(before, after)
    return bool(np.abs(before - after).max() <= 1e-9 * np.ptp(before))


def _with(rows: pd.DataFrame, others: pd.DataFrame, names: list[Any]) -> pd.DataFrame:
    changed = rows.copy(deep=False)
    for name in names:
        changed[name] = others[name]
    return changed
