"""Which pairs of columns are worth a try at a node: those with the best Fisher's discriminant.

A direction v scores v'Bv / v'Tv, the share of the rows' scatter T along it that lies between the
answers, B. Two matrix products give B and T for all columns, and each pair then costs a 2 by 2 sum.
"""

import numpy as np
from numba import njit

from xai_lib.trees.criteria import SQUARED_ERROR
from xai_lib.trees.targets import Contributions


def scatters(
    points: np.ndarray, answers: Contributions, criterion: int
) -> tuple[np.ndarray, np.ndarray]:
    """B and T."""
    weights = answers.amounts[:, 0].astype(points.dtype)
    centred = points - weights @ points / weights.sum()
    if criterion == SQUARED_ERROR:
        targets = answers.amounts[:, 1:-1].astype(points.dtype)
    else:
        targets = np.zeros((len(points), answers.width), points.dtype)
        sizes = np.bincount(answers.slots, weights)
        targets[np.arange(len(points)), answers.slots] = weights / np.sqrt(sizes[answers.slots])
    between = targets.T @ centred
    centred *= np.sqrt(weights)[:, None]
    return (between.T @ between).astype(float), (centred.T @ centred).astype(float)


@njit(cache=True, error_model="numpy")
def best_weights(between: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each i > j, the best score of column i + w * column j, and its w.

    The score is the greater root of det(B - score * T) = 0.
    """
    scores = np.zeros_like(total)
    weights = np.zeros_like(total)
    for i in range(len(total)):
        for j in range(i):
            b_ii = between[i, i]
            b_ij = between[i, j]
            b_jj = between[j, j]
            t_ii = total[i, i]
            t_ij = total[i, j]
            t_jj = total[j, j]
            spread = t_ii * t_jj - t_ij**2
            if spread <= 1e-5 * t_ii * t_jj:  # a column is constant here, or repeats the other
                continue
            half = (b_ii * t_jj + b_jj * t_ii) / 2 - b_ij * t_ij
            discriminant = half**2 - spread * (b_ii * b_jj - b_ij**2)
            score = (half + np.sqrt(max(0.0, discriminant))) / spread
            weight = (score * t_ii - b_ii) / (b_ij - score * t_ij)
            if 1e-3 < abs(weight) < 1e3:
                scores[i, j] = score
                weights[i, j] = weight
    return scores, weights


def difference_scores(between: np.ndarray, total: np.ndarray) -> np.ndarray:
    """For each i > j, the score of column i - column j. On logarithms, that is a ratio's."""
    floor = 1e-5 * total.diagonal()  # for a column that repeats another
    return np.tril(_of_differences(between) / (_of_differences(total) + floor + 1e-30), -1)


def _of_differences(scatter: np.ndarray) -> np.ndarray:
    """The scatter of column i - column j."""
    return scatter.diagonal()[:, None] + scatter.diagonal() - 2 * scatter
