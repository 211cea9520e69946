"""What may leave. Cards, trees, reports and advice take their values from this gate alone.

No category, and no exact value of a number, passes if fewer than `min_count` individuals share it.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from xai_lib.tables.feature import Feature
from xai_lib.tables.rounding import Rounding, count_individuals
from xai_lib.tables.schema import Schema

MIN_COUNT = 10


@dataclass(frozen=True, eq=False)
class Gate:
    """Its `schema` lists only the categories that pass. The others are encoded as unseen ones are.

    Each column has one of the `roundings`. Where the gate has `cut_tails`, no threshold may lie
    beyond a number's public values. Nobody knows how common the categories of the `uncounted`
    columns are, so those pass only if a tree asks about them.
    """

    schema: Schema
    roundings: tuple[Rounding, ...]
    min_count: int
    cut_tails: bool = True
    uncounted: tuple[int, ...] = ()

    @classmethod
    def of(
        cls, schema: Schema, codes: np.ndarray, individuals: np.ndarray, min_count: int
    ) -> "Gate":
        """The gate for these encoded rows, each of which belongs to one of the `individuals`."""
        features = []
        roundings = []
        for feature, column in zip(schema.features, codes.T, strict=True):
            if feature.is_discrete:
                values, counts = count_individuals(column, individuals)
                rounding = Rounding(values[counts >= min_count], values[counts < min_count])
            else:
                is_time = feature.kind != "number"
                rounding = Rounding.of(column, individuals, min_count, is_time)
            if feature.kind == "category" and min_count > 1:
                feature = keeping(feature, rounding.public)
                rounding = _all_public(feature)
            features.append(feature)
            roundings.append(rounding)
        return cls(replace(schema, features=tuple(features)), tuple(roundings), min_count)

    def with_features(self, features: list[Feature]) -> "Gate":
        """This gate, with other lists of categories."""
        roundings = [
            _all_public(feature) if feature.kind == "category" else rounding
            for feature, rounding in zip(features, self.roundings, strict=True)
        ]
        schema = replace(self.schema, features=tuple(features))
        return replace(self, schema=schema, roundings=tuple(roundings))

    def can_tell(self, j: int) -> bool:
        """Whether a question about this column could be put without naming a private value."""
        feature = self.schema.features[j]
        rounding = self.roundings[j]
        if feature.kind == "boolean":
            return not len(rounding.private)
        has_another_side = feature.has_gaps or feature.pooled
        return len(rounding.public) + bool(has_another_side) > 1

    def span(self, j: int) -> tuple[float, float]:
        """A threshold on this column must be at least the first, and below the second."""
        public = self.roundings[j].public
        if self.schema.features[j].is_discrete or not (self.cut_tails and len(public)):
            return -np.inf, np.inf
        return public[0], public[-1]

    def without_tails(self, codes: np.ndarray) -> np.ndarray:
        """Every threshold between these values parts the real ones in the same way."""
        low, high = np.transpose([self.span(j) for j in range(len(self.schema))])
        return codes.clip(low, high)


def keeping(feature: Feature, codes: Collection[float]) -> Feature:
    """The feature with only these of its categories. The others are pooled."""
    categories = tuple(feature.categories[int(code)] for code in sorted(codes))
    pooled = feature.pooled or len(categories) < len(feature.categories)
    return replace(feature, categories=categories, pooled=pooled)


def _all_public(feature: Feature) -> Rounding:
    """The categories that a feature still lists have all passed."""
    return Rounding(np.arange(float(len(feature.categories))), np.empty(0))
