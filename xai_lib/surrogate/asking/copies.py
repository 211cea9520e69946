"""Perturbed copies of real rows. Each value is a real one, borrowed from a row of nearby rank."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from xai_lib.cards.clusters import ranked_clusters
from xai_lib.tables.one_hot import one_hot_sets
from xai_lib.tables.schema import Schema

JITTER = (0.1, 0.5)


def choose_donors(
    codes: np.ndarray,
    schema: Schema,
    n_copies: int,
    rng: np.random.Generator,
    weights: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The row that each copy is of, and for each of its cells, the row that lends the value.

    Ranks move within the row's own cluster, by noise that is correlated as that cluster is. Each
    copy draws its own jitter: 0 repeats the row, and 1 would keep only the correlations. A row is
    copied in proportion to its weight.
    """
    weights = np.ones(len(codes)) if weights is None else weights
    clusters = ranked_clusters(codes, schema, rng)
    shares = [weights[rows].sum() / weights.sum() for rows, _ in clusters]
    originals = []
    donors = []
    for (rows, keys), n in zip(clusters, rng.multinomial(n_copies, shares), strict=True):
        order = np.lexsort((rng.random(keys.shape), keys), axis=0)  # ties fall at random
        scores = ndtri((order.argsort(axis=0) + 0.5) / len(rows))
        noise = rng.standard_normal((n, min(keys.shape))) @ np.linalg.qr(scores, "r")
        jitter = rng.uniform(*JITTER, size=(n, 1))
        copied = _in_proportion(weights[rows], n, rng)
        moved = np.sqrt(1 - jitter**2) * scores[copied]
        moved += jitter * noise / np.sqrt(len(rows))
        ranks = (ndtr(moved) * len(rows)).astype(int).clip(max=len(rows) - 1)
        originals.append(rows[copied])
        donors.append(rows[np.take_along_axis(order, ranks, axis=0)])
    shuffled = rng.permutation(n_copies)
    return np.concatenate(originals)[shuffled], np.concatenate(donors)[shuffled]


def _in_proportion(weights: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """Systematic sampling: each row is drawn as often as its share says, give or take one."""
    order = rng.permutation(len(weights))
    ends = weights[order].cumsum()
    return order[ends.searchsorted((np.arange(n) + rng.random()) / max(n, 1) * ends[-1])]


def share_donors(
    table: pd.DataFrame, originals: np.ndarray, donors: np.ndarray, rng: np.random.Generator
) -> None:
    """The 0/1 columns of a category all borrow from one row: one that changes it, if any does."""
    for columns, _ in one_hot_sets(table):
        flags = table.iloc[:, columns].to_numpy(float)
        lenders = donors[:, columns]
        changed = np.take_along_axis(flags, lenders, 0) != flags[originals]
        one_that_changes = (changed * rng.random(lenders.shape)).argmax(axis=1)
        lender = lenders[np.arange(len(lenders)), one_that_changes]
        donors[:, columns] = np.where(changed.any(axis=1), lender, originals)[:, None]


def borrow(table: pd.DataFrame, donors: np.ndarray) -> pd.DataFrame:
    """The copies, with the very values and types of the table."""
    columns = [table.iloc[rows, j].reset_index(drop=True) for j, rows in enumerate(donors.T)]
    return pd.concat(columns, axis=1).set_axis(table.columns, axis=1)
