"""A table as a few clumps of rows, and each clump's columns as ranks."""

import warnings

import numpy as np
import pandas as pd
from scipy.special import ndtri
from scipy.stats import rankdata
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.extmath import randomized_svd

from xai_lib.tables.schema import Schema

MAX_CLUSTERS = 16
LEAST_ROWS = 50
ROWS_TO_FIT = 5_000
CATEGORIES_TO_FIT = 12
FACTORS = 16
WIDE = 2 * FACTORS + 1  # with more columns, factors are fewer numbers than correlations are


def as_points(codes: np.ndarray, schema: Schema) -> list[np.ndarray]:
    """A block of coordinates for each column. Ranks keep units and outliers from mattering."""
    blocks = []
    for feature, column in zip(schema.features, codes.T, strict=True):
        if feature.is_discrete:
            filled = np.nan_to_num(column, nan=-1)
            common = pd.Series(filled).value_counts().index[:CATEGORIES_TO_FIT].to_numpy()
            block = (filled[:, None] == common).astype(np.float32)
        else:
            block = normal_scores(column)[:, None].astype(np.float32)
        blocks.append(block - block.mean(axis=0))
    return blocks


def normal_scores(column: np.ndarray) -> np.ndarray:
    """Each value's rank, as a point on the bell curve. Missing values come first."""
    return ndtri((rankdata(np.nan_to_num(column, nan=-np.inf)) - 0.5) / len(column))


def find_clusters(
    points: np.ndarray, individuals: np.ndarray, least_individuals: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """The rows of each cluster. A cluster that is too small gives its rows to its neighbours."""

    def fullness(rows: np.ndarray) -> float:
        n_individuals = len(pd.unique(individuals[rows]))
        return min(len(rows) / LEAST_ROWS, n_individuals / least_individuals)

    n_clusters = min(MAX_CLUSTERS, int(fullness(np.arange(len(points))) / 2))
    if n_clusters < 2:
        return [np.arange(len(points))]
    model = KMeans(n_clusters, n_init=1, max_iter=30, random_state=int(rng.integers(2**31)))
    with warnings.catch_warnings(category=ConvergenceWarning, action="ignore"):  # few distinct rows
        sample = rng.permutation(len(points))[:ROWS_TO_FIT]
        distances = model.fit(points[sample]).transform(points)
    while True:
        nearest = distances.argmin(axis=1)
        clusters = [np.flatnonzero(nearest == cluster) for cluster in range(distances.shape[1])]
        sizes = np.array(list(map(fullness, clusters)))
        if sizes.min() >= 1:
            return [clusters[i] for i in np.argsort([-len(rows) for rows in clusters])]
        distances = np.delete(distances, sizes.argmin(), axis=1)


def line_up(column: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A category's place in an order where neighbours have like values in the other columns.

    Categories have no order of their own, and a rank correlation needs one.
    """
    values, positions, sizes = np.unique(column, return_inverse=True, return_counts=True)
    if len(values) < 3 or not others.size:
        return positions.astype(float)
    means = pd.DataFrame(others - others.mean(axis=0)).groupby(positions).mean().to_numpy()
    direction = np.linalg.svd(means * np.sqrt(sizes)[:, None], full_matrices=False)[2][0]
    direction *= np.sign(direction[np.abs(direction).argmax()])
    return rankdata(means @ direction, "ordinal")[positions].astype(float)


def ranked_clusters(
    codes: np.ndarray,
    schema: Schema,
    rng: np.random.Generator,
    individuals: np.ndarray | None = None,
    least_individuals: int = 1,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each cluster's rows, and for each cell a key that sorts its column."""
    individuals = np.arange(len(codes)) if individuals is None else individuals
    blocks = as_points(codes, schema)
    points = np.hstack(blocks)
    column_of = np.repeat(range(len(blocks)), [block.shape[1] for block in blocks])
    discrete = [j for j, feature in enumerate(schema.features) if feature.is_discrete]
    clusters = []
    for rows in find_clusters(points, individuals, least_individuals, rng):
        keys = np.nan_to_num(codes[rows], nan=-np.inf)
        members = points[rows]
        if discrete and len(schema) > WIDE:  # a few components stand in for all the other columns
            centred = members - members.mean(axis=0)
            places, sizes, _ = randomized_svd(centred, FACTORS, random_state=0)
            members = places * sizes
            column_of = np.full(len(sizes), -1)
        for j in discrete:
            present = np.isfinite(keys[:, j])
            keys[present, j] = line_up(keys[present, j], members[present][:, column_of != j])
        clusters.append((rows, keys))
    return clusters
