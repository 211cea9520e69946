"""The least change to a row that alters the model's answer. The model confirms each one.

Every change to one column is tried first. Changes to several are proposed by the tree's leaves, by
real rows that have the wanted answer, and by climbing the model's score. What works is then cut
back to the smallest step. Many rows are searched at once, so that the model is asked in batches.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from xai_lib.surrogate.why.advice import Why as Why  # the first edition had it here
from xai_lib.surrogate.why.choices import Choices, Constraints
from xai_lib.surrogate.why.goals import Goal
from xai_lib.surrogate.why.neighbourhood import Neighbourhood
from xai_lib.trees.quantities import columns_of
from xai_lib.trees.rules import Rule, admitted, leaf_rules
from xai_lib.trees.tree import Tree

KEEP = -1
COARSE, FINE = 16, 200  # of a number's values, in a first scan and in a second
MOST_CLIMBS, NEAR_ROWS, STEPS_BACK = 4, 8, 12
MOST_CELLS = 4_000_000  # in one batch of trials
ODDNESS = 0.5  # what the distance to the nearest real row counts for, beside the size of the move


class Trials(NamedTuple):
    """Each belongs to one of the `rows`, and has a choice or KEEP for each group of columns."""

    rows: np.ndarray
    picks: np.ndarray

    def where(self, chosen: np.ndarray | slice) -> "Trials":
        return Trials(self.rows[chosen], self.picks[chosen])


class CounterfactualSearch:
    def __init__(
        self, tree: Tree, near: Neighbourhood, limits: Constraints, goal: Goal, table: pd.DataFrame
    ) -> None:
        self.tree, self.near, self.goal, self.table = tree, near, goal, table
        self.groups: list[Choices] = near.groups_within(limits)
        self.columns = near.schema.select(table)
        self.codes = near.schema.encode(table)
        self.allowed = [limits.permit(group, self.codes) for group in self.groups]
        self.places = self._places(self.codes)
        self.real = self._places(near.codes)
        self.best = np.full((len(table), len(self.groups)), KEEP)
        self.n_tried = np.zeros(len(table), int)

    def run(self) -> np.ndarray:
        """The picks for each row. All are KEEP where nothing was found."""
        for n_values in (COARSE, FINE):
            self._keep_best(self._confirmed(self._one_more(self._unsolved(), n_values)))
        start = self._unsolved()
        found = [*self._climb(start), *map(self._confirmed, self._proposals(start))]
        self._keep_best(self._cut_back(self._cheapest(self._joined(found), 3)))
        for row in self._unsolved().rows:  # a last look, at every single value
            alone = Trials(row[None], self.best[[row]])
            self._keep_best(self._confirmed(self._one_more(alone, None)))
        solved = np.flatnonzero((self.best != KEEP).any(axis=1))
        self._keep_best(self._cut_back(Trials(solved, self.best[solved])))
        return self.best

    def carried_out(self, trials: Trials) -> pd.DataFrame:
        made = self.table.iloc[trials.rows].reset_index(drop=True)
        for group, picks in zip(self.groups, trials.picks.T, strict=True):
            places = np.where(picks == KEEP, len(group) + trials.rows, picks)
            for j, (_, values) in zip(group.columns, group.values.items(), strict=True):
                if (picks != KEEP).any():
                    column = self.columns.iloc[:, j]
                    made[column.name] = _joined(values, column).array.take(places)
        return made

    def _unsolved(self) -> Trials:
        rows = np.flatnonzero((self.best == KEEP).all(axis=1) & ~self.goal.is_met)
        return Trials(rows, self.best[rows])

    def _one_more(self, start: Trials, n_values: int | None) -> Trials:
        """Every change to one further group. Of a number, some values, with both ends."""
        made = []
        for g, group in enumerate(self.groups):
            allowed = self.allowed[g][start.rows] & (start.picks[:, [g]] == KEEP)
            if n_values and group.lead is not None:
                counts = allowed.cumsum(axis=1)
                stride = counts[:, -1:] // n_values + 1
                allowed &= ((counts - 1) % stride == 0) | (counts == counts[:, -1:])
            which, choice = np.nonzero(allowed)
            made.append(start.where(which))
            made[-1].picks[:, g] = choice
        return self._joined(made)

    def _climb(self, start: Trials) -> Iterator[Trials]:
        """Make the change that brings the model's score nearest to the goal, and scan again."""
        for level in range(MOST_CLIMBS if self.goal.has_scores else 0):
            if not len((trials := self._one_more(start, COARSE)).rows):
                return
            if level:  # single changes have been tried
                yield (found := self._confirmed(trials))
                trials = trials.where(~np.isin(trials.rows, found.rows))
            start = _firsts(trials, [-self._ask(self.goal.progress, trials)], 1)

    def _proposals(self, start: Trials) -> Iterator[Trials]:
        rules, made = leaf_rules(self.tree.root), []
        answers = np.array([rule.node.answer for rule in rules])
        answers = self.tree.root.target.decode(answers, self.tree.classes)
        for row in start.rows:
            wanted = self.goal.suits(row, answers)
            for rule in (rule for rule, suits in zip(rules, wanted, strict=True) if suits):
                made += [(row, self._into(rule, row, share)) for share in (0, 0.5, 1)]
            donors = self.real[self.goal.suits(row, self.near.answers)]
            for donor in donors[self._gaps(self.places[row], donors).argsort()[:NEAR_ROWS]]:
                picks = np.nan_to_num(donor, nan=KEEP).round().astype(int)
                permitted = [own[row, pick] for own, pick in zip(self.allowed, picks, strict=True)]
                made.append((row, np.where(permitted, picks, KEEP)))
        if made:
            yield Trials(*map(np.array, zip(*made, strict=True)))

    def _into(self, rule: Rule, row: int, share: float) -> np.ndarray:
        """Change what keeps the row out of a leaf: just enough, or a `share` of the way further."""
        codes, picks = self.codes[row].copy(), np.full(len(self.groups), KEEP)
        for g, group in enumerate(self.groups):
            own = [c for c in rule.conditions if set(columns_of(c.feature)) & set(group.columns)]
            if not own or admitted(own, codes[None])[0]:
                continue
            moved = np.tile(codes, (len(group), 1))
            moved[:, group.columns] = group.codes
            if len(fitting := np.flatnonzero(admitted(own, moved) & self.allowed[g][row])):
                order = group.distances(self.places[row, g], fitting).argsort(kind="stable")
                picks[g] = fitting[order[round(share * (len(order) - 1))]]
                codes = moved[picks[g]]
        return picks

    def _cut_back(self, trials: Trials) -> Trials:
        """Undo each move, or else shorten it, for as long as the model still gives the answer."""
        picks = trials.picks.copy()
        for g in range(len(self.groups)):
            moved = np.flatnonzero((picks[:, g] != KEEP) & ((picks != KEEP).sum(axis=1) > 1))
            undone = Trials(trials.rows[moved], picks[moved])
            undone.picks[:, g] = KEEP
            picks[moved[self._works(undone)], g] = KEEP
        for g, group in enumerate(self.groups):
            failing = self.places[trials.rows, g].copy()  # the furthest place known not to do
            moved = np.flatnonzero((picks[:, g] != KEEP) & (group.lead is not None))
            while len(moved := moved[np.abs(picks[moved, g] - failing[moved]) > 1]):
                steps = np.linspace(failing[moved], picks[moved, g], STEPS_BACK + 2).T.round()
                steps, rows = steps.astype(int), trials.rows[moved]
                shorter = Trials(rows, picks[moved]).where(np.arange(len(moved)).repeat(STEPS_BACK))
                shorter.picks[:, g] = steps[:, 1:-1].ravel()
                works = self._works(shorter) & self.allowed[g][shorter.rows, shorter.picks[:, g]]
                first = np.column_stack(
                    [works.reshape(len(moved), -1), np.ones(len(moved))]
                ).argmax(1)
                each = np.arange(len(moved))
                failing[moved], picks[moved, g] = steps[each, first], steps[each, first + 1]
        return Trials(trials.rows, picks)

    def _keep_best(self, trials: Trials) -> None:
        """The fewest changes; then the shortest move that lands near a real row."""
        trials = self._cheapest(trials, NEAR_ROWS)
        ends = np.where(trials.picks == KEEP, self.places[trials.rows], trials.picks)
        oddness = [self._gaps(end, self.real).min() if len(self.real) else 0 for end in ends]
        n_changes, size = self._sizes(trials)
        best = _firsts(trials, [size + ODDNESS * np.array(oddness), n_changes], 1)
        self.best[best.rows] = best.picks

    def _cheapest(self, trials: Trials, n: int) -> Trials:
        """For each row, the n smallest. Of the ways to move the same numbers, only the smallest."""
        n_changes, size = self._sizes(trials)
        trials = trials.where(np.lexsort([size, n_changes]))
        unordered = [group.lead is None for group in self.groups]
        kinds = np.column_stack([trials.rows, np.where(unordered, trials.picks, trials.picks >= 0)])
        return _firsts(trials.where(~pd.DataFrame(kinds).duplicated().to_numpy()), [], n)

    def _sizes(self, trials: Trials) -> tuple[np.ndarray, np.ndarray]:
        moved, size = trials.picks != KEEP, np.zeros(len(trials.rows))
        for g, group in enumerate(self.groups):
            size += moved[:, g] * group.distances(self.places[trials.rows, g], trials.picks[:, g])
        return moved.sum(axis=1), size

    def _gaps(self, place: np.ndarray, others: np.ndarray) -> np.ndarray:
        each = (group.distances(place[g], others[:, g]) for g, group in enumerate(self.groups))
        return sum(each, np.zeros(len(others)))

    def _places(self, codes: np.ndarray) -> np.ndarray:
        return np.reshape([g.places(codes) for g in self.groups], (len(self.groups), len(codes))).T

    def _confirmed(self, trials: Trials) -> Trials:
        return trials.where(self._works(trials))

    def _works(self, trials: Trials) -> np.ndarray:
        self.n_tried += np.bincount(trials.rows, minlength=len(self.table))
        return self._ask(self.goal.is_reached, trials).astype(bool)

    def _ask(self, question: Goal.Question, trials: Trials) -> np.ndarray:
        size = max(1, MOST_CELLS // self.table.shape[1])
        parts = (trials.where(slice(i, i + size)) for i in range(0, len(trials.rows), size))
        return np.concatenate([[], *(question(own.rows, self.carried_out(own)) for own in parts)])

    def _joined(self, parts: list[Trials]) -> Trials:
        none = Trials(np.empty(0, int), self.best[:0])
        return Trials(*map(np.concatenate, zip(none, *parts, strict=True)))


def _joined(values: pd.Series, column: pd.Series) -> pd.Series:
    """In the column's own list of categories, if it has one that holds these values."""
    if isinstance(column.dtype, pd.CategoricalDtype) and values.isin(column.cat.categories).all():
        values = values.astype(object).astype(column.dtype)
    return pd.concat([values, column])


def _firsts(trials: Trials, keys: list[np.ndarray], n: int) -> Trials:
    """Each row's first n, in order of the last key, and then of the one before."""
    trials = trials.where(np.lexsort([*keys, trials.rows]))
    return trials.where(pd.Series(trials.rows).groupby(trials.rows).cumcount().to_numpy() < n)
