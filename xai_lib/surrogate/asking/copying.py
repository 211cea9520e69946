"""More rows to fit: the model's answers to perturbed copies of the rows that we have."""

from dataclasses import replace

import numpy as np
import pandas as pd

from xai_lib.models.teacher import Teacher
from xai_lib.surrogate.asking import copies
from xai_lib.surrogate.asking.answers import Answers, Sample

FOCUS_SHARE = 0.3  # of the copies, at least, are of rows in the focus class
FAR = 1.5  # standard deviations of the model's answers


def with_copies(
    teacher: Teacher, answers: Answers, n_copies: int, rng: np.random.Generator
) -> Answers:
    n_copies = min(n_copies, teacher.queries_left)
    if n_copies < 2 or not answers.usage.may_use:
        return answers
    real = answers.sample
    table = answers.to_fit.rows
    parts = [
        _plan_copies(answers, rows, int(share * n_copies), rng) for rows, share in _shares(answers)
    ]
    originals, donors, weights = map(np.concatenate, zip(*parts, strict=True))

    # A column that the schema lacks is one that the model ignores, so any row may lend its value.
    in_schema = pd.Index(answers.schema.names)
    in_table = pd.Index(answers.names_of(table))
    donors = donors[:, in_schema.get_indexer(in_table).clip(0)]
    copies.share_donors(table, originals, donors, rng)
    given = answers.output.ask(teacher, copies.borrow(table, donors))
    codes = np.take_along_axis(real.codes, donors[:, in_table.get_indexer(in_schema)], axis=0)

    if answers.output.is_unbounded:
        weights *= _outlier_weights(given - real.answers[originals], real.answers.std())
    sample = Sample(
        np.asfortranarray(np.vstack([real.codes, codes])),
        np.concatenate([real.answers, given]),
        np.concatenate([real.weights, weights * len(weights) / len(table)]),
        originals,
    )
    return replace(answers, sample=sample, model_classes=teacher.classes)


def _shares(answers: Answers) -> list[tuple[np.ndarray, float]]:
    """Rows, with their share of the copies. A rare focus class gets more than it has of rows."""
    real = answers.sample
    if answers.output.focus_class is not None:
        in_focus = real.answers == answers.output.focus_class
        if 0 < np.average(in_focus, weights=real.weights) < FOCUS_SHARE:
            return [
                (np.flatnonzero(in_focus), FOCUS_SHARE),
                (np.flatnonzero(~in_focus), 1 - FOCUS_SHARE),
            ]
    return [(np.arange(len(real.answers)), 1.0)]


def _plan_copies(
    answers: Answers, rows: np.ndarray, n_copies: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Originals, donors and weights. However many they are, copies weigh what their rows do."""
    codes = answers.sample.codes[rows]
    weights = answers.sample.weights[rows]
    originals, donors = copies.choose_donors(codes, answers.schema, n_copies, rng, weights)
    return rows[originals], rows[donors], np.full(n_copies, weights.sum() / max(n_copies, 1))


def _outlier_weights(changes: np.ndarray, deviation: float) -> np.ndarray:
    """A copy may mix values that never meet in real rows, such as a code of -999 and measurements.

    Its answer is then far from its original's, and would swamp a squared error. These weights keep
    each squared change within that of `FAR` standard deviations.
    """
    if not deviation:
        return np.ones(len(changes))
    return 1 / np.maximum(1, np.abs(changes) / (FAR * deviation)) ** 2
