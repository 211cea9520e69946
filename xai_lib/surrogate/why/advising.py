"""From rows to a `Why` for each."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher
from xai_lib.notices.notice import Caution, Notice
from xai_lib.surrogate.why.advice import Why
from xai_lib.surrogate.why.choices import Constraints, Wishes
from xai_lib.surrogate.why.counterfactuals import FINE, CounterfactualSearch
from xai_lib.surrogate.why.goals import Goal
from xai_lib.surrogate.why.neighbourhood import Neighbourhood
from xai_lib.surrogate.why.trials import KEEP, Trials
from xai_lib.tables.feature import plain
from xai_lib.trees import wording
from xai_lib.trees.tree import Tree

MOST_CELLS = 30_000_000  # bounds the rows that are searched at once
REPEATS = 20


def whys(
    tree: Tree,
    teacher: Teacher,
    output: Output,
    neighbourhood: Neighbourhood,
    table: pd.DataFrame,
    wishes: Wishes,
) -> list[Why]:
    limits = Constraints.read(neighbourhood.schema, list(map(str, table)), wishes)
    groups = neighbourhood.groups
    cells_per_row = sum(len(group) + min(len(group), FINE) * len(groups) for group in groups)
    batch_size = max(1, MOST_CELLS // max(cells_per_row, 1))
    advice: list[Why] = []
    for start in range(0, len(table), batch_size):
        rows = table.iloc[start : start + batch_size]
        goal = Goal(tree, teacher, output, rows, wishes.to, neighbourhood.tolerance)
        advice += _described(CounterfactualSearch(tree, neighbourhood, limits, goal, rows))
    return advice


def _described(search: CounterfactualSearch) -> Iterator[Why]:
    tree = search.tree
    goal = search.goal
    picks = search.run()
    picks[~_hold_when_asked_again(search, picks)] = KEEP
    changed = search.carried_out(Trials(np.arange(len(picks)), picks))
    tree_answers = tree.predict(search.table)
    new_answers = goal.output.ask(goal.teacher, changed)
    for row, codes in enumerate(search.codes):
        change = dict(_changes(search, picks[row], codes))
        yield Why(
            path=wording.trace(tree.root, tree.schema, codes),
            answer=_plain(tree_answers[row]),
            model_answer=_plain(goal.present[row]),
            change=change,
            new_answer=_plain(new_answers[row]) if change else None,
            n_tried=int(search.n_tried[row]),
            tolerance=goal.tolerance,
            wanted=goal.to,
        )


def _changes(
    search: CounterfactualSearch, picks: np.ndarray, codes: np.ndarray
) -> Iterator[tuple[str, Any]]:
    """Each column that these picks alter in one row, with its new value."""
    for group, pick in zip(search.groups, picks, strict=True):
        if pick == KEEP:
            continue
        for place, j in enumerate(group.columns):
            if group.codes[pick, place] != codes[j]:
                yield search.tree.schema.names[j], group.values.iloc[pick, place]


def _hold_when_asked_again(search: CounterfactualSearch, picks: np.ndarray) -> np.ndarray:
    """Of many trials, a model that answers at random would pass some by luck."""
    rows = np.tile(np.arange(len(picks)), REPEATS)
    changed = search.carried_out(Trials(rows, picks[rows]))
    holds = np.logical_and.reduce(search.goal.is_reached(rows, changed).reshape(REPEATS, -1))
    if not holds[(picks != KEEP).any(axis=1)].all():
        warnings.warn(Caution(Notice("by luck")), stacklevel=2)
    return holds


def _plain(answer: Any) -> Any:
    return answer.tolist() if np.ndim(answer) else plain(answer)
