"""A model's raw scores as a probability for each class."""

import numpy as np
from scipy.special import softmax


def are_probabilities(scores: np.ndarray) -> bool:
    numeric = scores.ndim == 2 and scores.dtype.kind in "fiub"
    return numeric and scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=1e-2)


def as_probabilities(scores: np.ndarray) -> np.ndarray:
    """One score for each row is the probability of the second of two classes."""
    if scores.size == len(scores):
        return np.column_stack([1 - scores.ravel(), scores.ravel()])
    return scores if are_probabilities(scores) else softmax(scores.astype(float), axis=1)
