"""Which rows the teacher is asked about. They should lie where the data is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.cards import copulas, priors
from xai_lib.cards.card import DataCard
from xai_lib.cards.conforming import conformed
from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher
from xai_lib.surrogate.asking import copies
from xai_lib.surrogate.asking.column_use import Usage, columns_in_use
from xai_lib.surrogate.asking.grouping import twin_groups
from xai_lib.surrogate.asking.withheld import refuse_reading_positions, with_rare_categories
from xai_lib.surrogate.fitting.gating import gate_of_card, gate_of_rows
from xai_lib.tables.feature import plain
from xai_lib.tables.gate import MIN_COUNT, Gate
from xai_lib.tables.schema import Schema

MOST_TO_FIT, MOST_TO_JUDGE, MOST_CELLS = 100_000, 20_000, 10_000_000
COPIES_PER_ROW = 100
HELD_OUT = 0.2
SPARE = 0.05  # of the queries, kept for the checks that follow
MOST_BOOST = 30  # how much commoner a rare class may be made
FAR = 1.5  # standard deviations of the model's answers
FOCUS_SHARE = 0.3  # of the copies, at least, are of rows in the focus class


@dataclass(frozen=True, eq=False)
class Asked:
    rows: pd.DataFrame
    answers: np.ndarray
    weights: np.ndarray
    groups: np.ndarray
    individuals: np.ndarray

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, chosen: np.ndarray) -> "Asked":
        parts = (self.answers, self.weights, self.groups, self.individuals)
        return Asked(self.rows.iloc[chosen], *(part[chosen] for part in parts))


@dataclass(frozen=True, eq=False)
class Queries:
    """Rows that judge, and rows to fit. After the latter, `codes` goes on with their copies."""

    output: Output
    to_judge: Asked
    to_fit: Asked
    usage: Usage
    gate: Gate
    codes: np.ndarray
    answers: np.ndarray
    weights: np.ndarray
    originals: np.ndarray = field(default_factory=lambda: np.empty(0, int))  # of each copy

    @property
    def used(self) -> list[Any]:
        return self.usage.may_use

    @property
    def schema(self) -> Schema:
        return self.gate.schema

    def names_of(self, labels: Iterable[Any]) -> list[str]:
        """What the schema calls these columns of the table."""
        return [str(label) if self.schema.named else f"x{label}" for label in labels]


def around_rows(
    teacher: Teacher,
    output: Output,
    table: pd.DataFrame,
    weights: np.ndarray,
    named: bool,
    rng: np.random.Generator,
    groups: np.ndarray | None,
    individuals: np.ndarray,
    min_count: int = MIN_COUNT,
) -> Queries:
    """The real rows, and perturbed copies of those that are not held out."""
    n_wanted = _rows_to_fit(table.shape[1])
    order = rng.permutation(np.flatnonzero(weights))[: teacher.queries_left * 4 // 5]
    n_judged = min(int(np.ceil(HELD_OUT * len(order))), MOST_TO_JUDGE)
    order = order[: n_judged + n_wanted]
    output, answers = output.settled(teacher, rows := table.iloc[order])
    groups = twin_groups(rows) if groups is None else groups[order]
    asked = Asked(rows, answers, weights[order], groups, individuals[order])
    judged, fitted = hold_out(strata(output, answers), n_judged, groups)
    gate_for = partial(gate_of_rows, table[weights > 0], individuals[weights > 0], min_count)
    queries = _encoded(teacher, output, asked[judged], asked[fitted], named, gate_for, rng)
    n_copies = min(n_wanted - len(fitted), COPIES_PER_ROW * len(fitted))
    n_copies = min(n_copies, teacher.queries_left - int(SPARE * teacher.max_queries))
    return _with_copies(teacher, queries, n_copies, rng)


def from_card(
    teacher: Teacher, output: Output, given: DataCard, min_count: int, rng: np.random.Generator
) -> Queries:
    categories = teacher.known_categories(given.schema.names)
    card = conformed(given, categories)
    codes, balance = _likely_rows(teacher, card, rng)
    rows = with_rare_categories(card.as_rows(codes), card, categories, rng)
    refuse_reading_positions(teacher, rows, card.schema)
    output, answers = output.settled(teacher, rows)
    each_row = np.arange(len(rows))
    asked = Asked(rows, answers, np.ones(len(rows)), each_row, each_row)
    judged, fitted = np.split(np.arange(len(rows)), [int(HELD_OUT * len(rows))])
    if output.kind == "label" and balance:
        shares = _shares_for(output, card)
        weights = class_weights(answers, shares) ** (1 if shares else balance)
        # The judges are thinned, not repeated, so that each still counts as one observation.
        judged = judged[rng.random(len(judged)) < weights[judged] / weights[judged].max()]
        fitted = rng.choice(fitted, len(fitted), p=weights[fitted] / weights[fitted].sum())
    gate_for = partial(gate_of_card, rows, given, card, min_count)
    named = card.schema.named
    queries = _encoded(teacher, output, asked[judged], asked[fitted], named, gate_for, rng)
    seeks_more = output.rest is not None and output.kind == "label" and card.clusters
    return _with_copies(teacher, queries, len(judged) if seeks_more else 0, rng)


def strata(output: Output, answers: np.ndarray) -> np.ndarray:
    """Each row's class, as a number. Numbers and probabilities form one stratum."""
    return pd.factorize(answers)[0] if output.kind == "label" else np.zeros(len(answers), int)


