"""A card in the values that a model was trained on, where another reader made them of the file.

pandas takes the word "None" for a gap, leaves dates as text, and makes text of a column of numbers
that has one blank. A model that encodes such a column knows nothing else.
"""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from xai_lib.cards.card import DataCard
from xai_lib.cards.summary import Spread
from xai_lib.files.cell_types import as_known_categories
from xai_lib.models.fitted.categories import Known
from xai_lib.tables.feature import Feature

RANKS = (np.arange(2_000) + 0.5) / 2_000


def conformed(card: DataCard, known: Mapping[str, Known]) -> DataCard:
    card = card.with_scattered_values()
    features, low, high = list(card.schema.features), card.low.copy(), card.high.copy()
    spreads = [list(cluster.spreads) for cluster in card.clusters]
    for j, old in enumerate(features):
        if (own := known.get(old.name)) is None or not _differs(old, own):
            continue
        # A card without clusters has only its bounds, and takes every value between them.
        even = low[j] + RANKS * (high[j] - low[j])
        samples = [cluster[j].values_at(RANKS) for cluster in spreads]
        samples = samples or [even.round() if old.is_discrete else even]
        samples.append(np.arange(len(old.categories)))  # so that a rare category is not lost
        translated = _as_known(np.concatenate(samples), old, own)
        if translated.isna().all():
            continue
        dtype = old.dtype if own.are_codes and old.kind == "number" else ""
        new = replace(old, dtype=dtype).with_categories(translated.dropna().unique())
        ends = np.cumsum(list(map(len, samples)))
        features[j], low[j], high[j] = new, 0, len(new.categories) - 1
        for cluster, codes in zip(spreads, np.split(new.encode(translated), ends), strict=False):
            values = codes[~np.isnan(codes)]
            cluster[j] = Spread.by_shares(np.isnan(codes).mean(), values, pd.factorize(values)[0])
    pairs = zip(card.clusters, spreads, strict=True)
    clusters = tuple(replace(cluster, spreads=tuple(own)) for cluster, own in pairs)
    schema = replace(card.schema, features=tuple(features))
    return replace(card, schema=schema, low=low, high=high, clusters=clusters)


def _differs(feature: Feature, known: Known) -> bool:
    if feature.kind != "category":
        has_text = any(isinstance(value, str) for value in known.values)
        return has_text or (feature.kind == "number" and known.are_codes)
    ours = feature.decode(np.arange(len(feature.categories)))
    return len(ours) > 0 and list(ours) != list(_respelt(ours, known))


def _respelt(values: pd.Series, known: Known) -> pd.Series:
    positions, cells = pd.factorize(values.astype(object).map(str).where(values.notna(), ""))
    return as_known_categories(list(cells), known.values)[positions].reset_index(drop=True)


def _as_known(codes: np.ndarray, feature: Feature, known: Known) -> pd.Series:
    """A number or a date becomes the nearest of the model's values, and a gap its word for one."""
    if feature.is_discrete:
        return _respelt(feature.decode(codes), known)
    values = pd.Series(known.values, dtype=object)
    readings = [pd.to_numeric(values, "coerce")]
    if feature.kind == "date":
        readings = [
            pd.to_datetime(values, errors="coerce", format="mixed", dayfirst=first, utc=True)
            for first in (False, True)
        ]
    places = max(map(feature.encode, readings), key=lambda own: np.isin(codes, own).sum())
    marks, first = np.unique(places[np.isfinite(places)], return_index=True)
    if not len(marks):
        return pd.Series(np.nan, range(len(codes)))
    nearest = np.interp(np.nan_to_num(codes), marks, np.arange(len(marks))).round().astype(int)
    found = values[np.isfinite(places)].iloc[first[nearest]].reset_index(drop=True)
    return found.mask(np.isnan(codes), next(iter(values[np.isnan(places)]), np.nan))
