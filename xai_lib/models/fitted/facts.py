"""What a model records of one column, and a spread of values that agrees with it."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import ndtri
from scipy.stats import beta

from xai_lib.cards.summary import LEVELS, Spread
from xai_lib.tables.feature import Feature, Value

REACH = 4  # standard deviations from the mean to a bound that nobody gave
EXTREME = 0.0005  # the least and the greatest value are taken to be this far into the tails


@dataclass
class Facts:
    """`quantiles` maps a share of the rows to the value that they stay below: 0 gives the least."""

    mean: float | None = None
    deviation: float | None = None
    quantiles: dict[float, float] = field(default_factory=dict)
    categories: list[Value] = field(default_factory=list)
    shares: dict[Value | None, float] = field(default_factory=dict)  # None is a missing value

    @property
    def says_where(self) -> bool:
        """Whether it tells more than bounds would."""
        return bool(self.mean is not None or self.shares or set(self.quantiles) - {0, 1})

    def likely_range(self) -> tuple[float, float] | None:
        low, high = self.quantiles.get(0), self.quantiles.get(1)
        if self.mean is not None and self.deviation is not None:
            low = self.mean - REACH * self.deviation if low is None else low
            high = self.mean + REACH * self.deviation if high is None else high
        return None if low is None or high is None else (low, high)

    def spread(self, feature: Feature, low: float, high: float) -> Spread:
        if feature.is_discrete:
            return self._of_categories(feature)
        inner = {level: value for level, value in self.quantiles.items() if 0 < level < 1}
        if self.mean is not None and self.deviation is not None and len(inner) < 3:
            return Spread(0.0, beta_quantiles(low, high, self.mean, self.deviation, LEVELS))
        if not (inner := inner or ({} if self.mean is None else {0.5: self.mean})):
            return Spread(0.0, low + (high - low) * LEVELS)
        levels, values = np.array(sorted((inner | {0: low, 1: high}).items())).T
        scores, known = (ndtri(own.clip(EXTREME, 1 - EXTREME)) for own in (LEVELS, levels))
        return Spread(0.0, np.interp(scores, known, values.clip(low, high)))

    def _of_categories(self, feature: Feature) -> Spread:
        """Those with no recorded share, such as one that the encoder dropped, divide the rest."""
        shares = np.array([self.shares.get(value, np.nan) for value in feature.categories])
        missing, unknown = self.shares.get(None, 0.0), np.isnan(shares)
        shares[unknown] = (1 - missing - np.nansum(shares)) / max(unknown.sum(), 1)
        shares = shares.clip(1e-9)
        return Spread(missing, np.arange(float(len(shares))), shares / shares.sum())


def beta_quantiles(
    low: float, high: float, mean: float, deviation: float, levels: np.ndarray
) -> np.ndarray:
    """Of the Beta distribution between these bounds, with the nearest moments that they allow."""
    if low == high or not deviation:
        return np.full(len(levels), np.clip(mean, low, high))
    share = np.clip((mean - low) / (high - low), 1e-6, 1 - 1e-6)
    size = max(share * (1 - share) * ((high - low) / deviation) ** 2 - 1, 0.02)
    inside = beta.ppf(levels.clip(EXTREME, 1 - EXTREME), share * size, (1 - share) * size)
    return low + (high - low) * inside
