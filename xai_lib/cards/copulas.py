"""Rows from a data card: a Gaussian copula for each of its clusters."""

import numpy as np
from scipy.special import ndtr

from xai_lib.cards.card import DataCard
from xai_lib.cards.summary import Spread, Summary
from xai_lib.tables.one_hot import settled


def from_clusters(card: DataCard, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Encoded rows, in random order."""
    card = card.with_scattered_values()
    sizes = np.array([cluster.n_rows for cluster in card.clusters])
    counts = rng.multinomial(n_rows, sizes / sizes.sum())
    parts = [
        _rows_of(card, cluster, count, rng)
        for cluster, count in zip(card.clusters, counts, strict=True)
    ]
    return rng.permutation(np.concatenate(parts))


def from_copula(cluster: Summary, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Draw correlated bell curves, turn them into ranks, and look up the value at each rank."""
    scores = rng.standard_normal((n_rows, len(cluster.spreads)))
    if cluster.correlations is not None:
        scores = scores @ _square_root(cluster.correlations)
    elif cluster.factors is not None:
        factors = cluster.factors
        scores *= np.sqrt((1 - (factors**2).sum(axis=1)).clip(0))
        scores += rng.standard_normal((n_rows, factors.shape[1])) @ factors.T
    return np.column_stack(list(map(Spread.values_at, cluster.spreads, ndtr(scores).T)))


def _square_root(correlations: np.ndarray) -> np.ndarray:
    variances, axes = np.linalg.eigh(correlations)
    mixer = (axes * np.sqrt(variances.clip(0))) @ axes.T  # rounding can leave a variance below 0
    return mixer / np.linalg.norm(mixer, axis=0)


def _rows_of(card: DataCard, cluster: Summary, n: int, rng: np.random.Generator) -> np.ndarray:
    """Where a row sets several of a category's 0/1 columns, or none, their shares draw lots."""
    codes = from_copula(cluster, n, rng)
    for columns, _ in card.one_hot:
        shares = codes[:, columns].sum(axis=0).clip(1e-9) / max(n, 1)
        codes[:, columns] += 0.5 * rng.random((n, len(columns))) ** (1 / shares)
    return settled(codes, card.one_hot)
