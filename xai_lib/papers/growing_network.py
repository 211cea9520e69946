"""The growing neural network of Drobnič, Križman and Korenjak (1992), section 2."""

from collections.abc import Iterator
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from numba import njit
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from xai_lib.arguments import require_choice, require_share
from xai_lib.papers.growing_network_vectors import least_scales, to_rows, to_vectors, widths
from xai_lib.tables.classifier import TableClassifier
from xai_lib.tables.labels import encode_labels, require_a_label_per_row

BATCH = 4096
TIE = 1e-12  # squared distances this close are equal, and the older neuron wins


@njit(cache=True)
def learn(
    examples: np.ndarray,
    labels: np.ndarray,
    neurons: np.ndarray,
    classes: np.ndarray,
    rate: float,
    rotate: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """The neurons and their classes, after one pass over the examples."""
    n = len(neurons)
    # Make room, in case every example becomes a neuron.
    neurons = np.concatenate((neurons, examples))
    classes = np.concatenate((classes, labels))
    for i, x in enumerate(examples):
        winner = nearest(x, neurons[:n], rotate)
        if n > 0 and classes[winner] == labels[i]:
            move(neurons[winner], x, rate, rotate)
        else:
            neurons[n] = x
            classes[n] = labels[i]
            n += 1
    return neurons[:n], classes[:n]


@njit(cache=True)
def move(neuron: np.ndarray, x: np.ndarray, rate: float, rotate: bool) -> None:
    neuron += rate * (x - neuron)
    if rotate and neuron[:-1].any():
        neuron[:-1] /= np.sqrt(np.sum(neuron[:-1] ** 2))


@njit(cache=True, fastmath={"reassoc"})
def nearest(x: np.ndarray, neurons: np.ndarray, rotate: bool) -> int:
    """A vector of unit length carries its former length in a last place, which does not count."""
    best = 0
    least = np.inf
    for i in range(len(neurons)):
        square = 0.0
        for j in range(len(x) - rotate):
            square += (neurons[i, j] - x[j]) ** 2
        if square < least - TIE:
            best = i
            least = square
    return best


class GrowingNetworkClassifier(TableClassifier):
    """A nearest-neighbour classifier that keeps an example only where it would have been wrong.

    In one pass over the rows, the nearest neuron moves `rate` of the way to an example of its own
    class; otherwise the example becomes a neuron. Each numeric column is divided by its largest
    absolute value. With `normalise="rows"`, examples and neurons are then also kept at unit length.
    A missing value or an unseen category counts as its column's mean.

    After `fit`, `prototypes_` has a row for each neuron, in the table's own names and units, and
    `prototype_classes_` has their classes.
    """

    def __init__(
        self, rate: float = 0.2, normalise: Literal["columns", "rows"] = "columns"
    ) -> None:
        self.rate = rate
        self.normalise = normalise

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the table `X` and its labels `y`, and return this classifier."""
        self._check_parameters()
        codes, labels = self._learn_table(X, y)
        self._scales = least_scales(self.schema_)
        self._totals = np.zeros(len(self._scales))
        self._n_known = np.zeros(len(self._scales))
        self._weights = np.empty((0, len(self._scales)))
        self.prototype_classes_ = self.classes_[:0]
        return self._grow(codes, labels)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        """Go on learning. New classes and categories may turn up at any time.

        Scales and means are those of the rows so far, so batches give the same network as one `fit`
        if the first holds each column's largest value and no value is missing.

        :param X: More rows.
        :param y: Their labels.
        :param classes: Classes to expect, as scikit-learn's classifiers take them. None are needed.
        """
        if hasattr(self, "prototype_classes_"):
            self._check_parameters()
            new_classes, labels = encode_labels(y)
            require_a_label_per_row(self._encode(X), labels)
            self._add_categories(X)
            self._add_classes(new_classes)
            positions = pd.Index(self.classes_).get_indexer(new_classes)
            self._grow(self._encode(X), positions[labels])
        else:
            self.fit(X, y)
        if classes is not None:
            self._add_classes(classes)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """For each row of `X`, the class of the nearest neuron."""
        codes = self._encode(X)
        neurons = self._normalised(self._weights)
        rotate = self.normalise == "rows"
        winners = [
            nearest(x, neurons, rotate)
            for _, vectors in self._batches(codes)
            for x in self._normalised(vectors)
        ]
        return self.prototype_classes_[winners]

    @property
    def prototypes_(self) -> pd.DataFrame:
        """The neurons as a table, in the training table's own units."""
        check_is_fitted(self)
        return to_rows(self.schema_, self._weights)

    def _check_parameters(self) -> None:
        require_share("rate", self.rate)
        require_choice("normalise", self.normalise, ("columns", "rows"))

    def _grow(self, codes: np.ndarray, labels: np.ndarray) -> Self:
        for _, vectors in self._batches(codes):
            self._scales = np.fmax(self._scales, np.fmax.reduce(np.abs(vectors)))
            self._totals += np.nansum(vectors, axis=0)
            self._n_known += np.isfinite(vectors).sum(axis=0)
        neurons = self._normalised(self._weights)
        rotate = self.normalise == "rows"
        classes = pd.Index(self.classes_).get_indexer(self.prototype_classes_)
        for batch, vectors in self._batches(codes):
            examples = self._normalised(vectors)
            neurons, classes = learn(
                examples, labels[batch], neurons, classes, float(self.rate), rotate
            )
        if rotate:  # back from unit length
            neurons = neurons[:, :-1] * neurons[:, -1:]
        self._weights = neurons * self._scales
        self.prototype_classes_ = self.classes_[classes]
        return self

    def _batches(self, codes: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        for batch in gen_batches(len(codes), BATCH):
            yield batch, to_vectors(self.schema_, codes[batch])

    def _normalised(self, vectors: np.ndarray) -> np.ndarray:
        means = self._totals / self._n_known.clip(1)
        vectors = np.where(np.isnan(vectors), means, vectors)
        vectors /= np.where(self._scales > 0, self._scales, 1)
        if self.normalise == "rows":
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            vectors = np.hstack([vectors / np.where(lengths > 0, lengths, 1), lengths])
        return np.ascontiguousarray(vectors)

    def _add_classes(self, classes: Any) -> None:
        self.classes_ = encode_labels([*self.classes_, *classes])[0]

    def _add_categories(self, X: Any) -> None:
        """A new category gets a weight of 0 in every neuron."""
        wider = self.schema_.with_categories_of(X)
        before = widths(self.schema_)
        places = np.repeat(before.cumsum(), widths(wider) - before)
        self._weights = np.insert(self._weights, places, 0, axis=1)
        self._totals = np.insert(self._totals, places, 0)
        self._n_known = np.insert(self._n_known, places, self._n_known[places - 1])
        self._scales = np.fmax(np.insert(self._scales, places, 0), least_scales(wider))
        self.schema_ = wider
