"""Rows that are no independent witnesses: those of one group, twins, and near-twins."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors

from xai_lib.tables.cautions import is_identifier
from xai_lib.tables.individuals import numbered
from xai_lib.tables.schema import Schema

LEAST_GROUPS = 5
WORTH_SAYING = 0.05  # of the rows
FAR_COMMONER, FEW = 5, 5
SAMPLE, NEIGHBOURS = 200, 50
GAP, MOST_NEAR = 4, 0.3  # near-twins are 4 times nearer than the next row, for 30% of the rows
TWINS = (
    "{:.0%} of the rows repeat another. Such twins are held out together, and count once in the "
    "intervals. If they are separate cases, pass groups with a different value for each row."
)
NEAR_TWINS = (
    "Many held-out rows have a near-twin among the fitted ones, so the fidelity may flatter the "
    "tree. If several rows come from one person or object, say which with groups."
)


def groups_of(rows: pd.DataFrame, given: Any, kept: np.ndarray, n_rows: int) -> np.ndarray:
    """The `rows` are those `kept` of a table of `n_rows`, for which groups may be `given`."""
    return twin_groups(rows) if given is None else numbered(given, n_rows)[kept]


def require_groups(groups: np.ndarray) -> None:
    if (n := len(np.unique(groups))) < LEAST_GROUPS:
        raise ValueError(f"To hold some out, groups needs {LEAST_GROUPS} values, and has {n}.")


def twin_groups(table: pd.DataFrame) -> np.ndarray:
    """Equal rows share a number, unless chance would make them equal.

    A table of three yes-or-no columns must repeat itself, and so will new rows. A row counts as a
    twin if independent columns would be expected to give it less than once. Nor does a case
    count that is far commoner than all but a few others, such as a record with every value missing.
    """
    alone, kept = np.arange(len(table)), [not is_identifier(own) for _, own in table.items()]
    pattern, log_expected = np.zeros(len(table), int), np.log(len(table))
    for _, column in table.loc[:, kept].items():
        values = pd.factorize(column, use_na_sentinel=False)[0]
        log_expected = log_expected + np.log(np.bincount(values) / len(table))[values]
        pattern, distinct = pd.factorize(pattern * len(table) + values)
        if len(distinct) == len(table):
            return alone
    sizes = np.bincount(pattern)
    is_twin = (log_expected < 0) & (sizes[pattern] <= FAR_COMMONER * np.sort(sizes)[-FEW:][0])
    groups = pd.factorize(np.where(is_twin, len(table) + pattern, alone))[0]
    return groups if groups.max() >= 2 * LEAST_GROUPS else alone


def repeated_share(groups: np.ndarray) -> float:
    return 1 - len(np.unique(groups)) / len(groups)


def have_near_twins(judged: np.ndarray, fitted: np.ndarray, schema: Schema) -> bool:
    """Whether encoded rows lie in tight clumps that have members on both sides of the split."""
    judged, fitted = np.nan_to_num(judged[:SAMPLE]), np.nan_to_num(fitted)
    few = pd.DataFrame(fitted[: 10 * SAMPLE])
    measured = (few.nunique() > 20).to_numpy() & [not f.is_discrete for f in schema.features]
    if measured.sum() < 2 or len(judged) < 20:
        return False
    spread = np.ptp(few.quantile([0.1, 0.9]).to_numpy(), axis=0)
    scale = np.where(measured, np.where(spread > 0, spread, few.std()), few.std().clip(1))
    centre, n = fitted[0], min(NEIGHBOURS, len(fitted) // 5)
    near = NearestNeighbors(n_neighbors=n, algorithm="brute").fit((fitted - centre) / scale)
    distances = near.kneighbors((judged - centre) / scale)[0]
    # Whole numbers repeat by chance, so exact twins count only with more columns.
    apart = (distances[:, :-1] > 1e-6) | (measured.sum() > 3)
    gaps = apart & (distances[:, 1:] > GAP * distances[:, :-1].clip(1e-6))
    return bool(gaps.any(axis=1).mean() > MOST_NEAR)
