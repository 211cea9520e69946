"""`explain`: a small tree that agrees with a model where the data is."""

import warnings
from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from xai_lib.arguments import require_choice, require_count, require_share
from xai_lib.cards.card import DataCard
from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher
from xai_lib.surrogate import provenance, remarks
from xai_lib.surrogate.asking import grouping, queries
from xai_lib.surrogate.asking.column_use import allowed_columns
from xai_lib.surrogate.explanation import Explanation
from xai_lib.surrogate.fitting import gating, weights
from xai_lib.surrogate.fitting.copy_check import copies_mislead
from xai_lib.surrogate.measuring import truth
from xai_lib.tables.cautions import cautions, refuse_width
from xai_lib.tables.frames import as_table, has_names
from xai_lib.tables.gate import MIN_COUNT, Gate
from xai_lib.tables.individuals import Individuals, individuals_of, numbered
from xai_lib.tables.naming import Names, columns_named
from xai_lib.trees.binned import BinnedExamples
from xai_lib.trees.examples import Examples
from xai_lib.trees.finishing import recount, search_and_finish
from xai_lib.trees.node import Node
from xai_lib.trees.paired import PairedExamples
from xai_lib.trees.search import Limits, Search
from xai_lib.trees.targets import Classes
from xai_lib.trees.tree import Tree

MAX_LEAVES = 256
LEAST_ROWS = 5


def explain(
    model: Any,
    X_or_card: Any = None,
    max_leaves: int = 16,
    random_state: int | np.random.Generator | None = 0,
    *,
    max_queries: int = 400_000,
    y: Any = None,
    max_depth: int | Literal["auto"] | None = "auto",
    output: Literal["auto", "label", "probability", "value"] = "auto",
    focus: Any = None,
    threshold: float | None = None,
    features: Names = None,
    exclude: Names = None,
    min_leaf_share: float = 0.0,
    class_weight: weights.ClassWeight = None,
    sample_weight: Any = None,
    groups: Any = None,
    tests: Literal["single", "pairs"] = "single",
    min_count: int = MIN_COUNT,
) -> Explanation:
    """Search for the small tree that best agrees with a model.

    A fifth of the real rows, or without any, of the synthetic ones, is held out to measure the
    result's `fidelity`.

    :param model: A fitted model or Pipeline; an XGBoost, LightGBM, CatBoost, PyTorch, Keras or
        ONNX Runtime model; a `Teacher`; or a function from rows to classes or numbers.
    :param X_or_card: A pandas, polars or Arrow table, or an array, with the columns and types that
        the model was trained on; or a `DataCard`. With neither, the card is read from the model,
        by `DataCard.from_model`.
    :param max_leaves: The most leaves that the tree may have.
    :param random_state: A seed or a generator.
    :param max_queries: The most rows that the model may be asked about.
    :param y: The rows' true answers. They are used only to report how right the model and the tree
        are.
    :param max_depth: The most questions on a path. "auto" finds the shallowest tree that is about
        as faithful, and None sets no limit.
    :param output: What the tree copies: the "label", the "probability" or the "value". With
        "auto", a regressor or a function that returns fractions gives a value.
    :param focus: A class. The tree is fitted for its precision and recall, or to its probability.
    :param threshold: The model is taken to say `focus` when its probability reaches this.
    :param features: The columns that the tree may ask about.
    :param exclude: The columns that it may not ask about. The model still gets them.
    :param min_leaf_share: The least share of the fitted rows in any leaf.
    :param class_weight: "balanced", or a dict of how much a row of each class counts. A heavier
        class gets more recall and less precision.
    :param sample_weight: How much each row counts, in the fit and in the fidelity; or the name of
        the column that holds this.
    :param groups: Each row's group, such as its patient; or the name of the column that holds this.
        A group is held out whole, and counts once in the intervals. By default, twins are.
        If each group is an individual, `min_count` counts those.
    :param tests: With "pairs", a question may also be about two columns of numbers:
        `a + w × b ≤ t`, or `a / b ≤ t` where both are positive.
    :param min_count: No category, and no exact value of a number, that fewer individuals share is
        written or advised. Lower it for public data.
    :returns: An `Explanation`.
    """
    again = partial(explain, **locals())  # first, while the arguments are all that there is
    require_count("max_queries", max_queries, 100)
    require_count("min_count", min_count, 1)
    weights.require_class_weight(class_weight)
    require_choice("tests", tests, ("single", "pairs"))
    limits = replace(read_limits(max_leaves, max_depth, min_leaf_share), pairs=tests == "pairs")
    wanted = Output(output, focus, threshold)
    teacher, rng = Teacher(model, max_queries=max_queries), np.random.default_rng(random_state)
    if X_or_card is None:
        X_or_card = DataCard.from_model(teacher.innermost_model, random_state=rng)
    if isinstance(X_or_card, DataCard):
        for name, given in {"sample_weight": sample_weight, "y": y, "groups": groups}.items():
            if given is not None:
                raise ValueError(f"{name} has a value for each row, and a card has none.")
        known, labels = X_or_card, None
        individuals = Individuals(np.empty(0, int))
        refuse_width(len(schema := X_or_card.schema))
        allowed = allowed_columns(schema.labels, features, exclude)
        notes = remarks.on_card(X_or_card)
        asked = queries.from_card(teacher.in_the_form_of(schema), wanted, X_or_card, min_count, rng)
    else:
        table, named = as_table(X_or_card).reset_index(drop=True), has_names(X_or_card)
        labels = None if y is None else truth.true_answers(y, len(table))
        allowed = allowed_columns(list(table), features, exclude)
        individuals = individuals_of(table, groups)
        table, row_weights, numbers = _rows_for(teacher, table, named, sample_weight, groups)
        known, notes = table, cautions(table)
        asked = queries.around_rows(
            teacher.in_the_form_of(X_or_card),
            wanted,
            table,
            row_weights,
            named,
            rng,
            numbers,
            individuals.numbers,
            min_count,
        )
        notes += remarks.on_twins(asked, groups is None)
    notes += remarks.on_chance(teacher, asked)
    spare, teacher.max_queries = teacher.queries_left, np.inf  # `evaluate` and `why` ask more
    tree, gate = fit_tree(teacher, asked, allowed, limits, class_weight, rng)
    about = provenance_of(model, known, asked, y, random_state, individuals)
    notes += remarks.on_privacy(asked, allowed, about)
    if isinstance(sample_weight, str):
        about = replace(about, weight_column=sample_weight)
    if isinstance(groups, str):
        about = replace(about, group_column=groups)
    result = Explanation(tree, gate, teacher, asked, about, labels)
    result._again, result._spare_queries = again, spare
    notes += remarks.on_answers(tree, teacher, asked, [] if features is None else allowed)
    result.warnings = notes + result._poorly_matched()
    for note in result.warnings:
        warnings.warn(note, stacklevel=2)
    return result


