"""The gate for an explanation: from real rows, or from a card."""

from dataclasses import replace

import numpy as np
import pandas as pd

from xai_lib.cards.card import DataCard
from xai_lib.cards.describing import WITHHELD
from xai_lib.cards.summarising import FEW_VALUES
from xai_lib.surrogate.asking.evidence import RealRows
from xai_lib.tables.feature import Feature
from xai_lib.tables.gate import MIN_COUNT, Gate, keeping
from xai_lib.tables.rounding import Rounding
from xai_lib.tables.schema import Schema

MOST_ROWS = 100_000  # a value that enough of these share, enough of all the rows share too
MADE_UP_ROWS = 1_000  # of a card's, from which round numbers are chosen


def gate_of_rows(schema: Schema, evidence: RealRows, min_count: int) -> Gate:
    counted = np.flatnonzero(evidence.weights)
    rows = counted[np.random.default_rng(0).permutation(len(counted))[:MOST_ROWS]]
    codes = schema.encode(evidence.table.iloc[rows])
    return Gate.of(schema, codes, evidence.individuals.numbers[rows], min_count)


def gate_of_card(
    schema: Schema, rows: pd.DataFrame, given: DataCard, card: DataCard, min_count: int
) -> Gate:
    """The `rows` were made up from the `card`, which is the `given` one in the model's spelling.

    What the user typed, or a gate has passed, passes again. Behind any other card nobody has
    counted the individuals, so each value on it may be one person's.
    """
    is_typed = not (card.clusters or card.found)
    is_public = is_typed or min_count <= (card.min_count or 1)
    counts_only_rows = not (is_public or card.found)  # an owner's card that no such gate passed
    codes = schema.encode(rows[:MADE_UP_ROWS])
    least = MIN_COUNT
    if counts_only_rows:
        n_rows = sum(cluster.n_rows for cluster in card.clusters)
        least = max(least, int(np.ceil(min_count * len(codes) / n_rows)))
    made_up = Gate.of(schema, codes, np.arange(len(codes)), least)

    features = []
    roundings = []
    uncounted = []
    for i, (feature, rounding) in enumerate(zip(schema.features, made_up.roundings, strict=True)):
        j = card.schema.names.index(feature.name)
        if not feature.is_discrete:
            rounding = _of_made_up_numbers(rounding, card, j, is_public)
        elif feature.kind == "boolean":
            rounding = Rounding(np.arange(2.0), np.empty(0))
        elif is_public and given.schema.features[j].kind == "category":
            feature = _as_listed(feature, card.schema.features[j])
        elif min_count > 1 and not (is_public and _lists_its_values(given, j)):
            uncounted.append(i)
            if counts_only_rows:  # a category with too few rows has too few individuals
                feature = made_up.schema.features[i]
        features.append(feature)
        roundings.append(rounding)
    gate = Gate(schema, tuple(roundings), min_count, cut_tails=False, uncounted=tuple(uncounted))
    return gate.with_features(features)


def _lists_its_values(card: DataCard, j: int) -> bool:
    """Codes that the model takes as names may be on the card as numbers, each with its share."""
    return bool(card.clusters) and all(c.spreads[j].shares is not None for c in card.clusters)


def _as_listed(feature: Feature, on_card: Feature) -> Feature:
    """Without the categories that only the model has told of."""
    if not on_card.pooled:
        return feature
    listed = [value for value in on_card.categories if value != WITHHELD]
    codes = feature.encode(pd.Series(listed, dtype=object))
    return keeping(replace(feature, pooled=True), set(codes[~np.isnan(codes)]))


def _of_made_up_numbers(made_up: Rounding, card: DataCard, j: int, is_public: bool) -> Rounding:
    ends = np.array([card.low[j], card.high[j]])
    on_card = np.unique(np.concatenate([ends, *(c.spreads[j].values for c in card.clusters)]))
    are_steps = len(made_up.public) <= FEW_VALUES or made_up.is_scale
    if is_public:
        # Even a made-up number could be somebody's by chance, and those on a gated card cannot.
        others = made_up.public if are_steps or card.min_count is None else ends
        return replace(made_up, public=np.union1d(on_card, others), private=np.empty(0))
    public = made_up.public if are_steps else np.setdiff1d(made_up.public, ends[ends != 0])
    return replace(made_up, public=public, private=np.setdiff1d(on_card, public))
