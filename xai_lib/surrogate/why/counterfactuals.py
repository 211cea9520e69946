"""The least change to a row that alters the model's answer. The model confirms each one.

Every change to one column is tried first. Changes to several are proposed by the tree's leaves, by
real rows that have the wanted answer, and by climbing the model's score. What works is then cut
back to the smallest step. Many rows are searched at once, so that the model is asked in batches.
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from xai_lib.surrogate.why.choices import Choices, Constraints
from xai_lib.surrogate.why.goals import Goal
from xai_lib.surrogate.why.neighbourhood import Neighbourhood
from xai_lib.surrogate.why.trials import KEEP, Trials
from xai_lib.trees.quantities import columns_of
from xai_lib.trees.rules import Rule, admitted, leaf_rules
from xai_lib.trees.tree import Tree

COARSE = 16
FINE = 200  # of a number's values, in a first scan and in a second
MOST_CLIMBS = 4
NEAR_ROWS = 8
STEPS_BACK = 12
MOST_CELLS = 4_000_000  # in one batch of trials
ODDNESS = 0.5  # what the distance to the nearest real row counts for, beside the size of the move


class CounterfactualSearch:
    """A row's *place* in a group of columns is where it stands among that group's choices."""

    def __init__(
        self,
        tree: Tree,
        neighbourhood: Neighbourhood,
        limits: Constraints,
        goal: Goal,
        table: pd.DataFrame,
    ) -> None:
        self.tree = tree
        self.goal = goal
        self.table = table
        self.columns = neighbourhood.schema.select(table)
        self.codes = neighbourhood.schema.encode(table)
        self.groups: list[Choices] = neighbourhood.groups_within(limits)
        self.allowed = [limits.permit(group, self.codes) for group in self.groups]
        self.places = self._places(self.codes)
        self.real_places = self._places(neighbourhood.codes)
        self.real_answers = neighbourhood.answers
        self.best = np.full((len(table), len(self.groups)), KEEP)
        self.n_tried = np.zeros(len(table), int)

    def run(self) -> np.ndarray:
        """The picks for each row. All are KEEP where nothing was found."""
        for n_values in (COARSE, FINE):
            self._keep_best(self._confirmed(self._one_more(self._unsolved(), n_values)))

        unsolved = self._unsolved()
        several = self._joined([*self._climb(unsolved), self._confirmed(self._proposals(unsolved))])
        self._keep_best(self._cut_back(self._cheapest(several, 3)))

        for row in self._unsolved().rows:  # a last look, at every single value
            alone = Trials(row[None], self.best[[row]])
            self._keep_best(self._confirmed(self._one_more(alone, None)))

        solved = np.flatnonzero((self.best != KEEP).any(axis=1))
        self._keep_best(self._cut_back(Trials(solved, self.best[solved])))
        return self.best

    def carried_out(self, trials: Trials) -> pd.DataFrame:
        changed = self.table.iloc[trials.rows].reset_index(drop=True)
        for group, picks in zip(self.groups, trials.picks.T, strict=True):
            if (picks == KEEP).all():
                continue
            sources = np.where(picks == KEEP, len(group) + trials.rows, picks)
            for j, (_, values) in zip(group.columns, group.values.items(), strict=True):
                column = self.columns.iloc[:, j]
                changed[column.name] = _one_after_the_other(values, column).array.take(sources)
        return changed

    def _unsolved(self) -> Trials:
        rows = np.flatnonzero((self.best == KEEP).all(axis=1) & ~self.goal.is_met)
        return Trials(rows, self.best[rows])

    def _one_more(self, start: Trials, n_values: int | None) -> Trials:
        """Every change to one further group. Of a number, some values, with both ends."""
        parts = []
        for g, group in enumerate(self.groups):
            allowed = self.allowed[g][start.rows] & (start.picks[:, [g]] == KEEP)
            if n_values and group.lead is not None:
                counts = allowed.cumsum(axis=1)
                totals = counts[:, -1:]
                allowed &= ((counts - 1) % (totals // n_values + 1) == 0) | (counts == totals)
            which, choices = np.nonzero(allowed)
            trials = start.where(which)
            trials.picks[:, g] = choices
            parts.append(trials)
        return self._joined(parts)

    def _climb(self, start: Trials) -> Iterator[Trials]:
        """Make the change that brings the model's score nearest to the goal, and scan again."""
        for level in range(MOST_CLIMBS if self.goal.has_scores else 0):
            trials = self._one_more(start, COARSE)
            if not len(trials.rows):
                return
            if level:  # single changes have been tried
                confirmed = self._confirmed(trials)
                yield confirmed
                trials = trials.where(~np.isin(trials.rows, confirmed.rows))
            progress = self._ask(self.goal.progress, trials)
            start = trials.first_of_each_row(1, [-progress])

    def _proposals(self, start: Trials) -> Trials:
        """Ways into the leaves that have the wanted answer, and towards real rows that do."""
        rules = leaf_rules(self.tree.root)
        leaf_answers = np.array([rule.node.answer for rule in rules])
        leaf_answers = self.tree.root.target.decode(leaf_answers, self.tree.classes)
        parts = []
        for row in start.rows:
            suitable = np.flatnonzero(self.goal.suits(row, leaf_answers))
            picks = [self._into(rules[i], row, share) for i in suitable for share in (0, 0.5, 1)]
            picks += self._towards_real_rows(row)
            if picks:
                parts.append(Trials(np.full(len(picks), row), np.array(picks, int)))
        return self._joined(parts)

    def _into(self, rule: Rule, row: int, share: float) -> np.ndarray:
        """Change what keeps the row out of a leaf: just enough, or a `share` of the way further."""
        codes = self.codes[row].copy()
        picks = np.full(len(self.groups), KEEP)
        for g, group in enumerate(self.groups):
            columns = set(group.columns)
            conditions = [c for c in rule.conditions if columns & set(columns_of(c.feature))]
            if not conditions or admitted(conditions, codes[None])[0]:
                continue
            moved = np.tile(codes, (len(group), 1))
            moved[:, group.columns] = group.codes
            fitting = np.flatnonzero(admitted(conditions, moved) & self.allowed[g][row])
            if len(fitting):
                order = group.distances(self.places[row, g], fitting).argsort(kind="stable")
                picks[g] = fitting[order[round(share * (len(order) - 1))]]
                codes = moved[picks[g]]
        return picks

    def _towards_real_rows(self, row: int) -> Iterator[np.ndarray]:
        suitable = self.real_places[self.goal.suits(row, self.real_answers)]
        nearest = self._gaps(self.places[row], suitable).argsort()[:NEAR_ROWS]
        for places in suitable[nearest]:
            picks = np.nan_to_num(places, nan=KEEP).round().astype(int)
            permitted = [
                allowed[row, pick] for allowed, pick in zip(self.allowed, picks, strict=True)
            ]
            yield np.where(permitted, picks, KEEP)

    def _cut_back(self, trials: Trials) -> Trials:
        """Undo each move, or else shorten it, for as long as the model still gives the answer."""
        trials = Trials(trials.rows, trials.picks.copy())
        for g in range(len(self.groups)):
            self._undo_if_needless(trials, g)
        for g, group in enumerate(self.groups):
            if group.lead is not None:
                self._shorten(trials, g)
        return trials

    def _undo_if_needless(self, trials: Trials, g: int) -> None:
        is_moved = trials.picks != KEEP
        moved = np.flatnonzero(is_moved[:, g] & (is_moved.sum(axis=1) > 1))
        undone = trials.where(moved)
        undone.picks[:, g] = KEEP
        trials.picks[moved[self._works(undone)], g] = KEEP

    def _shorten(self, trials: Trials, g: int) -> None:
        """Close in on the border, between the last place that fails and the first that works."""
        working = trials.picks[:, g]
        failing = self.places[trials.rows, g].copy()
        moved = np.flatnonzero(working != KEEP)
        while len(moved := moved[np.abs(working[moved] - failing[moved]) > 1]):
            steps = (
                np.linspace(failing[moved], working[moved], STEPS_BACK + 2).T.round().astype(int)
            )
            shorter = trials.where(moved.repeat(STEPS_BACK))
            shorter.picks[:, g] = steps[:, 1:-1].ravel()
            works = self._works(shorter) & self.allowed[g][shorter.rows, shorter.picks[:, g]]
            with_last_step = np.column_stack([works.reshape(len(moved), -1), np.ones(len(moved))])
            first = with_last_step.argmax(axis=1)
            each = np.arange(len(moved))
            failing[moved] = steps[each, first]
            working[moved] = steps[each, first + 1]

    def _keep_best(self, trials: Trials) -> None:
        """The fewest changes; then the shortest move that lands near a real row."""
        trials = self._cheapest(trials, NEAR_ROWS)
        ends = np.where(trials.picks == KEEP, self.places[trials.rows], trials.picks)
        oddness = np.array([self._gap_to_real_rows(end) for end in ends])
        n_changes, size = self._sizes(trials)
        best = trials.first_of_each_row(1, [size + ODDNESS * oddness, n_changes])
        self.best[best.rows] = best.picks

    def _cheapest(self, trials: Trials, n: int) -> Trials:
        """For each row, the n smallest. Of the ways to move the same numbers, only the smallest."""
        n_changes, size = self._sizes(trials)
        trials = trials.where(np.lexsort([size, n_changes]))
        unordered = [group.lead is None for group in self.groups]
        ways = np.column_stack([trials.rows, np.where(unordered, trials.picks, trials.picks >= 0)])
        return trials.where(~pd.DataFrame(ways).duplicated().to_numpy()).first_of_each_row(n)

    def _sizes(self, trials: Trials) -> tuple[np.ndarray, np.ndarray]:
        """How many groups each trial moves, and how far in all."""
        moved = trials.picks != KEEP
        size = np.zeros(len(trials.rows))
        for g, group in enumerate(self.groups):
            size += moved[:, g] * group.distances(self.places[trials.rows, g], trials.picks[:, g])
        return moved.sum(axis=1), size

    def _gap_to_real_rows(self, places: np.ndarray) -> float:
        return self._gaps(places, self.real_places).min() if len(self.real_places) else 0

    def _gaps(self, places: np.ndarray, others: np.ndarray) -> np.ndarray:
        each = (group.distances(places[g], others[:, g]) for g, group in enumerate(self.groups))
        return sum(each, np.zeros(len(others)))

    def _places(self, codes: np.ndarray) -> np.ndarray:
        by_group = [group.places(codes) for group in self.groups]
        return np.reshape(by_group, (len(self.groups), len(codes))).T

    def _confirmed(self, trials: Trials) -> Trials:
        return trials.where(self._works(trials))

    def _works(self, trials: Trials) -> np.ndarray:
        self.n_tried += np.bincount(trials.rows, minlength=len(self.table))
        return self._ask(self.goal.is_reached, trials).astype(bool)

    def _ask(self, question: Goal.Question, trials: Trials) -> np.ndarray:
        size = max(1, MOST_CELLS // self.table.shape[1])
        batches = (trials.where(slice(i, i + size)) for i in range(0, len(trials.rows), size))
        replies = [question(batch.rows, self.carried_out(batch)) for batch in batches]
        return np.concatenate([[], *replies])

    def _joined(self, parts: Iterable[Trials]) -> Trials:
        return Trials.joined(parts, len(self.groups))


def _one_after_the_other(values: pd.Series, column: pd.Series) -> pd.Series:
    """In the column's list of categories, if it has one that holds these values."""
    if isinstance(column.dtype, pd.CategoricalDtype) and values.isin(column.cat.categories).all():
        values = values.astype(object).astype(column.dtype)
    return pd.concat([values, column])