def fit_tree(
    teacher: Teacher,
    asked: queries.Queries,
    allowed: list[Any],
    limits: Limits,
    class_weight: weights.ClassWeight,
    rng: np.random.Generator,
) -> tuple[Tree, Gate]:
    """The tree, and the gate that its values have passed."""
    gate = asked.gate
    target, classes, answers = asked.output.target(teacher, asked.answers)
    row_weights = None if np.allclose(asked.weights, 1) else asked.weights  # quicker without
    codes = asked.codes if limits.pairs else gate.without_tails(asked.codes)
    examples = Examples(asked.schema, codes, target, answers, row_weights)
    own = np.arange(len(asked.to_fit))  # readers should see counts of these rows, not of copies
    columns = asked.used if asked.schema.named else asked.to_fit.rows.columns
    places, permitted = {name: j for j, name in enumerate(columns)}, set(allowed)
    features = np.array([places[name] for name in asked.used if name in permitted], int)
    features = features[[gate.can_tell(j) for j in features]]
    share = max(limits.leaf_share, _least_leaf_share(examples.leaf(own), len(own)))
    if not isinstance(target, Classes):
        share = max(share, gate.min_count / len(np.unique(asked.to_fit.individuals)))
    limits = replace(limits, leaf_share=share)
    data = (
        PairedExamples(examples, len(own), features)
        if limits.pairs
        else BinnedExamples(examples, len(own))
    )
    search = Search(data, features, limits, rng)
    if copies_mislead(search, asked.originals, asked.to_fit.groups):
        search = replace(search, among=own)

    by_class = None
    if class_weight is not None:
        if not isinstance(target, Classes):
            raise ValueError(f"class_weight weighs classes, and the tree copies {asked.output}.")
        known = teacher.classes if asked.output.rest is None else None
        counts = examples.leaf(search.rows).stats
        by_class = weights.weights_of_classes(class_weight, classes, counts, known)
    elif isinstance(target, Classes) and asked.output.focus is not None and len(classes) == 2:
        by_class = weights.weights_for_f1(search, list(classes).index(asked.output.focus))
    if by_class is not None:
        search = replace(search, data=search.data.reweighted(by_class[answers]))
        examples = replace(examples, target=Classes(len(classes), tuple(by_class.tolist())))
    root = search_and_finish(search)
    root = gating.with_public_tests(root, gate, codes[own], asked.to_fit.individuals)
    root, gate = gating.naming_only_what_is_asked(recount(root, examples, own), gate)
    tree = Tree(root, gate.schema, classes)
    shown = [gate.schema.names[j] for j in tree.columns_asked] + asked.names_of(asked.usage.seen)
    return replace(tree, schema=gating.by_name_alone(gate.schema, shown)), gate


