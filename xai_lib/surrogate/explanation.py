"""What `explain` returns."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_count
from xai_lib.networks.teacher import Teacher
from xai_lib.storage import write_whole
from xai_lib.surrogate.counterfactuals import CounterfactualSearch, Why
from xai_lib.surrogate.fidelity import Fidelity
from xai_lib.surrogate.queries import Queries
from xai_lib.tables.schema import as_table
from xai_lib.trees.tree import Tree


class Explanation:
    """A `tree`, its `fidelity` on rows that played no part in making it, and any `warnings`.

    `queries` counts the rows that the model was asked about.
    """

    def __init__(self, tree: Tree, teacher: Teacher, asked: Queries, notes: list[str]) -> None:
        self.tree, self.warnings, self.queries = tree, notes, teacher.queries
        self._teacher, self._judges = teacher, asked.to_judge
        self._counterfactuals = CounterfactualSearch(tree, teacher, asked.to_fit.rows)
        rows = "real" if asked.n_real else "synthetic"
        self.fidelity = Fidelity.measure(tree, self._judges.rows, self._judges.answers, rows)

    @property
    def rules(self) -> pd.DataFrame:
        """One row for each leaf, with its coverage and its own fidelity on the held-out rows.

        A condition fails for a missing value or an unseen category, unless it says "or missing".
        """
        return self.fidelity.by_rule.copy()

    @property
    def sizes(self) -> pd.Series:
        """The fidelity on the held-out rows of this tree, pruned to each number of leaves."""
        codes, answers = self.tree.schema.encode(self._judges.rows), self._judges.answers
        budgets = np.unique(np.geomspace(1, self.tree.n_leaves, 48).astype(int))
        trees = [*(self.tree.prune(n) for n in budgets if n < self.tree.n_leaves), self.tree]
        scores = {tree.n_leaves: np.mean(tree._answers(codes) == answers) for tree in trees}
        return pd.Series(scores, name="fidelity").rename_axis("leaves")

    def predict(self, X: Any) -> np.ndarray:
        """The tree's answers. The model is not asked."""
        return self.tree.predict(X)

    def evaluate(self, X: Any) -> Fidelity:
        """Fidelity on real rows. Pass rows that `explain` has not seen, or it will be flattered."""
        rows = self._in_known_order(as_table(X), isinstance(X, pd.DataFrame))
        return Fidelity.measure(self.tree, rows, self._teacher.predict(rows), "real")

    def why(self, row: Any, fixed: Iterable[str] | str = ()) -> Why:
        """One row's path, and the smallest change found that alters the model's own answer.

        `row` is a dict, a Series, an array or a one-row table. `fixed` features are not changed.
        """
        named = isinstance(row, dict | pd.Series | pd.DataFrame)
        if isinstance(row, dict | pd.Series):
            row = pd.DataFrame([dict(row)])
        table = as_table(row if named else np.atleast_2d(np.array(row, dtype=object)))
        if len(table) != 1:
            raise ValueError(f"why follows one row, and was given {len(table)}.")
        table = self._in_known_order(table.infer_objects(), named)
        return self._counterfactuals.why(table, [fixed] if isinstance(fixed, str) else list(fixed))

    def to_html(self, rows: int = 0) -> str:
        """The report. It holds no data, unless `rows` asks for some on which the two disagree."""
        from xai_lib.show.report import report

        require_count("rows", rows, 0)
        judges, said = self._judges, self.predict(self._judges.rows)
        wrong = np.flatnonzero(said != judges.answers)[:rows]
        answers = {"the model says": judges.answers[wrong], "the tree says": said[wrong]}
        examples = self.tree.schema.select(judges.rows).iloc[wrong].assign(**answers)
        return report(self, examples)

    def save(self, path: str | Path, rows: int = 0) -> None:
        """Write the report, one HTML file that works offline."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"The report is a web page, so {path} should end in .html.")
        write_whole(Path(path), self.to_html(rows))

    def _repr_html_(self) -> str:
        from xai_lib.show.markup import part

        return str(part("embedded", self.to_html()))

    def __repr__(self) -> str:
        return f"{self.tree!r}\n{self.fidelity}"

    def _in_known_order(self, table: pd.DataFrame, named: bool) -> pd.DataFrame:
        """A function may count on the order of its columns, and cannot tell us so."""
        known = self._judges.rows.columns
        if named and not self._teacher.arrays:
            self.tree.schema.select(table)  # names a column that is absent
            return table[known.intersection(table.columns, sort=False)]
        if table.shape[1] != len(known):
            raise ValueError(f"Expected {len(known)} columns, not {table.shape[1]}.")
        return table.set_axis(known, axis=1).infer_objects()
