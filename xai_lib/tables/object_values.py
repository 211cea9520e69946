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
    content = infer_dtype(values)
    return content if content in ("date", "decimal", "time") else ""


def from_text(categories: Sequence[Any], content: str) -> list[Any]:
    if not content:
        return list(categories)
    if content in READERS:
        return list(map(READERS[content], categories))
    dtype = pandas_dtype(content)
    if not isinstance(dtype, pd.IntervalDtype):
        return list(pd.Index(categories, dtype=object).astype(dtype))
    ends = [text[1:-1].split(", ") for text in categories]
    left, right = (
        pd.Index(side, dtype=object).astype(dtype.subtype) for side in zip(*ends, strict=True)
    )
    return list(pd.IntervalIndex.from_arrays(left, right, dtype.closed))
