"""What a data card says about one cluster of rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.tables.feature import Feature
from xai_lib.tables.rounding import DAY
from xai_lib.tables.schema import Schema

LEVELS = np.array([0, 1, 2.5, *range(5, 100, 5), 97.5, 99, 100]) / 100

Shares = dict[float, float]  # of encoded values


@dataclass(frozen=True, eq=False)
class Spread:
    """One column's `values`: each with its share, or without `shares`, the quantiles.

    The values between quantiles are multiples of `step`. If that is None, the quantiles show it.
    """

    missing: float
    values: np.ndarray
    shares: np.ndarray | None = None
    step: float | None = None

    @classmethod
    def by_shares(cls, missing: float, values: np.ndarray, keys: np.ndarray) -> "Spread":
        """The shares of these `values`, in the order of their `keys`."""
        _, first, counts = np.unique(keys, return_index=True, return_counts=True)
        shares = [short(count / len(values)) for count in counts]
        return cls(short(missing), values[first], np.array(shares))

    def with_scattered(self, scattered: Mapping[float, float], has_order: bool) -> "Spread":
        """Add those of the `scattered` values, each with its share, that are not listed here."""
        added = [value for value in scattered if value not in self.values]
        if self.shares is None or not added:
            return self
        added_shares = np.array([scattered[value] for value in added])
        shares = self.shares * max(1 - added_shares.sum(), 1e-9)
        # In the middle of the ranks, a category goes with nothing in the other columns.
        middle = int(self.shares.cumsum().searchsorted(0.5))
        values = np.insert(self.values, middle, added)
        shares = np.insert(shares, middle, added_shares)
        order = np.argsort(values) if has_order else np.arange(len(values))
        return replace(self, values=values[order], shares=shares[order])

    def values_at(self, ranks: np.ndarray) -> np.ndarray:
        """Ranks run from 0 to 1, and missing values take the lowest."""
        if self.missing == 1 or not len(self.values):
            return np.full(len(ranks), np.nan)
        among_present = (ranks - self.missing) / (1 - self.missing)
        if self.shares is None:
            step = step_of(self.values) if self.step is None else self.step
            values = _in_steps(np.interp(among_present, LEVELS, self.values), step)
        else:
            ends = self.shares.cumsum()
            values = self.values[
                ends.searchsorted(among_present * ends[-1]).clip(max=len(ends) - 1)
            ]
        return np.where(among_present < 0, np.nan, values)

    def to_dict(self, feature: Feature) -> dict[str, Any]:
        values = feature.save_values(self.values)
        if self.shares is None:
            step = {} if self.step is None else {"step": self.step}
            return {"missing": self.missing, "quantiles": values} | step
        return {"missing": self.missing, "values": values, "shares": self.shares.tolist()}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], feature: Feature) -> "Spread":
        shares = np.array(saved["shares"], dtype=float) if "shares" in saved else None
        listed = saved["quantiles" if shares is None else "values"]
        values = feature.encode(pd.Series(listed, dtype=object))
        fits = len(values) == len(LEVELS if shares is None else shares)
        if not (fits and np.isfinite(values).all() and 0 <= saved["missing"] <= 1):
            raise ValueError(f"what it says of {feature.name!r} does not fit that column.")
        step = float(saved["step"]) if "step" in saved else None
        return cls(saved["missing"], values, shares, step)


@dataclass(frozen=True, eq=False)
class Summary:
    """`correlations` are between ranks, with missing first and categories in the listed order.

    A wide table has `factors` in their place: two columns' correlation is their rows' product.
    """

    n_rows: int
    spreads: tuple[Spread, ...]
    correlations: np.ndarray | None = None
    factors: np.ndarray | None = None

    def to_dict(self, schema: Schema) -> dict[str, Any]:
        pairs = zip(schema.features, self.spreads, strict=True)
        columns = {feature.name: spread.to_dict(feature) for feature, spread in pairs}
        saved: dict[str, Any] = {"rows": self.n_rows, "columns": columns}
        if self.correlations is not None:
            lower = [row[:j].tolist() for j, row in enumerate(self.correlations)]
            saved["rank_correlations"] = lower
        if self.factors is not None:
            saved["factors"] = self.factors.T.tolist()
        return saved

    @classmethod
    def from_dict(cls, saved: dict[str, Any], schema: Schema) -> "Summary":
        spreads = tuple(Spread.from_dict(saved["columns"][f.name], f) for f in schema.features)
        links = np.concatenate([[], *saved.get("rank_correlations", saved.get("factors", []))])
        if not (np.abs(links) <= 1).all() or saved["rows"] < 1:
            raise ValueError("a cluster has no rows, or a correlation beyond 1.")
        if "rank_correlations" not in saved:
            factors = links.reshape(-1, len(schema)).T if "factors" in saved else None
            return cls(saved["rows"], spreads, factors=factors)
        lower = np.zeros((len(schema), len(schema)))
        lower[np.tril_indices(len(schema), -1)] = links
        return cls(saved["rows"], spreads, lower + lower.T + np.eye(len(schema)))


def step_of(values: np.ndarray) -> float:
    """Whole numbers stay whole, cents stay cents, and dates get no time of day. 0 is no step."""
    if not (values % DAY).any():
        return DAY
    return next((10.0**-n for n in range(10) if (values.round(n) == values).all()), 0.0)


def short(share: float) -> float:
    return float(f"{share:.3g}")


def _in_steps(values: np.ndarray, step: float) -> np.ndarray:
    if step > 1:
        return (values / step).round() * step
    return values.round(round(-np.log10(step))) if step > 0 else values
