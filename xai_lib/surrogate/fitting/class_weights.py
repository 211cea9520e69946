"""How much an error on a row of each class counts."""

from collections.abc import Mapping

import numpy as np

from xai_lib.models.outputs import class_named
from xai_lib.surrogate.asking.answers import Answers
from xai_lib.surrogate.request import ClassWeight
from xai_lib.tables.feature import spelling
from xai_lib.trees.search import Search

LEAST_F1 = 0.2  # keeps the weight of a focus class below 10


def costs_of_errors(
    given: ClassWeight, answers: Answers, classes: np.ndarray, search: Search
) -> np.ndarray | None:
    """For each of the tree's `classes`, or None if all count the same."""
    output = answers.output
    if given is None:
        has_focus = output.focus_class is not None and len(classes) == 2
        return _for_f1(search, list(classes).index(output.focus)) if has_focus else None
    if not output.is_label:
        raise ValueError(f"class_weight weighs classes, and the tree copies {output}.")
    if not isinstance(given, Mapping):  # "balanced"
        counts = search.data.examples.leaf(search.rows).stats
        return counts.sum() / (len(counts) * counts)
    # As in scikit-learn, a class that is not named weighs 1.
    possible = output.possible_classes(classes, answers.model_classes)
    named = {spelling(class_named(name, possible, "class_weight")): w for name, w in given.items()}
    return np.array([named.get(spelling(label), 1.0) for label in classes], dtype=float)


def _for_f1(search: Search, focus: int) -> np.ndarray:
    """A leaf raises F1 if over F1 / 2 of its rows are in the class (Lipton et al. 2014).

    So that class should weigh (2 - F1) / F1 times the rest. A quick tree tells us about what F1.
    """
    quick = search.on_a_part().start()
    counts = np.array([leaf.stats for leaf in quick.leaves()])
    purest_first = np.argsort(-counts[:, focus] / counts.sum(axis=1))
    flagged = counts[purest_first].cumsum(axis=0)
    hits = flagged[:, focus]
    false_alarms = flagged[:, 1 - focus]
    f1_scores = 2 * hits / (hits + false_alarms + quick.stats[focus]).clip(1e-12)
    f1 = max(LEAST_F1, f1_scores.max())
    return np.where(np.arange(2) == focus, (2 - f1) / f1, 1.0)
