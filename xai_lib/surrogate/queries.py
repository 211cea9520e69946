"""Which rows the teacher is asked about. They should lie where the data is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.networks.teacher import Teacher
from xai_lib.synthesis import copies, copulas, priors
from xai_lib.tables.card import DataCard
from xai_lib.tables.cautions import is_text_identifier
from xai_lib.tables.feature import plain
from xai_lib.tables.schema import Schema

MOST_TO_FIT, MOST_TO_JUDGE, MOST_CELLS = 100_000, 20_000, 10_000_000
COPIES_PER_ROW = 100
HELD_OUT = 0.2
MOST_BOOST = 30  # how much commoner a rare class may be made
PROBES = (50, 1_000)  # rows in a quick look at each column, and in a second look


@dataclass(frozen=True, eq=False)
class Asked:
    rows: pd.DataFrame
    answers: np.ndarray


@dataclass(frozen=True, eq=False)
class Queries:
    """Rows to fit, of which the first `n_real` are real, and rows that are only there to judge."""

    to_fit: Asked
    to_judge: Asked
    n_real: int
    used: list[Any]  # the columns that the tree may ask about


def ask(teacher: Teacher, rows: pd.DataFrame) -> Asked:
    return Asked(rows, teacher.predict(rows))


def reaction(teacher: Teacher, rows: pd.DataFrame) -> np.ndarray:
    """The finest thing that the model says about each row."""
    if teacher.has_probabilities:
        return teacher.predict_proba(rows).round(9)  # threads may add up in another order
    return teacher.predict(rows)


def around_rows(teacher: Teacher, table: pd.DataFrame, rng: np.random.Generator) -> Queries:
    """The real rows, and perturbed copies of those that are not held out."""
    order = rng.permutation(len(table))[: teacher.budget * 4 // 5]
    n_judged = min(int(np.ceil(HELD_OUT * len(order))), MOST_TO_JUDGE)
    n_wanted = _rows_to_fit(table.shape[1])
    to_judge, real = (
        ask(teacher, table.iloc[r]) for r in np.split(order, [n_judged, n_judged + n_wanted])[:2]
    )
    used = columns_in_use(teacher, real, rng)
    n_copies = min(n_wanted - len(real.rows), COPIES_PER_ROW * len(real.rows), teacher.budget)
    if not (n_copies and used):
        return Queries(real, to_judge, len(real.rows), used)
    schema = Schema.infer(real.rows[used])
    chosen = copies.choose_donors(schema.encode(real.rows[used]), schema, n_copies, rng)
    donors = chosen[:, pd.Index(used).get_indexer(table.columns).clip(0)]
    made = ask(teacher, copies.borrow(real.rows, donors))
    both = Asked(pd.concat([real.rows, made.rows]), np.concatenate([real.answers, made.answers]))
    return Queries(both, to_judge, len(real.rows), used)


def from_card(teacher: Teacher, card: DataCard, rng: np.random.Generator) -> Queries:
    def probabilities(codes: np.ndarray) -> np.ndarray:
        return teacher.predict_proba(card.schema.restore(codes))

    can_locate = teacher.has_probabilities and not card.clusters
    pool = priors.locate(probabilities, card, teacher.budget // 2, rng) if can_locate else None
    n_rows = min(_rows_to_fit(len(card.schema)), teacher.budget * 4 // 5)
    if card.clusters:
        codes = copulas.from_clusters(card, n_rows, rng)
    elif pool is not None:
        codes = priors.shuffled_rows(pool, n_rows, rng)
    else:
        halves = [
            priors.near_zero(card, n_rows // 2, rng),
            card._uniform(n_rows - n_rows // 2, rng),
        ]
        codes = rng.permutation(np.concatenate(halves))
    asked = ask(
        teacher, card.schema.restore(codes if card.clusters else priors.rounded(codes, card))
    )
    judged, fitted = np.split(np.arange(n_rows), [int(HELD_OUT * n_rows)])
    if not card.clusters:
        weights = class_weights(asked.answers, card)
        # The judges are thinned, not repeated, so that each still counts as one observation.
        judged = judged[rng.random(len(judged)) < weights[judged] / weights[judged].max()]
        fitted = rng.choice(fitted, len(fitted), p=weights[fitted] / weights[fitted].sum())
    to_fit, to_judge = (Asked(asked.rows.iloc[i], asked.answers[i]) for i in (fitted, judged))
    return Queries(to_fit, to_judge, 0, columns_in_use(teacher, to_fit, rng))


def class_weights(answers: np.ndarray, card: DataCard) -> np.ndarray:
    """A weight for each row that brings the classes to the card's shares, or else to equal ones."""
    positions, labels = pd.factorize(answers)
    wanted = np.ones(len(labels))
    if card.class_shares:
        if unlisted := [plain(label) for label in labels if plain(label) not in card.class_shares]:
            raise ValueError(
                f"The model answers {unlisted[0]!r}, which class_shares does not list."
            )
        wanted = np.array([card.class_shares[plain(label)] for label in labels]).clip(1e-9)
    weights = wanted / np.bincount(positions)
    return weights.clip(max=MOST_BOOST * weights[np.bincount(positions).argmax()])[positions]


def columns_in_use(teacher: Teacher, asked: Asked, rng: np.random.Generator) -> list[Any]:
    """The columns whose shuffling changes what the model says.

    Another, such as the target, could predict the model well and explain nothing about it.
    """
    table = asked.rows
    columns = [name for name, column in table.items() if not is_text_identifier(column)]
    by_class = pd.Series(asked.answers).groupby(asked.answers).transform("size").to_numpy()
    if not teacher.arrays:  # so that the order of the columns cannot sway the tree
        columns.sort(key=str)
    silent, spare = columns, teacher.budget // 2
    for n_rows in PROBES:
        if not silent or (spare := spare - n_rows * (len(silent) + 1)) < 0:
            return columns  # too few queries to rule any out
        chosen = rng.choice(len(table), n_rows, p=1 / by_class / np.sum(1 / by_class))
        rows, others = (
            table.iloc[i].reset_index(drop=True) for i in (chosen, rng.permutation(chosen))
        )
        before = reaction(teacher, rows)
        silent = [
            name
            for name in silent
            if np.array_equal(before, reaction(teacher, _with(rows, others[name])))
        ]
    return [name for name in columns if name not in silent]


def _with(rows: pd.DataFrame, column: pd.Series) -> pd.DataFrame:
    changed = rows.copy(deep=False)
    changed[column.name] = column
    return changed


def _rows_to_fit(n_columns: int) -> int:
    return min(MOST_TO_FIT, MOST_CELLS // n_columns)
