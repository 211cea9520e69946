"""The warnings that come with an explanation."""

from typing import Any

import numpy as np

from xai_lib.cards.card import DataCard
from xai_lib.models.teacher import Teacher
from xai_lib.phrases import some_of
from xai_lib.surrogate.asking import grouping
from xai_lib.surrogate.asking.queries import Queries
from xai_lib.surrogate.provenance import Provenance
from xai_lib.trees.tree import Tree

ASKED_TWICE = 500
EVALUATE = "Call evaluate(X) as soon as you have rows."
BOUNDS_ALONE = (
    "Bounds do not say where the data is. On real rows, a tree made from them can be no better "
    f"than the majority class. {EVALUATE}"
)
FROM_THE_MODEL = (
    "The model was explained on rows made up from what it records of its data: {}. On real rows "
    f"the tree may do much worse. {EVALUATE}"
)
BY_POSITION = (
    "The model does not name its columns, so they are matched by position. We assume that it was "
    "trained on them in this order: {}."
)
AT_RANDOM = (
    "The model answers at random: asked again about {:,} rows, it changed {:,} of its answers. "
    "No tree can copy that. Fix its seed, switch off its dropout, or average several answers."
)
WITHHELD = (
    "The tree cannot ask about some values of {}, since fewer than {} individuals share them."
)
LOWER_MIN_COUNT = "If the data is public, lower min_count."


def on_card(card: DataCard) -> list[str]:
    notes = [FROM_THE_MODEL.format("; ".join(card.found))] if card.found else []
    return notes if card.clusters else [*notes, BOUNDS_ALONE]


def on_twins(asked: Queries, are_twins: bool) -> list[str]:
    """The groups `are_twins` unless the user gave them."""
    repeated = grouping.repeated_share(np.append(asked.to_judge.groups, asked.to_fit.groups))
    notes = [grouping.TWINS.format(repeated)] * (are_twins and repeated > grouping.WORTH_SAYING)
    judged = asked.schema.encode(asked.to_judge.rows[: grouping.SAMPLE])
    first = np.sort(np.unique(asked.to_fit.groups, return_index=True)[1])
    near = grouping.have_near_twins(judged, asked.codes[first], asked.schema)
    return notes + [grouping.NEAR_TWINS] * near


def on_privacy(asked: Queries, allowed: list[Any], about: Provenance) -> list[str]:
    """Where the gate keeps much from the tree, the user should know how to open it."""
    gate, hidden = asked.gate, []
    rows = asked.schema.select(asked.to_fit.rows)
    wanted = set(asked.names_of(asked.usage.seen)) & set(asked.names_of(allowed))
    for j, name in enumerate(asked.schema.names):
        if name in wanted:
            pooled = np.isnan(asked.codes[: len(rows), j]) & rows.iloc[:, j].notna()
            if not gate.can_tell(j) or pooled.mean() > grouping.WORTH_SAYING:
                hidden.append(repr(name))
    if not hidden:
        return []
    key = f" Rows with the same {about.key_column!r} count as one." if about.key_column else ""
    return [f"{WITHHELD.format(some_of(hidden), gate.min_count)}{key} {LOWER_MIN_COUNT}"]


def on_chance(teacher: Teacher, asked: Queries) -> list[str]:
    first = asked.to_fit[np.arange(min(len(asked.to_fit), ASKED_TWICE, teacher.queries_left // 4))]
    if not len(first):
        return []
    changed = differing(first.answers, asked.output.ask(teacher, first.rows))
    return [AT_RANDOM.format(len(first), changed.sum())] if changed.any() else []


def differing(first: np.ndarray, again: np.ndarray) -> np.ndarray:
    """Numbers may differ a little, because sums are added up in any order."""
    if first.dtype.kind != "f":
        return first != again
    slack = 1e-4 * np.ptp(first) + 1e-5 * np.abs(first).max()
    return (np.abs(first - again) > slack).reshape(len(first), -1).any(axis=1)


def on_answers(tree: Tree, teacher: Teacher, asked: Queries, features: list[Any]) -> list[str]:
    notes, first = asked.output.cautions(teacher, tree.classes), asked.answers[0]
    if teacher.interface.by_position and asked.schema.named:
        notes.append(BY_POSITION.format(some_of([str(name) for name in asked.to_fit.rows])))
    if (asked.answers == first).all() and (asked.to_judge.answers == first).all():
        notes.append(f"The model answered {first} to every row that it was asked about.")
    elif ignored := [repr(name) for name in features if name not in asked.used]:
        notes.append(f"The model ignores {some_of(ignored)}, so the tree does too.")
    return notes