def _least_leaf_share(whole: Node, n_rows: int) -> float:
    """Three rows, but from 0.4% to 5% of those outside the largest class: a rare one needs room."""
    minority = whole.loss / whole.n_rows if isinstance(whole.target, Classes) else 0.1
    return max(float(np.clip(2.5 / n_rows, 0.004 * minority, 0.05 * minority)), 1e-12)


def read_limits(max_leaves: int, max_depth: Any, min_leaf_share: float) -> Limits:
    require_count("max_leaves", max_leaves, 1)
    if max_leaves > MAX_LEAVES:
        raise ValueError(f"max_leaves may be at most {MAX_LEAVES}; nobody could read more.")
    require_share("min_leaf_share", min_leaf_share)
    if max_depth in ("auto", None):
        return Limits(max_leaves, max_leaves, min_leaf_share, prefer_shallow=max_depth == "auto")
    require_count('max_depth, unless it is "auto" or None,', max_depth, 0)
    return Limits(max_leaves, max_depth, min_leaf_share)


def require_rows(n_rows: int) -> None:
    if n_rows < LEAST_ROWS:
        raise ValueError(f"explain needs at least {LEAST_ROWS} rows, and was given {n_rows}.")


def provenance_of(
    model: Any, known: Any, asked: queries.Queries, y: Any, seed: Any, individuals: Individuals
) -> provenance.Provenance:
    source = provenance.source_of(known)
    return provenance.Provenance(
        "model",
        provenance.model_in_words(model),
        provenance.model_fingerprint(model) or provenance.fingerprint(asked.to_judge.answers),
        source,
        len(known) if source == "table" else len(asked.to_fit) + len(asked.to_judge),
        provenance.fingerprint(asked.schema.select(known) if source == "table" else known),
        [str(name) for name in asked.to_fit.rows],
        str(getattr(y, "name", None) or ""),
        int(seed) if isinstance(seed, int | np.integer) else None,
        bool(np.ptp(asked.to_judge.weights)),
        min_count=asked.gate.min_count,
        key_column=None if individuals.key is None else str(individuals.key),
        identifiers=asked.names_of(individuals.identifiers),
    )


def _rows_for(
    teacher: Teacher, table: pd.DataFrame, named: bool, sample_weight: Any, groups: Any
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray | None]:
    """A column of weights or groups reaches the model only if the model names it as its own."""
    given, spare = {"sample_weight": sample_weight, "groups": groups}, []
    for argument, name in given.items():
        if isinstance(name, str):
            spare += columns_named(name, table, argument)
            given[argument] = table[spare[-1]]
    table = table if teacher.interface.names or not spare else table.drop(columns=spare)
    row_weights, numbers = weights.row_weights(given["sample_weight"], len(table)), None
    require_rows(int(np.count_nonzero(row_weights)))
    if groups is not None:
        numbers = numbered(given["groups"], len(table))
        grouping.require_groups(numbers[row_weights > 0])
    return teacher.own_columns(table) if named else table, row_weights, numbers
