"""Craven and Shavlik's oracle: the model, as the methods that query it while they grow see it."""

from typing import Any

import numpy as np
import pandas as pd

from xai_lib.cards.card import DataCard
from xai_lib.cards.priors import rounded
from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher
from xai_lib.tables.cautions import refuse_width
from xai_lib.tables.frames import as_table, has_names
from xai_lib.trees.examples import Examples
from xai_lib.trees.targets import Classes

UNKNOWN_CLASS = -1  # one that a function never gave to a real row


class Oracle:
    """A model that answers encoded rows. With `soft`, it gives probabilities if it has any.

    `real` holds the rows of X with such answers. `final` holds them with the classes or numbers
    that the finished tree is to give.
    """

    def __init__(self, model: Any, X: Any, soft: bool = False) -> None:
        self.teacher = Teacher(model).in_the_form_of(X)
        table = as_table(X)
        table = self.teacher.own_columns(table) if has_names(X) else table.to_numpy()
        refuse_width(table.shape[1])
        self.card = DataCard.from_extremes(table)
        self.schema = self.card.schema
        codes = self.schema.encode(table)

        self.output, answers = Output().settled(self.teacher, table)
        self.final = self.real = self._first_examples(codes, answers)
        if soft and self.teacher.has_probabilities:
            self.output = Output("probability")  # not settled, which would keep one class of two
            self.real = self._first_examples(codes, self.output.ask(self.teacher, table))

    def ask(self, codes: np.ndarray) -> np.ndarray:
        return self._encoded(self.output.ask(self.teacher, self.schema.restore(codes)))

    def answered(self, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows and their answers, but for any whose class a tree could not name."""
        answers = self.ask(codes)
        usable = answers != UNKNOWN_CLASS if self.output.is_label else slice(None)
        return codes[usable], answers[usable]

    def tidy(self, codes: np.ndarray) -> np.ndarray:
        """Drawn rows within the bounds, with short numbers, and whole ones where those belong."""
        is_number = [feature.kind == "number" for feature in self.schema.features]
        with np.errstate(invalid="ignore"):
            short = np.where(is_number, rounded(codes, self.card), codes)
        return np.where(self.card.whole, short.round(), short).clip(self.card.low, self.card.high)

    def _first_examples(self, codes: np.ndarray, answers: np.ndarray) -> Examples:
        """The real rows' answers fix the `classes`, by which all later answers are encoded."""
        target, self.classes, _ = self.output.target(self.teacher.classes, answers)
        if self.output.is_label and self.teacher.classes is not None:
            self.classes = self.teacher.classes  # a drawn row may get one that no real row does
            target = Classes(len(self.classes))
        return Examples(self.schema, codes, target, self._encoded(answers))

    def _encoded(self, answers: np.ndarray) -> np.ndarray:
        return pd.Index(self.classes).get_indexer(answers) if self.output.is_label else answers
