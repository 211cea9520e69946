"""Where to cut a number, so that the cut is easy to read."""

from xai_lib.tables.feature import Feature

_DAY = 86_400
_HOUR = 3_600
_MINUTE = 60


def shortest_within(low: float, high: float, feature: Feature | None = None) -> float:
    """The roundest threshold t with low <= t < high, and of those the nearest to the middle."""
    low = float(low)
    high = float(high)
    middle = 0.5001 * low + 0.4999 * high  # between 3 and 4 it must round to 3, since 4 is out
    if feature and feature.kind in ("date", "duration"):
        candidates = (round(middle / unit) * float(unit) for unit in (_DAY, _HOUR, _MINUTE, 1))
    else:
        candidates = (float(f"{middle:.{digits}e}") for digits in range(17))
    return next((t for t in (0.0, *candidates) if low <= t < high), low)


def between(low: float, high: float, feature: Feature) -> float:
    """A round threshold near the middle of the gap between two neighbouring values."""
    margin = 0.4 * high - 0.4 * low
    threshold = shortest_within(low + margin, high - margin, feature)
    return threshold if low <= threshold < high else float(low)
