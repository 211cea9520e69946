"""Why one row got its answer, and what would change it. The tree proposes; the model decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.networks.teacher import Teacher
from xai_lib.tables.feature import plain
from xai_lib.tables.schema import suggestion
from xai_lib.trees.rules import Rule, leaf_rules
from xai_lib.trees.tree import Tree

MOST_CANDIDATES = 400  # in each column
STEPS = (0, 1, 2, 4, 8, 16, 32, 64, 96, 128, 192, 256, 399)  # candidates past a threshold

Plan = dict[int, int]  # column -> the position of a candidate


@dataclass(frozen=True, repr=False)
class Why:
    """`change` maps features to new values, for which the model and the tree say `new_answer`.

    It is empty if the model confirmed none of the `n_tried` changes that the tree proposed.
    """

    path: list[str]
    answer: Any
    model_answer: Any
    change: dict[str, Any]
    new_answer: Any
    n_tried: int

    @property
    def agrees(self) -> bool:
        return bool(self.answer == self.model_answer)

    def __repr__(self) -> str:
        because = f"because {' and '.join(self.path)}" if self.path else "to every row"
        model = "agrees" if self.agrees else f"says {self.model_answer}, so distrust this path"
        spelt = [f"{name} were {_spell(value)}" for name, value in self.change.items()]
        advice = f"If {' and '.join(spelt)}, the model would say {self.new_answer}; we asked it."
        if not self.change:
            advice = f"We found no change that alters the model's answer ({self.n_tried} tried)."
        return f"The tree says {self.answer} {because}.\nThe model {model}.\n{advice}"


class CounterfactualSearch:
    """For each column that the tree asks about, some candidates: values that occur, in order."""

    def __init__(self, tree: Tree, teacher: Teacher, rows: pd.DataFrame) -> None:
        self.tree, self.teacher, self.types = tree, teacher, rows.dtypes
        self.candidates: dict[int, pd.Series] = {}
        self.codes: dict[int, np.ndarray] = {}
        table = tree.schema.select(rows)
        for j in {node.test.feature for node, _ in tree.walk() if node.test}:
            feature, column = tree.schema.features[j], table.iloc[:, j]
            codes = feature.encode(column)
            values, first, counts = np.unique(codes, return_index=True, return_counts=True)
            kept = np.flatnonzero(~np.isnan(values))
            if feature.is_discrete:
                kept = kept[np.argsort(-counts[kept], kind="stable")]
            else:
                kept = kept[np.unique(np.linspace(0, len(kept) - 1, MOST_CANDIDATES).astype(int))]
            self.candidates[j], self.codes[j] = column.iloc[first[kept]], values[kept]

    def why(self, row: pd.DataFrame, fixed: list[str]) -> Why:
        known = [str(name) for name in self.types.index] + self.tree.schema.names
        if unknown := [name for name in fixed if name not in known]:
            raise ValueError(f"There is no feature {unknown[0]!r}.{suggestion(unknown[0], known)}")
        row, names = self._typed(row), self.tree.schema.names
        codes, said = self.tree.schema.encode(row)[0], self.teacher.predict(row)[0]
        plans = [
            plan
            for rule in leaf_rules(self.tree.root)
            if self.tree.classes[rule.node.label] != said
            for plan in self._ways_into(rule, codes)
            if not any(names[j] in fixed for j in plan)
        ]
        plans.sort(
            key=lambda plan: (
                len(plan),
                sum(self._distance(j, r, codes[j]) for j, r in plan.items()),
            )
        )
        change, new_answer = {}, None
        if plans:
            trials = self._carry_out(plans, row)
            answers = self.teacher.predict(trials)
            for i in np.flatnonzero(answers == self.tree.predict(trials))[:1]:
                change = {names[j]: self.candidates[j].iloc[place] for j, place in plans[i].items()}
                new_answer = plain(answers[i])
        answer = plain(self.tree.predict(row)[0])
        return Why(self.tree.trace(row), answer, plain(said), change, new_answer, len(plans))

    def _ways_into(self, rule: Rule, row: np.ndarray) -> Iterator[Plan]:
        """Change only what keeps the row out: just enough at first, and then further."""
        options = {}
        for condition in rule.conditions:
            if not condition.admits(row[[j := condition.feature]])[0]:
                places = np.flatnonzero(condition.admits(self.codes[j])).tolist()
                options[j] = sorted(places, key=lambda place: self._distance(j, place, row[j]))
        if options and all(options.values()):
            for step in STEPS:
                yield {j: places[min(step, len(places) - 1)] for j, places in options.items()}
                if step >= max(map(len, options.values())) - 1:
                    return

    def _distance(self, j: int, place: int, value: float) -> float:
        """The share of a number's values that a move passes. Any other change counts as a half."""
        if self.tree.schema.features[j].is_discrete or np.isnan(value):
            return 0.5
        n_values = len(self.codes[j])
        return abs(place - np.interp(value, self.codes[j], range(n_values))) / n_values

    def _carry_out(self, plans: list[Plan], row: pd.DataFrame) -> pd.DataFrame:
        trials = row.iloc[[0] * len(plans)].reset_index(drop=True)
        for j, values in self.candidates.items():
            choices = pd.concat([values, row[values.name]])  # the last is the row's own value
            trials[values.name] = choices.iloc[[plan.get(j, -1) for plan in plans]].array
        return trials

    def _typed(self, row: pd.DataFrame) -> pd.DataFrame:
        """A dict or a Series has lost its column types. Restore those that change no value."""
        row = row.copy()
        for name, column in row.items():
            dtype = self.types[name]
            if isinstance(dtype, pd.CategoricalDtype):
                row[name] = column.astype(
                    dtype if column.dropna().isin(dtype.categories).all() else "category"
                )
                continue
            try:
                cast = column.astype(dtype)
            except (TypeError, ValueError):
                continue
            if (cast.isna() if column.hasnans else cast == column).all():
                row[name] = cast
        return row


def _spell(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
