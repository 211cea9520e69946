"""Tables as users hold them: pandas, polars or Arrow frames, arrays, and lists of rows."""

from inspect import signature
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from sklearn.utils import check_array

# scikit-learn renamed this argument in 1.6.
_FINITE = min(name for name in signature(check_array).parameters if name.endswith("_all_finite"))


def has_names(X: Any) -> bool:
    return isinstance(X, pd.DataFrame) or _other_frame(X) is not None


def as_table(X: Any) -> pd.DataFrame:
    """Any table, as a pandas DataFrame that is not empty."""
    frame = _other_frame(X)
    if frame is not None:
        X = frame.to_pandas()
    if isinstance(X, pd.DataFrame):
        if X.empty:
            raise ValueError(f"The table is empty: {X.shape[0]} rows, {X.shape[1]} columns.")
        return X
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)  # or NumPy would turn numbers beside text into text
    return pd.DataFrame(check_array(X, dtype=None, **{_FINITE: False}), copy=False)


def without_rows(X: Any) -> Any:
    """A table of the same library and column types as X, or an array, for `in_form_of`."""
    frame = _other_frame(X)
    if frame is not None:
        return frame.head(0).to_native()
    return pd.DataFrame() if has_names(X) else np.empty(0)


def in_form_of(example: Any, table: pd.DataFrame) -> Any:
    """A pandas table as a frame of the example's library, or as an array."""
    frame = _other_frame(example)
    if frame is None:
        return table if has_names(example) else table.to_numpy()
    import pyarrow

    arrow = pyarrow.Table.from_pandas(table, preserve_index=False)
    converted = nw.from_arrow(arrow, backend=frame.implementation)
    # pandas holds whole numbers with gaps as floats, and dates as moments.
    casts = [
        nw.col(name).cast(dtype)
        for name, dtype in frame.schema.items()
        if converted.schema.get(name, dtype) != dtype
    ]
    return converted.with_columns(casts).to_native()


def _other_frame(X: Any) -> Any:
    if isinstance(X, pd.DataFrame | np.ndarray):
        return None
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("This table is lazy. Collect its rows first.")
    return frame if isinstance(frame, nw.DataFrame) else None
