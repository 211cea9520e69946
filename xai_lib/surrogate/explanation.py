"""What `explain` returns."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_count
from xai_lib.models.teacher import Teacher
from xai_lib.storage import write_whole
from xai_lib.surrogate import saving
from xai_lib.surrogate.asking import grouping
from xai_lib.surrogate.asking.queries import Asked, Queries
from xai_lib.surrogate.asking.withheld import refuse_reading_positions
from xai_lib.surrogate.fitting.weights import row_weights
from xai_lib.surrogate.measuring import drift, truth
from xai_lib.surrogate.measuring.fidelity import Fidelity, pruned_scores
from xai_lib.surrogate.measuring.omissions import omissions
from xai_lib.surrogate.measuring.stability import Stability, compare_trees
from xai_lib.surrogate.provenance import Provenance, model_fingerprint
from xai_lib.surrogate.why import advising as reasons
from xai_lib.surrogate.why.advice import Why
from xai_lib.surrogate.why.neighbourhood import Neighbourhood
from xai_lib.tables.frames import as_table, has_names
from xai_lib.tables.gate import MIN_COUNT, Gate
from xai_lib.tables.individuals import individuals_of
from xai_lib.tables.naming import Names, for_each_row
from xai_lib.trees.tree import Tree

UNSTABLE = "Other seeds open with another question, so read no meaning into the order of the tree."


class Explanation:
    """A `tree`, its `fidelity` on rows that played no part in making it, and any `warnings`.

    `queries` counts the rows that the model was asked about.
    """

    _teacher: Teacher | None = None
    _judges: Asked | None = None  # a loaded explanation has no rows
    _stability: Stability | None = None
    _again: Callable[..., "Explanation"] | None = None  # with another `random_state`
    _spare_queries = 0

    def __init__(
        self,
        tree: Tree,
        gate: Gate,
        teacher: Teacher,
        asked: Queries,
        about: Provenance,
        y: Any = None,
    ) -> None:
        self.queries, self._about, self._output = teacher.queries, about, asked.output
        self._teacher, self._judges, self._fitted = teacher, asked.to_judge, asked.to_fit
        self._gate, self._used = gate, asked.names_of(asked.used)
        # Of a column that the model was never seen to read, nothing is saved but its name.
        self._shown = asked.names_of(asked.usage.seen)
        self._shown += [tree.schema.names[j] for j in tree.columns_asked]
        self._y = None if y is None else y[asked.to_judge.rows.index]
        like_real = about.source in ("table", "card")
        codes = tree.schema.encode(asked.to_fit.rows)
        self._histograms = drift.histograms(codes, gate, self._shown) if like_real else []
        self._tree, self.warnings = tree, list[str]()
        self.fidelity = self._measure(self._judges, self._y, about.source == "table")

    @property
    def tree(self) -> Tree:
        """The `Tree`. Assign a pruned one, and every figure is measured again for that."""
        return self._tree

    @tree.setter
    def tree(self, tree: Tree) -> None:
        judges, old = self._held_out("measure another tree on"), self._tree
        ways = {type(node.otherwise) for node, _ in tree.walk() if node.test}
        if (tree.schema, tree.root.target.kind) != (
            old.schema,
            old.root.target.kind,
        ) or str in ways:
            raise ValueError("That tree is not of this table. Assign one that is cut or pruned.")
        stale = [UNSTABLE, *self._poorly_matched()]
        self._tree, self._stability = tree, None
        self.fidelity = self._measure(judges, self._y, self.fidelity.rows == "real")
        self.warnings = [
            note for note in self.warnings if note not in stale
        ] + self._poorly_matched()
        for name in ("sizes", "omitted"):
            vars(self).pop(name, None)

    @property
    def rules(self) -> pd.DataFrame:
        """One row for each leaf, with its coverage and its own score on the held-out rows.

        That score is the `fidelity` for classes, and the `mae` for numbers. A condition fails for a
        missing value or an unseen category, unless it says "or missing".
        """
        return self.fidelity.by_rule.copy()

    @cached_property
    def sizes(self) -> pd.Series:
        """The fidelity on the held-out rows of this tree, pruned to each number of leaves.

        With a focus, it is the F1 of that class.
        """
        own = self._held_out("prune on")
        return pruned_scores(self.tree, own.rows, own.answers, own.weights, self.fidelity.focus)

    @cached_property
    def omitted(self) -> pd.DataFrame:
        """The columns that the model uses and the tree does not.

        For each, how many answers `changed` when some held-out `rows` were given another value.
        That takes more queries, from what is left of `max_queries`.
        """
        used = [] if self._about.subject == "errors" else self._used
        judges, tolerance = self._held_out("ask about"), self._near.tolerance
        teacher, budget = self._model(None), self._spare_queries
        return omissions(self.tree, used, teacher, self._output, judges, tolerance, budget)

    def predict(self, X: Any) -> np.ndarray:
        """The tree's answers for the table `X`. The model is not asked."""
        return self.tree.predict(X)

    def evaluate(
        self,
        X: Any,
        y: Any = None,
        *,
        sample_weight: Any = None,
        groups: Any = None,
        model: Any = None,
    ) -> Fidelity:
        """Fidelity on real rows. It warns if they have drifted from those that were explained.

        :param X: Rows that `explain` has not seen, or the tree will be flattered.
        :param y: Their true answers, to say how right the model and the tree are.
        :param sample_weight: How much each row counts, or the name of the column that says so. By
            default it is the column that `explain` used, if X has that.
        :param groups: Each row's group, likewise. Without any, twins count as one.
        :param model: The model, if this explanation was loaded without it.
        :returns: A `Fidelity`.
        """
        table, teacher = as_table(X), self._model(model)
        sample_weight = for_each_row(
            sample_weight, self._about.weight_column, table, "sample_weight"
        )
        groups = for_each_row(groups, self._about.group_column, table, "groups")
        weights = row_weights(sample_weight, len(table))
        y = None if y is None else truth.true_answers(y, len(table))[weights > 0]
        rows = self._in_known_order(table[weights > 0], has_names(X))
        if self._about.subject == "errors":
            answers, y = truth.mistakes(teacher, rows, y), None
        else:
            answers = self._output.ask(teacher, rows)
        individuals = individuals_of(table, groups).numbers[weights > 0]
        groups = grouping.groups_of(rows, groups, weights > 0, len(table))
        judges = Asked(rows, answers, weights[weights > 0], groups, individuals)
        fidelity = self._measure(judges, y, True)
        moved = drift.drifted(self._histograms, self.tree.schema.encode(rows), self.tree.schema)
        fidelity = replace(fidelity, drifted=moved)
        for note in fidelity._about_drift():
            warnings.warn(note, stacklevel=2)
        return fidelity

    def stability(self, seeds: int | Iterable[int] = 10) -> Stability:
        """Explain the model again, and see what recurs. The report then shows that too.

        :param seeds: How many other seeds to try, or which. Each takes as long as `explain` did.
        :returns: A `Stability`.
        """
        if self._judges is None and self._stability is not None:
            return self._stability
        judges = self._held_out("explain again")
        if isinstance(seeds, int):
            require_count("seeds", seeds, 1)
            first = (self._about.seed or 0) + 1
            seeds = range(first, first + seeds)
        assert self._again is not None
        with warnings.catch_warnings(action="ignore"):
            runs = ((seed, self._again(random_state=seed)) for seed in seeds)
            others = {seed: (own.tree, own.fidelity.value) for seed, own in runs}
        require_count("The number of seeds", len(others), 1)
        self._stability = found = compare_trees(
            self.tree, others, judges.rows, self._near.tolerance
        )
        alike = (found.runs["first question"] == (self.tree.root_feature or "none")).all()
        self.warnings = [note for note in self.warnings if note != UNSTABLE]
        if not alike:
            self.warnings.append(UNSTABLE)
            warnings.warn(UNSTABLE, stacklevel=2)
        return found

    def why(
        self,
        row: Any,
        fixed: Names = (),
        *,
        rising: Names = (),
        falling: Names = (),
        ranges: Mapping[Any, Any] | None = None,
        to: Any = None,
        model: Any = None,
    ) -> Why:
        """One row's path, and the smallest change found that alters the model's own answer.

        Columns that determine one another, or that encode one category, change together.

        :param row: A dict, a Series, an array or a one-row table.
        :param fixed: The features that may not change.
        :param rising: Those that may only rise.
        :param falling: Those that may only fall.
        :param ranges: For any feature, `(lowest, highest)` or a list of categories to keep to.
        :param to: The class that is wanted, or the number to reach. By default it is any other
            class, or a move by half the standard deviation of the model's numbers.
        :param model: The model, if this explanation was loaded without it.
        :returns: A `Why`.
        """
        if isinstance(row, dict | pd.Series):
            row = pd.DataFrame([dict(row)])
        elif not has_names(row):
            row = np.atleast_2d(np.array(row, dtype=object))
        if len(as_table(row)) != 1:
            raise ValueError(f"why follows one row, and was given {len(row)}. Try why_each.")
        return self._whys(row, (fixed, rising, falling, ranges), to, model)[0]

    def why_each(
        self,
        rows: Any,
        fixed: Names = (),
        *,
        rising: Names = (),
        falling: Names = (),
        ranges: Mapping[Any, Any] | None = None,
        to: Any = None,
        model: Any = None,
    ) -> pd.DataFrame:
        """`why` for a table of `rows`, and far quicker than one at a time.

        `fixed`, `rising`, `falling`, `ranges`, `to` and `model` are as there.

        :returns: A table with a line for each row, and a column for each part of a `Why`.
        """
        whys = self._whys(rows, (fixed, rising, falling, ranges), to, model)
        parts = ["answer", "model_answer", "change", "new_answer", "n_tried", "path"]
        return pd.DataFrame(map(vars, whys), as_table(rows).index, parts)

    def to_html(self, rows: int = 0, title: str = "") -> str:
        """The report, under your `title`. Its only data is some `rows` where the two disagree."""
        from xai_lib.show.report import report

        require_count("rows", rows, 0)
        return report(self, self._held_out("show") if rows else None, rows, title)

    def save(self, path: str | Path, rows: int = 0, title: str = "") -> None:
        """Write the report, one page that works offline, or the explanation itself for `load`.

        :param path: It ends in .html for the report, and in .json for the explanation.
        :param rows: How many rows the report shows on which tree and model disagree.
        :param title: The report's heading.
        """
        if (suffix := Path(path).suffix.lower()) not in (".html", ".htm", ".json"):
            raise ValueError(f"{path} should end in .html for the report, or in .json.")
        if suffix == ".json" and rows:
            raise ValueError("A saved explanation holds no rows. Save a report to show some.")
        write_whole(
            Path(path), saving.dump(self) if suffix == ".json" else self.to_html(rows, title)
        )

    @classmethod
    def load(cls, path: str | Path, model: Any = None) -> "Explanation":
        """The explanation that was saved at `path`. Only `evaluate` and `why` need its `model`."""
        self = cls.__new__(cls)
        saving.restore(self, Path(path).read_bytes())
        self._teacher = None if model is None else self._model(model)
        return self

    def _repr_html_(self) -> str:
        from xai_lib.show.markup import part

        return str(part("embedded", self.to_html()))

    def __repr__(self) -> str:
        return f"{self.tree!r}\n{self.fidelity}"

    @cached_property
    def _near(self) -> Neighbourhood:
        changeable = set(self._used) - set(self._about.identifiers)
        is_numeric = self._output.kind != "label"
        return Neighbourhood.around(self._fitted, self._gate, changeable, is_numeric)

    def _whys(self, rows: Any, limits: tuple[Any, ...], to: Any, model: Any) -> list[Why]:
        if self._about.subject == "errors":
            raise ValueError("A changed row has no true answer, so why cannot explain an error.")
        table = self._in_known_order(as_table(rows).infer_objects(), has_names(rows))
        types = self._near.types if self._judges is None else self._judges.rows.dtypes.rename(str)
        teacher, table = self._model(model), reasons.typed(table, types)
        if self._judges is None:
            refuse_reading_positions(teacher, table, self.tree.schema)
        return reasons.whys(self.tree, teacher, self._output, self._near, table, limits, to)

    def _held_out(self, purpose: str) -> Asked:
        if self._judges is None:
            raise ValueError(f"A loaded explanation has no rows to {purpose}. Call explain again.")
        return self._judges

    def _model(self, model: Any) -> Teacher:
        if model is None:
            if self._teacher is None:
                raise ValueError("A loaded explanation has no model to ask. Pass model=.")
            return self._teacher
        found, then = model_fingerprint(model), self._about.model_fingerprint
        if found and self._about.subject != "disagreement" and found != then:
            warnings.warn(f"This model's fingerprint is {found}, and not {then}.", stacklevel=3)
        return Teacher(model).in_the_form_of(self.tree.schema)

    def _measure(self, asked: Asked, y: np.ndarray | None, real: bool) -> Fidelity:
        focus = self._output.focus if self._output.kind == "label" else None
        rows, weights = "real" if real else "synthetic", asked.weights
        fidelity = Fidelity.measure(
            self.tree,
            asked.rows,
            asked.answers,
            rows,
            focus=focus,
            sample_weight=weights,
            groups=asked.groups,
            individuals=asked.individuals,
            min_count=self._about.min_count or MIN_COUNT,
        )
        if y is None:
            return fidelity
        said = {"the model": asked.answers, "the tree": self.predict(asked.rows)}
        return replace(
            fidelity, truth=truth.against_truth(self.tree, self._output, said, y, weights)
        )

    def _poorly_matched(self) -> list[str]:
        applies = self._output.kind == "label" and self._output.focus is None
        return self.fidelity._poorly_matched(self.tree) if applies else []

    def _in_known_order(self, table: pd.DataFrame, named: bool) -> pd.DataFrame:
        """A function may count on the order of its columns, and cannot tell us so."""
        known = self._about.columns if self._judges is None else list(self._judges.rows)
        if named and self.tree.schema.named:
            self.tree.schema.select(table)  # names a column that is absent
            given = {str(label): label for label in table}
            return table[[given[name] for name in map(str, known) if name in given]]
        if table.shape[1] != len(known):
            raise ValueError(f"Expected {len(known)} columns, not {table.shape[1]}.")
        by_position = self._judges is None and not self.tree.schema.named
        return table.set_axis(range(len(known)) if by_position else known, axis=1).infer_objects()
