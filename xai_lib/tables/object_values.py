"""Values that JSON cannot hold, such as intervals, are kept as text. This makes them again."""

from collections.abc import Callable, Sequence
from datetime import time
from decimal import Decimal
from typing import Any

import pandas as pd
from pandas.api.types import infer_dtype, pandas_dtype

READERS: dict[str, Callable[[Any], Any]] = {
    "date": lambda value: pd.Timestamp(value).date(),
    "decimal": lambda value: Decimal(str(value)),
    "integer": int,
    "time": time.fromisoformat,
}


def content_of(categories: Any) -> str:
    """What `from_text` must be told of them, or "" if JSON holds them as they are."""
    values = pd.Index(list(categories), tupleize_cols=False)
    if isinstance(values, pd.IntervalIndex | pd.PeriodIndex) or values.dtype.kind in "mM":
        return str(values.dtype)
    return content if (content := infer_dtype(values)) in ("date", "decimal", "time") else ""


def from_text(categories: Sequence[Any], content: str) -> list[Any]:
    if not content or content in READERS:
        return list(map(READERS[content], categories) if content else categories)
    if not isinstance(dtype := pandas_dtype(content), pd.IntervalDtype):
        return list(pd.Index(categories, dtype=object).astype(dtype))
    sides = zip(*(text[1:-1].split(", ") for text in categories), strict=True)
    left, right = (pd.Index(own, dtype=object).astype(dtype.subtype) for own in sides)
    return list(pd.IntervalIndex.from_arrays(left, right, dtype.closed))
