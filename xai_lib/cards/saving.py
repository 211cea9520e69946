"""A data card as JSON that its owner can read before handing it over."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from xai_lib.cards.fields import CardFields
from xai_lib.cards.summary import Shares, Spread, Summary
from xai_lib.migrations.cards import upgraded
from xai_lib.tables.feature import Feature
from xai_lib.tables.one_hot import OneHot, settled
from xai_lib.tables.schema import Schema

if TYPE_CHECKING:
    from xai_lib.cards.card import DataCard

KIND = "data card"
VERSION = 3


def to_dict(card: "DataCard") -> dict[str, Any]:
    features = card.schema.features
    bounds = {
        feature.name: feature.save_values(np.array([low, high]))
        for feature, low, high in zip(features, card.low, card.high, strict=True)
        if not feature.is_discrete
    }
    # These two are empty on a card for which nobody counted the individuals.
    pooled = zip(features, card.pooled, strict=False)
    scattered = zip(features, card.scattered, strict=False)
    return {
        "reveals": card.reveals,
        "min_count": card.min_count,
        **({"found": card.found} if card.found else {}),
        "schema": card.schema.to_dict(leaving_out="has_gaps"),  # the clusters say that
        "bounds": bounds,
        "one_hot": [columns._asdict() for columns in card.one_hot],
        "class_shares": [list(pair) for pair in (card.class_shares or {}).items()],
        "clusters": [cluster.to_dict(card.schema) for cluster in card.clusters],
        "pooled": {feature.name: share for feature, share in pooled if share},
        "scattered": {
            feature.name: _shares_to_dict(shares, feature)
            for feature, shares in scattered
            if shares
        },
    }


def from_dict(saved: dict[str, Any]) -> CardFields:
    saved = upgraded(saved)
    schema = Schema.from_dict(saved["schema"])
    bounds = [_bounds_of(feature, saved) for feature in schema.features]
    low, high = np.array(bounds, dtype=float).T
    one_hot = tuple(OneHot(**columns) for columns in saved["one_hot"])
    settled(low[None], one_hot)  # fails if they are not this card's columns
    fields = CardFields(
        schema=schema,
        low=low,
        high=high,
        clusters=tuple(Summary.from_dict(cluster, schema) for cluster in saved["clusters"]),
        class_shares=dict(saved["class_shares"]) or None,
        found=tuple(map(str, saved.get("found", ()))),
        one_hot=one_hot,
    )
    if saved["min_count"] is not None:
        fields["min_count"] = int(saved["min_count"])
        fields["pooled"] = tuple(float(saved["pooled"].get(name, 0)) for name in schema.names)
        fields["scattered"] = tuple(
            _shares_from_dict(saved["scattered"].get(feature.name), feature)
            for feature in schema.features
        )
    return fields


def _bounds_of(feature: Feature, saved: dict[str, Any]) -> Any:
    if feature.is_discrete:
        return feature.code_range
    return feature.encode(pd.Series(saved["bounds"][feature.name]))


def _shares_to_dict(shares: Shares, feature: Feature) -> dict[str, Any]:
    return Spread(0.0, np.array(list(shares)), np.array(list(shares.values()))).to_dict(feature)


def _shares_from_dict(saved: dict[str, Any] | None, feature: Feature) -> Shares:
    if saved is None:
        return {}
    values = Spread.from_dict(saved, feature).values
    return dict(zip(values.tolist(), map(float, saved["shares"]), strict=True))
