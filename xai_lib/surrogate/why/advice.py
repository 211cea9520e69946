"""Why one row got its answer, and what would change it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.phrases import amount_in_words
from xai_lib.trees.targets import Classes
from xai_lib.trees.tree import Tree


@dataclass(frozen=True, repr=False)
class Why:
    """`path` lists the conditions that a row meets on its way to the tree's `answer`.

    The model itself gives `model_answer`. `change` maps features to new values, for which the model
    was asked and gave `new_answer`. It is empty if none of the `n_tried` changes would do, or if
    the model gives the `wanted` answer already. Two numbers count as the same answer if they differ
    by no more than `tolerance`.
    """

    path: list[str]
    answer: Any
    model_answer: Any
    change: dict[str, Any]
    new_answer: Any
    n_tried: int
    tolerance: float = 0.0
    wanted: Any = None

    @property
    def agrees(self) -> bool:
        """Whether the tree gives the model's answer."""
        if not self.tolerance:
            return bool(np.all(self.answer == self.model_answer))
        return bool(np.abs(np.subtract(self.answer, self.model_answer)).max() <= self.tolerance)

    def __repr__(self) -> str:
        because = f"because {' and '.join(self.path)}" if self.path else "to every row"
        ours, its, new = (
            _short(a) if self.tolerance else a
            for a in (self.answer, self.model_answer, self.new_answer)
        )
        model = f"says {its}" if self.tolerance else "agrees"
        if not self.agrees:
            model = f"says {its}, so distrust this path"
        spelt = [f"{name} were {_spell(value)}" for name, value in self.change.items()]
        advice = f"If {' and '.join(spelt)}, the model would say {new}; we asked it."
        if not (self.change or self.n_tried):
            advice = "No change is permitted."
            if self.wanted is not None and np.all(self.model_answer == self.wanted):
                advice = "That is the answer that was wanted."
        elif not self.change:
            advice = f"We found no change that alters the model's answer ({self.n_tried} tried)."
        return f"The tree says {ours} {because}.\nThe model {model}.\n{advice}"


def distances(tree: Tree, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Between two sets of answers of this tree's kind, row by row. Two classes are 1 apart."""
    if isinstance(tree.root.target, Classes):
        return (first != second).astype(float)
    return np.abs(first - second).reshape(len(first), -1).max(axis=1)


def in_words(tree: Tree, answer: Any) -> str:
    return str(answer) if isinstance(tree.root.target, Classes) else _short(answer)


def _short(numbers: Any) -> str:
    return " / ".join(map(amount_in_words, np.ravel([] if numbers is None else numbers)))


def _spell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, pd.Timestamp | pd.Timedelta):
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
