"""Rows of any table as the vectors of a growing network, and its neurons as rows again."""

import numpy as np
import pandas as pd

from xai_lib.tables.feature import Feature
from xai_lib.tables.schema import Schema

MAX_CATEGORIES = 1_000


def widths(schema: Schema) -> np.ndarray:
    """How many weights each column takes: one for each category, or else one."""
    return np.array([_width(feature) for feature in schema.features])


def to_vectors(schema: Schema, codes: np.ndarray) -> np.ndarray:
    """A missing value is NaN in all of its weights."""
    return np.hstack([_block(feature, codes[:, [j]]) for j, feature in enumerate(schema.features)])


def to_rows(schema: Schema, vectors: np.ndarray) -> pd.DataFrame:
    """A neuron lies between categories, and is given the one that it is nearest to."""
    codes = np.full((len(vectors), len(schema)), np.nan)
    blocks = np.split(vectors, widths(schema).cumsum()[:-1], axis=1)
    for j, (feature, block) in enumerate(zip(schema.features, blocks, strict=True)):
        if feature.kind != "category":
            codes[:, j] = block[:, 0] > 0.5 if feature.kind == "boolean" else block[:, 0]
        elif feature.categories:
            codes[:, j] = block.argmax(axis=1)
    return schema.decode(codes)


def least_scales(schema: Schema) -> np.ndarray:
    """Divided by these, any two categories are 1 apart, as the paper's 0 and 1 are."""
    scale = {"category": np.sqrt(2), "boolean": 1.0}
    return np.repeat([scale.get(feature.kind, 0.0) for feature in schema.features], widths(schema))


def _width(feature: Feature) -> int:
    return len(feature.categories) if feature.kind == "category" else 1


def _block(feature: Feature, column: np.ndarray) -> np.ndarray:
    if feature.kind != "category":
        return column
    if len(feature.categories) > MAX_CATEGORIES:
        raise ValueError(
            f"Column {feature.name!r} has {len(feature.categories):,} categories; the network "
            f"takes at most {MAX_CATEGORIES:,}. If it is an identifier, drop it."
        )
    return np.where(np.isnan(column), np.nan, column == np.arange(len(feature.categories)))
