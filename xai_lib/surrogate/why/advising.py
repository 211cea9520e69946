"""From rows to a `Why` for each."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher
from xai_lib.surrogate.why.advice import Why
from xai_lib.surrogate.why.choices import Constraints
from xai_lib.surrogate.why.counterfactuals import KEEP, CounterfactualSearch, Trials
from xai_lib.surrogate.why.goals import Goal
from xai_lib.surrogate.why.neighbourhood import Neighbourhood
from xai_lib.tables.feature import plain
from xai_lib.trees import wording
from xai_lib.trees.tree import Tree

MOST_CELLS = 30_000_000  # bounds the rows that are searched at once
REPEATS = 20
BY_LUCK = "The model answers at random. Changes that failed when we asked again are left out."


def whys(
    tree: Tree,
    teacher: Teacher,
    output: Output,
    near: Neighbourhood,
    table: pd.DataFrame,
    limits: tuple[Any, ...],
    to: Any,
) -> list[Why]:
    """`limits` are the user's `fixed`, `rising`, `falling` and `ranges`."""
    constraints = Constraints.read(near.schema, [*near.schema.names, *map(str, table)], *limits)
    per_row = sum(len(own) + min(len(own), 200) * len(near.groups) for own in near.groups)
    size, found = max(1, MOST_CELLS // max(per_row, 1)), list[Why]()
    for start in range(0, len(table), size):
        rows = table.iloc[start : start + size]
        goal = Goal(tree, teacher, output, rows, to, near.tolerance)
        found += _described(CounterfactualSearch(tree, near, constraints, goal, rows))
    return found


def typed(table: pd.DataFrame, types: Any) -> pd.DataFrame:
    """A dict or a Series has lost its column types. Restore those that change no value."""
    table = table.copy()
    for label, column in table.items():
        dtype = types.get(str(label), column.dtype)
        if isinstance(dtype, pd.CategoricalDtype):
            if isinstance(column.dtype, pd.CategoricalDtype) and set(dtype.categories) < set(
                column.cat.categories
            ):
                continue  # a saved explanation lacks the rare ones
            all_known = column.dropna().isin(dtype.categories).all()
            table[label] = column.astype(dtype if all_known else "category")
            continue
        try:
            cast = column.astype(dtype)
        except (TypeError, ValueError):
            continue
        known = column.notna()
        if cast.notna().equals(known) and (cast[known] == column[known]).all():
            table[label] = cast
    return table


def _described(search: CounterfactualSearch) -> Iterator[Why]:
    tree, goal, picks = search.tree, search.goal, search.run()
    picks[~_hold_when_asked_again(search, picks)] = KEEP
    changed = search.carried_out(Trials(np.arange(len(picks)), picks))
    ours, new_answers = tree.predict(search.table), goal.output.ask(goal.teacher, changed)
    for i, codes in enumerate(search.codes):
        change = {
            search.near.schema.names[j]: group.values.iloc[pick, place]
            for group, pick in zip(search.groups, picks[i], strict=True)
            for place, j in enumerate(group.columns if pick != KEEP else [])
            if group.codes[pick, place] != codes[j]
        }
        yield Why(
            wording.trace(tree.root, tree.schema, codes),
            _plain(ours[i]),
            _plain(goal.said[i]),
            change,
            _plain(new_answers[i]) if change else None,
            int(search.n_tried[i]),
            goal.tolerance,
            goal.to,
        )


def _hold_when_asked_again(search: CounterfactualSearch, picks: np.ndarray) -> np.ndarray:
    """Of many trials, a model that answers at random would pass some by luck."""
    rows = np.tile(np.arange(len(picks)), REPEATS)
    made = search.carried_out(Trials(rows, picks[rows]))
    holds = np.logical_and.reduce(search.goal.is_reached(rows, made).reshape(REPEATS, -1))
    if not holds[(picks != KEEP).any(axis=1)].all():
        warnings.warn(BY_LUCK, stacklevel=2)
    return holds


def _plain(answer: Any) -> Any:
    return answer.tolist() if np.ndim(answer) else plain(answer)
