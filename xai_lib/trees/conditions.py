"""What a branch asks of a row, as data. A missing value passes only where `missing` says so."""

from dataclasses import dataclass

import numpy as np

from xai_lib.tables.feature import Feature
from xai_lib.tables.schema import Schema
from xai_lib.trees.quantities import Quantity, feature_of


@dataclass(frozen=True)
class Within:
    """A number with low < value ≤ high, for one of the `spans`."""

    feature: Quantity
    spans: tuple[tuple[float, float], ...]
    float32: bool = False  # round each value to single precision first, as scikit-learn does
    missing: bool = False

    @property
    def only_missing(self) -> bool:
        return not self.spans

    def __and__(self, other: "Within") -> "Within":
        overlaps = [(max(a, c), min(b, d)) for a, b in self.spans for c, d in other.spans]
        spans = tuple((low, high) for low, high in overlaps if low < high)
        float32, missing = self.float32 or other.float32, self.missing and other.missing
        return Within(self.feature, spans, float32, missing)

    def admits(self, values: np.ndarray) -> np.ndarray:
        values = in_single_precision(values) if self.float32 else values
        inside = [(low < values) & (values <= high) for low, high in self.spans]
        return np.any([np.isnan(values) & self.missing, *inside], axis=0)

    def in_words(self, schema: Schema) -> str:
        feature = feature_of(self.feature, schema)
        spans = [self._span_in_words(low, high, feature) for low, high in self.spans]
        if len(spans) > 1:
            return f"({' or '.join(spans)})"
        return spans[0] if spans else f"{feature.name} is missing"

    def _span_in_words(self, low: float, high: float, feature: Feature) -> str:
        name, has_low, has_high = feature.name, low > -np.inf, high < np.inf
        if not has_low and not has_high:
            return f"{name} is known"
        if feature.kind == "boolean":
            return f"{name} = {feature.spell(has_low)}"
        (start, after_start), (end, to_end) = (self._edge(e, feature) for e in (low, high))
        if not has_high:
            return f"{name} {'>' if after_start else '≥'} {start}"
        opening = f"{start} {'<' if after_start else '≤'} " if has_low else ""
        return f"{opening}{name} {'≤' if to_end else '<'} {end}"

    def _edge(self, edge: float, feature: Feature) -> tuple[str, bool]:
        """The number to print, and whether it belongs to the values below the edge."""
        if np.isinf(edge) or not self.float32:
            return "" if np.isinf(edge) else feature.spell(edge), True
        # In single precision "≤ 2.4499998" and "< 2.45" are the same test: print the shorter.
        last = np.float32(edge)
        low, high = (feature.spell(float(str(v))) for v in (last, np.nextafter(last, np.inf)))
        return (low, True) if len(low) <= len(high) else (high, False)


@dataclass(frozen=True)
class Among:
    """One of the `values`."""

    feature: int
    values: tuple[float, ...]
    missing: bool = False

    @property
    def only_missing(self) -> bool:
        return not self.values

    def __and__(self, other: "Among") -> "Among":
        shared = tuple(sorted(set(self.values).intersection(other.values)))
        return Among(self.feature, shared, self.missing and other.missing)

    def admits(self, values: np.ndarray) -> np.ndarray:
        return np.isin(values, self.values) | (np.isnan(values) & self.missing)

    def in_words(self, schema: Schema, longest: float = np.inf, cut_to: int = 0) -> str:
        """If that is shorter, it names the values that are left out. A long list may be cut."""
        feature, values = schema.features[self.feature], self.values
        if not values:
            return f"{feature.name} is {'rare or missing' if feature.pooled else 'missing'}"
        if len(values) == 1:
            return f"{feature.name} = {feature.spell(values[0])}"
        shorter = feature.is_discrete and len(values) > max(3, len(feature.categories) / 2)
        others = sorted(set(range(len(feature.categories))).difference(values)) if shorter else []
        also_rare = bool(others) and feature.pooled and not self.missing
        if len(others) == 1 and not also_rare:
            return f"{feature.name} ≠ {feature.spell(others[0])}"
        listed = list(map(feature.spell, others or values))
        if len(listed) > longest:
            listed[cut_to:] = [f"{len(listed) - cut_to} more"]
        words = ", ".join(listed + ["rare values"] * also_rare)
        return f"{feature.name} {'not in' if others else 'in'} {{{words}}}"


Condition = Within | Among


def in_single_precision(values: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):
        return values.astype(np.float32).astype(float)
