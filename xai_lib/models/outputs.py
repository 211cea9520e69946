"""Which of a model's outputs a tree copies: its class, a class's probability, or its number."""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_choice
from xai_lib.models.teacher import Teacher, has_fractions
from xai_lib.tables.feature import plain, spelling
from xai_lib.tables.labels import MAX_CLASSES, encode_labels
from xai_lib.trees.targets import Classes, Numbers, Scores, Target

MANY_CLASSES = 20  # more whole numbers than this from a function are probably a score
BATCH = 8_192  # as a teacher's


@dataclass(frozen=True)
class Output:
    """With a `focus`, a tree of labels knows two classes: that one, and the `rest`."""

    kind: str = "auto"
    focus: Any = None
    threshold: float | None = None
    rest: Any = None

    def __post_init__(self) -> None:
        require_choice("output", self.kind, ("auto", "label", "probability", "value"))
        if self.kind == "value" and self.focus is not None:
            raise ValueError('focus names a class, and output="value" has none.')
        if self.threshold is None:
            return
        if not isinstance(self.threshold, Real) or not np.isfinite(self.threshold):
            raise ValueError(f"threshold must be a number, not {self.threshold!r}.")
        if self.focus is None:
            raise ValueError(
                "threshold needs focus: the class that the model says once it is reached."
            )
        if self.kind == "probability":
            raise ValueError('threshold makes labels, so it does not go with output="probability".')

    def settled(self, teacher: Teacher, rows: pd.DataFrame) -> tuple["Output", np.ndarray]:
        """Ask for the first time, and decide from the answers all that the user left open."""
        raw, output = self._raw(teacher, rows), self
        gives_numbers = raw.ndim == 1 and (teacher.interface.is_regressor or has_fractions(raw))
        if self.kind == "auto":
            output = replace(
                self, kind="value" if gives_numbers and self.focus is None else "label"
            )
        output._refuse_mismatch(teacher, raw, gives_numbers)
        if output.kind != "value":
            output = output._with_classes(teacher, raw)
        return output, output._read(teacher, raw)

    def ask(self, teacher: Teacher, rows: pd.DataFrame) -> np.ndarray:
        return self._read(teacher, self._raw(teacher, rows))

    def target(
        self, teacher: Teacher, answers: np.ndarray
    ) -> tuple[Target, np.ndarray, np.ndarray]:
        """What a tree must predict, its classes, and these answers as it takes them."""
        if self.kind == "label":
            if has_fractions(answers) or len(pd.unique(answers)) > MAX_CLASSES:
                raise ValueError(
                    f"The model gives fractions, or more than {MAX_CLASSES:,} classes. If its "
                    'answers are amounts or scores, pass output="value".'
                )
            classes, labels = encode_labels(answers)
            return Classes(len(classes)), classes, labels.astype(np.uint16)
        if answers.ndim == 2:
            return Scores(answers.shape[1] + 2), np.asarray(teacher.classes), answers
        return Numbers.around(answers), np.empty(0), answers

    def cautions(self, teacher: Teacher, classes: np.ndarray) -> list[str]:
        if teacher.classes is None and classes.dtype.kind in "iuf" and len(classes) > MANY_CLASSES:
            return [
                f"The model's {len(classes):,} whole numbers were taken as classes. If they are "
                'amounts or scores, pass output="value".'
            ]
        return []

    def __str__(self) -> str:
        if self.kind == "value":
            return "the number that the model gives"
        if self.kind == "probability":
            which = "each class" if self.focus is None else self.focus
            return f"the model's probability of {which}"
        if self.threshold is not None:
            return f"whether the model's score for {self.focus} reaches {self.threshold:g}"
        return "the model's class" if self.focus is None else f"whether the model says {self.focus}"

    @property
    def _reads_scores(self) -> bool:
        return self.kind == "probability" or self.threshold is not None

    def _raw(self, teacher: Teacher, rows: pd.DataFrame) -> np.ndarray:
        if self._reads_scores:
            return teacher.scores(rows)
        if self.kind == "value" or self.focus is not None or teacher.interface.is_regressor:
            return teacher.predict(rows)
        # Too many classes should be found out before all the rows have been asked about.
        _refuse_classes(0 if teacher.classes is None else len(teacher.classes))
        parts, seen = [], set[Any]()
        for start in range(0, len(rows), BATCH):
            parts.append(teacher.predict(rows[start : start + BATCH]))
            seen.update([] if has_fractions(parts[-1]) else pd.unique(parts[-1]))
            _refuse_classes(len(seen))
        return np.concatenate(parts)

    def _read(self, teacher: Teacher, raw: np.ndarray) -> np.ndarray:
        if raw.ndim == 2 and self.focus is not None:
            raw = raw[:, list(np.asarray(teacher.classes)).index(self.focus)]
        if self.kind != "label":
            return raw.astype(float)
        if self.focus is None:
            return raw
        flagged = raw == self.focus if self.threshold is None else raw >= self.threshold
        return pd.Series([self.rest, self.focus]).to_numpy()[flagged.astype(int)]

    def _refuse_mismatch(self, teacher: Teacher, raw: np.ndarray, gives_numbers: bool) -> None:
        numeric = raw.dtype.kind in "iuf" or gives_numbers
        if self.kind == "value" and (teacher.has_probabilities or not numeric):
            raise ValueError('The model gives classes, not numbers. Try output="probability".')
        if self.kind == "label" and self.threshold is None and gives_numbers:
            raise ValueError(
                "The model gives numbers or fractions, not classes. Name a class with focus, and "
                'say with threshold where it begins; or pass output="value".'
            )
        if not self._reads_scores:
            return
        is_score = gives_numbers or (numeric and teacher.classes is None and len(set(raw.flat)) > 2)
        if raw.ndim == 1 and not is_score:
            raise ValueError("The model gives only classes, and no probability or score.")
        if self.kind == "probability" and not 0 <= raw.min() <= raw.max() <= 1 + 1e-6:
            raise ValueError('The model\'s numbers are not probabilities. Pass output="value".')
        if raw.ndim == 2 and self.threshold is not None and not 0 <= self.threshold <= 1:
            raise ValueError(f"threshold is a probability, from 0 to 1, not {self.threshold!r}.")

    def _with_classes(self, teacher: Teacher, raw: np.ndarray) -> "Output":
        """Spell `focus` as the model does, and name the rest."""
        if self._reads_scores and raw.ndim == 1:  # one score, whose class the user has named
            focus = "its class" if self.focus is None else self.focus
            opposite = type(focus)(not focus) if focus in (0, 1) else f"not {focus}"
            return replace(self, focus=focus, rest=opposite)
        known = list(pd.unique(raw) if teacher.classes is None else teacher.classes)
        if self.focus is None:
            two_sided = self.kind == "probability" and len(known) == 2
            return replace(self, focus=plain(known[1])) if two_sided else self
        focus = class_named(self.focus, known, "focus")
        others = [label for label in known if label != focus]
        rest = plain(others[0]) if len(others) == 1 else f"not {focus}"
        return replace(self, focus=plain(focus), rest=rest)


def _refuse_classes(n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise ValueError(
            f"The model gives more than {MAX_CLASSES:,} classes, which is the limit. If its "
            'answers are amounts or scores, pass output="value".'
        )


def class_named(name: Any, classes: list[Any], argument: str) -> Any:
    """The class itself, also where a command line has made text of it."""
    alike = [label for label in classes if label == name]
    alike += [label for label in classes if spelling(plain(label)) == spelling(plain(name))]
    if not alike:
        listed = ", ".join(repr(plain(label)) for label in classes[:MANY_CLASSES])
        raise ValueError(f"{argument} names {name!r}, but the model's answers are {listed}.")
    return alike[0]
