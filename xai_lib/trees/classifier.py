"""A classifier whose whole model is its `tree_`."""

from typing import Any

import numpy as np

from xai_lib.tables.classifier import TableClassifier
from xai_lib.trees.examples import Examples
from xai_lib.trees.targets import Classes
from xai_lib.trees.tree import Tree


class TreeClassifier(TableClassifier):
    tree_: Tree

    def predict_proba(self, X: Any) -> np.ndarray:
        codes = self._encode(X)
        return self.tree_.predictions_for(codes)

    def predict(self, X: Any) -> np.ndarray:
        codes = self._encode(X)
        return self.tree_.answers_for(codes)

    def _examples(self, X: Any, y: Any) -> Examples:
        codes, labels = self._learn_table(X, y)
        return Examples(self.schema_, codes, Classes(len(self.classes_)), labels)
