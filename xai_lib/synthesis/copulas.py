"""Rows from a data card: a Gaussian copula for each of its clusters."""

import numpy as np
from scipy.special import ndtr

from xai_lib.tables.card import DataCard
from xai_lib.tables.summary import Spread, Summary


def from_clusters(card: DataCard, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Encoded rows, in random order."""
    sizes = np.array([cluster.n_rows for cluster in card.clusters])
    pairs = zip(card.clusters, rng.multinomial(n_rows, sizes / sizes.sum()), strict=True)
    return rng.permutation(np.concatenate([from_copula(*pair, rng) for pair in pairs]))


def from_copula(cluster: Summary, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Draw correlated bell curves, turn them into ranks, and look up the value at each rank."""
    variances, axes = np.linalg.eigh(cluster.correlations)
    mixer = (axes * np.sqrt(variances.clip(0))) @ axes.T  # rounding can leave a variance below 0
    mixer /= np.linalg.norm(mixer, axis=0)
    ranks = ndtr(rng.standard_normal((n_rows, len(mixer))) @ mixer)
    return np.column_stack(list(map(Spread.values_at, cluster.spreads, ranks.T)))
