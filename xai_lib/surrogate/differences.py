"""Trees of where two models disagree, and of where one is wrong."""

import warnings
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_count
from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher, has_fractions
from xai_lib.surrogate import explaining, provenance
from xai_lib.surrogate.asking import grouping, queries
from xai_lib.surrogate.asking.column_use import Usage, allowed_columns, could_tell
from xai_lib.surrogate.explanation import Explanation
from xai_lib.surrogate.fitting import gating
from xai_lib.surrogate.measuring import truth
from xai_lib.tables.frames import as_table, has_names
from xai_lib.tables.gate import MIN_COUNT
from xai_lib.tables.individuals import individuals_of
from xai_lib.tables.naming import Names, for_each_row

LEAST_LEAF_ROWS = 15  # of a tree of errors, which has no copies to steady it


@dataclass(frozen=True)
class Difference:
    """Whether two classifiers differ, or by how much a new regressor's number is higher."""

    old: Teacher
    new: Teacher
    of_numbers: bool

    def __call__(self, rows: Any) -> np.ndarray:
        old, new = self.old.predict(rows), self.new.predict(rows)
        if self.of_numbers:
            return new.astype(float) - old.astype(float)
        return np.where(truth.same_classes(old, new), "agree", "disagree")


def compare(
    old: Any,
    new: Any,
    X: Any,
    max_leaves: int = 16,
    random_state: int | np.random.Generator | None = 0,
    **options: Any,
) -> Explanation:
    """A tree of where two models disagree. It is fitted for those rows, however few they are.

    :param old: A model of any kind that `explain` takes.
    :param new: Another. It may use other columns.
    :param X: Rows with the columns of both.
    :param max_leaves: The most leaves that the tree may have.
    :param random_state: A seed or a generator.
    :param options: Further arguments of `explain`, such as `max_depth` or `max_queries`.
    :returns: An `Explanation`, whose classes are "agree" and "disagree". For two regressors, its
        tree gives the new number less the old.
    """
    teachers, table = [Teacher(model).in_the_form_of(X) for model in (old, new)], as_table(X)
    said = [teacher.predict(table) for teacher in teachers]
    numeric = [
        t.interface.is_regressor or has_fractions(own)
        for t, own in zip(teachers, said, strict=True)
    ]
    if numeric[0] != numeric[1]:
        raise ValueError(
            "One model gives classes and the other numbers, so they cannot be compared."
        )
    if numeric[0]:
        options = {"output": "value"} | options
    else:
        known = [
            own if t.classes is None else t.classes for t, own in zip(teachers, said, strict=True)
        ]
        truth.require_common_class(known[0], known[1], "The old model says {}, and the new one {}.")
        if not truth.same_classes(*said).all():
            options = {"focus": "disagree"} | options
    difference = Difference(teachers[0], teachers[1], numeric[0])
    result = explaining.explain(difference, X, max_leaves, random_state, **options)
    result._about = replace(
        result._about,
        subject="disagreement",
        model=" against ".join(map(provenance.model_in_words, (old, new))),
        model_fingerprint=" and ".join(
            provenance.model_fingerprint(model) or provenance.fingerprint(own)
            for model, own in zip((old, new), said, strict=True)
        ),
    )
    return result


def errors(
    model: Any,
    X: Any,
    y: Any,
    max_leaves: int = 8,
    random_state: int | np.random.Generator | None = 0,
    *,
    features: Names = None,
    exclude: Names = None,
    groups: Any = None,
    min_count: int = MIN_COUNT,
) -> Explanation:
    """A tree of where a model is wrong. It may ask about columns that the model does not use.

    Only real rows have true answers, so it is fitted to those alone. A leaf is labelled "wrong"
    where errors are unusually common, and not only where they are most of the rows.

    :param model: A model of any kind that `explain` takes.
    :param X: Rows that the model was not trained on.
    :param y: Their true answers.
    :param max_leaves: The most leaves that the tree may have.
    :param random_state: A seed or a generator.
    :param features: The columns that the tree may ask about.
    :param exclude: The columns that it may not ask about.
    :param groups: Each row's group, or the name of the column that holds this, as in `explain`.
    :param min_count: No value that fewer individuals share is written.
    :returns: An `Explanation`, whose classes are "right" and "wrong". For a regressor, its tree
        gives the absolute error. Its `evaluate` needs `y`.
    """
    teacher, rng = Teacher(model).in_the_form_of(X), np.random.default_rng(random_state)
    table, named = as_table(X).reset_index(drop=True), has_names(X)
    labels = truth.true_answers(y, len(table))
    explaining.require_rows(len(table))
    require_count("min_count", min_count, 1)
    individuals = individuals_of(table, groups)
    order = rng.permutation(len(table))
    answers = truth.mistakes(teacher, table, labels)[order]
    output = (
        Output("value") if answers.dtype.kind == "f" else Output("label", "wrong", None, "right")
    )
    rows = table.iloc[order]
    given = for_each_row(groups, None, table, "groups")
    numbers = grouping.groups_of(rows, given, order, len(table))
    grouping.require_groups(numbers)
    asked = queries.Asked(rows, answers, np.ones(len(table)), numbers, individuals.numbers[order])
    n_judged = int(np.ceil(queries.HELD_OUT * len(table)))
    judged, fitted = (
        asked[own] for own in queries.hold_out(queries.strata(output, answers), n_judged, numbers)
    )
    # A copy of the true answers would only say which class is the harder.
    used = [
        name
        for name, own in table.items()
        if name not in individuals.identifiers
        and could_tell(own)
        and not own.equals(pd.Series(labels).infer_objects())
    ]
    schema = queries.schema_of(teacher, fitted.rows, used, named)
    gate = gating.gate_of_rows(table, individuals.numbers, min_count, schema)
    codes = gate.schema.encode(fitted.rows)
    own = queries.Queries(
        output, judged, fitted, Usage(used, used), gate, codes, fitted.answers, fitted.weights
    )
    limits = explaining.read_limits(max_leaves, "auto", min(0.25, LEAST_LEAF_ROWS / len(fitted)))
    allowed = allowed_columns(list(table), features, exclude)
    tree, gate = explaining.fit_tree(teacher, own, allowed, limits, None, rng)
    about = explaining.provenance_of(model, table, own, y, random_state, individuals)
    about = replace(
        about, subject="errors", group_column=groups if isinstance(groups, str) else None
    )
    result = Explanation(tree, gate, teacher, own, about)
    result._again = partial(
        errors,
        model,
        X,
        y,
        max_leaves,
        features=features,
        exclude=exclude,
        groups=groups,
        min_count=min_count,
    )
    if (answers == "right").all():
        result.warnings.append("The model is right on every row. Was it trained on them?")
        warnings.warn(result.warnings[-1], stacklevel=2)
    return result
