"""KT-Bee's inner loop, compiled: a regression on each row's own neighbours."""

import numpy as np
from numba import njit

# Ten rows seldom fix one plane. A tiny penalty on the slopes picks the flattest of the best fits.
RIDGE = 1e-9
BATCH = 32  # queries that are solved together


@njit(cache=True, nogil=True, error_model="numpy")
def regress(
    queries: np.ndarray, points: np.ndarray, neighbours: np.ndarray, targets: np.ndarray
) -> np.ndarray:
    """Each target column of each query, predicted from its other columns by least squares.

    One factorisation serves every target. Centre the neighbours and make them orthonormal. Then
    project the query on them, and let h be the squared length of column t: the fit that leaves
    column t out predicts query[t] - (query[t] - projection[t]) / (1 - h).

    The last axis of every array runs over queries, so the processor handles several at once.
    """
    k = neighbours.shape[1]
    n_columns = points.shape[1]
    predictions = np.empty((len(targets), len(queries)))
    for start in range(0, len(queries), BATCH):
        stop = min(start + BATCH, len(queries))
        # k more columns, each zero but for one neighbour, turn least squares into ridge regression.
        basis = np.zeros((k, n_columns + k, stop - start))
        offset = np.zeros((n_columns, stop - start))
        _centre(queries[start:stop], points, neighbours[start:stop], basis, offset)
        projection = np.zeros_like(offset)
        for i in range(k):
            basis[i, n_columns + i] = np.sqrt(RIDGE)
            _orthonormalise(basis, i, n_columns + i + 1)
            _add_projection(projection, offset, basis[i], n_columns, 1.0)
        for t, column in enumerate(targets):
            for q in range(stop - start):
                h = 0.0
                for i in range(k):
                    h += basis[i, column, q] ** 2
                residual = offset[column, q] - projection[column, q]
                predictions[t, start + q] = queries[start + q, column] - residual / (1 - h)
    return predictions


@njit(cache=True)
def _centre(
    queries: np.ndarray,
    points: np.ndarray,
    neighbours: np.ndarray,
    basis: np.ndarray,
    offset: np.ndarray,
) -> None:
    """Write the neighbours into `basis` and the query into `offset`, less the neighbours' mean."""
    k = neighbours.shape[1]
    for q in range(len(queries)):
        for j in range(points.shape[1]):
            total = 0.0
            for i in range(k):
                total += points[neighbours[q, i], j]
            mean = total / k
            for i in range(k):
                basis[i, j, q] = points[neighbours[q, i], j] - mean
            offset[j, q] = queries[q, j] - mean


@njit(cache=True, error_model="numpy")
def _orthonormalise(basis: np.ndarray, i: int, width: int) -> None:
    """One step of Gram-Schmidt: make vector i a unit vector at right angles to those before it."""
    vector = basis[i]
    for earlier in range(i):
        _add_projection(vector, vector, basis[earlier], width - i + earlier, -1.0)
    scale = 1 / np.sqrt(_dot(vector, vector, width))
    for j in range(width):
        for q in range(len(scale)):
            vector[j, q] *= scale[q]


@njit(cache=True)
def _add_projection(
    total: np.ndarray, vector: np.ndarray, unit: np.ndarray, width: int, sign: float
) -> None:
    length = _dot(vector, unit, width)
    for j in range(width):
        for q in range(len(length)):
            total[j, q] += sign * length[q] * unit[j, q]


@njit(cache=True)
def _dot(a: np.ndarray, b: np.ndarray, width: int) -> np.ndarray:
    total = np.zeros(a.shape[1])
    for j in range(width):
        for q in range(len(total)):
            total[q] += a[j, q] * b[j, q]
    return total