def hold_out(
    strata: np.ndarray, n_judged: int, groups: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each stratum's first groups judge, in proportion. One of a single group is fitted."""
    groups = pd.factorize(groups)[0]
    rarest = pd.Series(np.bincount(strata)[strata]).groupby(groups).idxmin().to_numpy()
    own = strata[rarest]
    earlier = pd.Series(own).groupby(own).cumcount().to_numpy()
    order = np.argsort((earlier + 0.5) / np.bincount(own)[own], kind="stable")
    n_groups = np.bincount(groups)[order].cumsum().searchsorted(n_judged) + 1
    judges = np.isin(groups, order[: min(n_groups, len(order) // 2)])
    return np.flatnonzero(judges), np.flatnonzero(~judges)


def schema_of(teacher: Teacher, rows: pd.DataFrame, used: list[Any], named: bool) -> Schema:
    """With names, only the `used` columns. Numbers that the model takes as names are categories."""
    table = rows.iloc[:, rows.columns.get_indexer(used) if used else [0]] if named else rows
    schema = Schema.infer(table if named else rows.to_numpy())
    known = teacher.known_categories(list(map(str, rows)) if named else schema.names)
    features = [
        feature.with_categories(np.unique(column.dropna()))
        if feature.kind == "number" and feature.name in known and known[feature.name].are_codes
        else feature
        for feature, (_, column) in zip(schema.features, table.items(), strict=True)
    ]
    return replace(schema, features=tuple(features))


def class_weights(answers: np.ndarray, shares: Any) -> np.ndarray:
    """A weight for each row that brings the classes to these shares, or else to equal ones."""
    positions, labels = pd.factorize(answers)
    wanted = np.ones(len(labels))
    if shares:
        if unlisted := [plain(label) for label in labels if plain(label) not in shares]:
            raise ValueError(
                f"The model answers {unlisted[0]!r}, which class_shares does not list."
            )
        wanted = np.array([shares[plain(label)] for label in labels]).clip(1e-9)
    weights = wanted / np.bincount(positions)
    return weights.clip(max=MOST_BOOST * weights[np.bincount(positions).argmax()])[positions]


def _shares_for(output: Output, card: DataCard) -> Any:
    shares = card.class_shares
    if not shares or output.focus not in shares:
        return shares
    own = shares[output.focus]
    return {output.focus: own, output.rest: sum(shares.values()) - own}


def _likely_rows(teacher: Teacher, card: DataCard, rng: np.random.Generator) -> priors.Guess:
    def probabilities(codes: np.ndarray) -> np.ndarray:
        return teacher.predict_proba(card.as_rows(codes))

    def n_rows() -> int:
        return min(_rows_to_fit(len(card.schema)), teacher.queries_left * 4 // 5)

    if card.clusters:
        # Columns that a model has told of one by one lose their correlations, and so the shares.
        apart = card.found and len(card.clusters) == 1
        return priors.Guess(copulas.from_clusters(card, n_rows(), rng), 0.5 if apart else 0.0)
    if not teacher.has_probabilities:  # a function or a network shows them only when it is asked
        teacher.predict(card.as_rows(np.array([card.low, card.high])))
    if teacher.has_probabilities:
        budget = teacher.queries_left // 2
        rows, balance = priors.guess_rows(
            probabilities, card, min(n_rows(), budget * 4 // 5), budget, rng
        )
        return priors.Guess(priors.rounded(rows, card), balance)
    halves = [priors.near_zero(card, n_rows() // 2, rng), card.uniform_codes(n_rows() // 2, rng)]
    return priors.Guess(priors.rounded(rng.permutation(np.concatenate(halves)), card), 1.0)


def _encoded(
    teacher: Teacher,
    output: Output,
    to_judge: Asked,
    to_fit: Asked,
    named: bool,
    gate_for: Callable[[Schema], Gate],
    rng: np.random.Generator,
) -> Queries:
    rows = to_fit.rows
    probing = np.random.default_rng(rng.integers(2**63))  # so that idle columns sway nothing
    usage = columns_in_use(teacher, rows, strata(output, to_fit.answers), probing)
    gate = gate_for(schema_of(teacher, rows, usage.may_use, named))
    weights = to_fit.weights / to_fit.weights.mean()
    codes = gate.schema.encode(rows)
    return Queries(output, to_judge, to_fit, usage, gate, codes, to_fit.answers, weights)


def _with_copies(
    teacher: Teacher, own: Queries, n_copies: int, rng: np.random.Generator
) -> Queries:
    n_copies, table = min(n_copies, teacher.queries_left), own.to_fit.rows
    if n_copies < 2 or not own.used:
        return own
    parts = [_copies_of(rows, int(share * n_copies), own, rng) for rows, share in _groups(own)]
    originals, donors, weights = map(np.concatenate, zip(*parts, strict=True))
    # A column that the tree's schema lacks is one that the model ignores, so any row may lend it.
    ours = pd.Index(own.schema.names)
    theirs = pd.Index(list(map(str, table))) if own.schema.named else ours
    donors = donors[:, ours.get_indexer(theirs).clip(0)]
    copies.share_donors(table, originals, donors, rng)
    answers = own.output.ask(teacher, copies.borrow(table, donors))
    donors = donors[:, theirs.get_indexer(ours)]
    if own.output.kind == "value":
        weights *= _outlier_weights(answers - own.answers[originals], own.answers.std())
    return replace(
        own,
        codes=np.asfortranarray(np.vstack([own.codes, np.take_along_axis(own.codes, donors, 0)])),
        answers=np.concatenate([own.answers, answers]),
        weights=np.concatenate([own.weights, weights * len(weights) / len(table)]),
        originals=originals,
    )


def _groups(own: Queries) -> list[tuple[np.ndarray, float]]:
    """Rows, with their share of the copies. A rare focus class gets more than its own."""
    if own.output.kind == "label" and own.output.focus is not None:
        flagged = own.answers == own.output.focus
        if 0 < np.average(flagged, weights=own.weights) < FOCUS_SHARE:
            return [
                (np.flatnonzero(flagged), FOCUS_SHARE),
                (np.flatnonzero(~flagged), 1 - FOCUS_SHARE),
            ]
    return [(np.arange(len(own.answers)), 1.0)]


def _copies_of(
    rows: np.ndarray, n: int, own: Queries, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Originals, donors and weights. However many they are, copies weigh what their rows do."""
    originals, donors = copies.choose_donors(own.codes[rows], own.schema, n, rng, own.weights[rows])
    return rows[originals], rows[donors], np.full(n, own.weights[rows].sum() / max(n, 1))


def _outlier_weights(changes: np.ndarray, deviation: float) -> np.ndarray:
    """A copy may mix values that never meet in real rows, such as a code of -999 and measurements.

    Its answer is then far from its original's, and would swamp a squared error. These weights keep
    each squared change within that of `FAR` standard deviations.
    """
    if not deviation:
        return np.ones(len(changes))
    return 1 / np.maximum(1, np.abs(changes) / (FAR * deviation)) ** 2


def _rows_to_fit(n_columns: int) -> int:
    return min(MOST_TO_FIT, MOST_CELLS // n_columns)
