"""The 0/1 columns of one encoded category. A made-up row must not set two of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

LEAST_EVIDENCE = 5  # rows in which two flags would both be set, if they were independent


class OneHot(NamedTuple):
    columns: list[int]
    complete: bool  # every row sets one; an encoder may have dropped a category's column


def one_hot_sets(table: pd.DataFrame) -> list[OneHot]:
    """Runs of 0/1 columns of which no row has two."""
    sets = []
    for run in _exclusive_runs(table):
        counts = np.sum(list(run.values()), axis=1, dtype=float)
        clashes_by_chance = (counts.sum() ** 2 - counts @ counts) / 2 / len(table)
        if clashes_by_chance >= LEAST_EVIDENCE:
            sets.append(OneHot(list(run), complete=bool(counts.sum() == len(table))))
    return sets


def settled(codes: np.ndarray, sets: Sequence[OneHot]) -> np.ndarray:
    """In each set, only the greatest value stays, as a 1."""
    codes = codes.copy() if sets else codes
    for columns, complete in sets:
        flags = codes[:, columns]
        greatest = np.arange(len(columns)) == flags.argmax(axis=1)[:, None]
        codes[:, columns] = greatest & (complete | (flags > 0.5))
    return codes


def _exclusive_runs(table: pd.DataFrame) -> list[dict[int, np.ndarray]]:
    """Each run has its flags by position. A flag that clashes with it starts the next."""
    runs: list[dict[int, np.ndarray]] = []
    covered = np.ones(len(table), bool)
    for j, (_, column) in enumerate(table.items()):
        flag = _as_flag(column)
        if flag is None:
            continue
        if not runs or (covered & flag).any():
            runs.append({})
            covered = np.zeros(len(table), bool)
        runs[-1][j] = flag
        covered |= flag
    return runs


def _as_flag(column: pd.Series) -> np.ndarray | None:
    column = column.infer_objects() if column.dtype == object else column
    if column.dtype.kind not in "biuf":
        return None
    values = column.to_numpy(float, na_value=np.nan)
    return values == 1 if ((values == 0) | (values == 1)).all() else None
