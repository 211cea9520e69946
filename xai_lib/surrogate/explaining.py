"""`explain`: a small tree that agrees with a model where the data is."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_count
from xai_lib.networks.teacher import Teacher
from xai_lib.surrogate import queries
from xai_lib.surrogate.explanation import Explanation
from xai_lib.tables.card import DataCard
from xai_lib.tables.cautions import cautions, refuse_width
from xai_lib.tables.labels import encode_labels
from xai_lib.tables.schema import Schema, as_table
from xai_lib.trees.examples import Examples
from xai_lib.trees.finishing import finish, recount
from xai_lib.trees.search import Search
from xai_lib.trees.targets import Classes
from xai_lib.trees.tree import Tree

MAX_LEAVES = 256
LEAST_ROWS = 5
BOUNDS_ALONE = (
    "Bounds do not say where the data is. On real rows, a tree made from them can be no better "
    "than the majority class. Call evaluate(X) as soon as you have rows."
)


def explain(
    model: Any,
    X_or_card: Any,
    max_leaves: int = 16,
    random_state: int | np.random.Generator | None = 0,
    *,
    max_queries: int = 400_000,
) -> Explanation:
    """Search for the tree of at most `max_leaves` leaves that best agrees with the model.

    `model` is a fitted classifier, a Pipeline, or a function from rows to classes. `X_or_card` is
    a table with the columns and types that it was trained on, or a `DataCard`. The model is asked
    about at most `max_queries` rows. A fifth of the real rows, or without any, of the synthetic
    ones, is held out to measure the result's `fidelity`.
    """
    require_count("max_leaves", max_leaves, 1)
    require_count("max_queries", max_queries, 100)
    if max_leaves > MAX_LEAVES:
        raise ValueError(f"max_leaves may be at most {MAX_LEAVES}; nobody could read more.")
    rng, is_card = np.random.default_rng(random_state), isinstance(X_or_card, DataCard)
    named = X_or_card.schema.named if is_card else isinstance(X_or_card, pd.DataFrame)
    teacher = Teacher(model, max_queries=max_queries, arrays=not named)
    if is_card:
        refuse_width(len(X_or_card.schema))
        notes = [] if X_or_card.clusters else [BOUNDS_ALONE]
        asked = queries.from_card(teacher, X_or_card, rng)
    else:
        table = _models_columns(teacher, X_or_card)
        notes = cautions(table)
        asked = queries.around_rows(teacher, table, rng)
    tree = fit_tree(asked, named, max_leaves, rng)
    if len(tree.classes) == 1:
        notes.append(f"The model answered {tree.classes[0]} to every row that it was asked about.")
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return Explanation(tree, teacher, asked, notes)


def fit_tree(
    asked: queries.Queries, named: bool, max_leaves: int, rng: np.random.Generator
) -> Tree:
    rows = asked.to_fit.rows
    if named:  # the tree then needs no column that the model ignores
        rows = rows[asked.used or rows.columns[:1]]
    schema = Schema.infer(rows if named else rows.to_numpy())
    codes, (classes, labels) = schema.encode(rows), encode_labels(asked.to_fit.answers)
    features = rows.columns.get_indexer(asked.used)
    search = Search(Examples(schema, codes, Classes(len(classes)), labels), features, rng)
    root = finish(search.best_tree(max_leaves), search, max_leaves)
    if asked.n_real:  # readers should see counts of their own rows, not of our copies
        root = recount(root, search.examples, np.arange(asked.n_real))
    return Tree(root, schema, classes)


def _models_columns(teacher: Teacher, X: Any) -> pd.DataFrame:
    table = as_table(X)
    if len(table) < LEAST_ROWS:
        raise ValueError(f"explain needs at least {LEAST_ROWS} rows, and was given {len(table)}.")
    return table if teacher.arrays else teacher.own_columns(table)
