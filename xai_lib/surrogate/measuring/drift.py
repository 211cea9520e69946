"""Whether new rows lie elsewhere than those that a tree was fitted to."""

from dataclasses import dataclass

import numpy as np

from xai_lib.tables.feature import Feature
from xai_lib.tables.gate import Gate
from xai_lib.tables.rounding import Rounding
from xai_lib.tables.schema import Schema

LEAST_SHIFT = 0.1  # the share of rows that must have moved, beyond what chance would move


@dataclass(frozen=True)
class Histogram:
    """A column's counts in bins that end at the `edges`, then above them, then of the missing."""

    edges: list[float]
    counts: list[int]

    @classmethod
    def of(cls, codes: np.ndarray, feature: Feature, rounding: Rounding) -> "Histogram":
        values = codes[~np.isnan(codes)]
        edges = rounding.public
        if len(values) and len(edges) and not feature.is_discrete:
            edges = np.unique(rounding.nearest(np.quantile(values, np.linspace(0.05, 0.95, 10))))
        return cls(edges.tolist(), _counts(codes, edges.tolist()).tolist())

    def has_shifted(self, codes: np.ndarray) -> bool:
        """By the total variation distance. Chance alone gives less than `noise` nearly always."""
        before = np.array(self.counts)
        now = _counts(codes, self.edges)
        shares = before / before.sum()
        scale = np.sqrt(1 / before.sum() + 1 / now.sum())
        noise = scale * (np.sqrt(shares).sum() / 2 + 1)
        return bool(np.abs(now / now.sum() - shares).sum() / 2 > LEAST_SHIFT + noise)


def histograms(codes: np.ndarray, gate: Gate, shown: list[str]) -> list[Histogram | None]:
    return [
        Histogram.of(codes[:, j], feature, gate.roundings[j])
        if feature.name in shown and gate.can_tell(j)
        else None
        for j, feature in enumerate(gate.schema.features)
    ]


def drifted(before: list[Histogram | None], codes: np.ndarray, schema: Schema) -> tuple[str, ...]:
    each = zip(before, codes.T, schema.names, strict=False)
    return tuple(name for bins, column, name in each if bins and bins.has_shifted(column))


def _counts(codes: np.ndarray, edges: list[float]) -> np.ndarray:
    bins = np.where(np.isnan(codes), len(edges) + 1, np.searchsorted(edges, codes))
    return np.bincount(bins, minlength=len(edges) + 2)
