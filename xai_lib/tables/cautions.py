"""What a user should be told about a table before anything is learnt from it."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from xai_lib.tables.schema import refuse_repeats

MAX_COLUMNS = 2_000
MAX_CATEGORIES = 10_000
FEW_ROWS = 100
_ID = re.compile(r"(.*[\W_])?(?i:id|index|key)|.*[a-z](Id|ID)|Unnamed: \d+")


def cautions(table: pd.DataFrame) -> list[str]:
    """Plain warnings about the table. One that is past a limit is refused."""
    refuse_width(table.shape[1])
    refuse_repeats(map(str, table.columns))
    found: dict[str, list[str]] = {}
    for name, column in table.items():
        if remark := _remark(str(name), column):
            found.setdefault(remark, []).append(repr(name))
    few = [f"There are only {len(table)} rows, so expect little to be certain."]
    listed = [f"{remark}: {some_of(names)}." for remark, names in found.items()]
    return few + listed if len(table) < FEW_ROWS else listed


def features_and_labels(table: pd.DataFrame, target: str) -> tuple[pd.DataFrame, pd.Series]:
    """What a tree can be grown on: the rows that have a label, and no identifier."""
    X, y = table.drop(columns=target), table[target]
    notes = cautions(X)
    if tags := [
        name for name in X if is_text_identifier(X[name]) or _is_row_number(str(name), X[name])
    ]:
        notes.append(f"The tree leaves out {some_of([repr(name) for name in tags])}.")
    if y.hasnans:
        notes.append(f"Rows with no {target!r} are left out: {y.isna().sum():,} of {len(y):,}.")
    if y.nunique() == 1:
        notes.append(f"Every row has the class {y.dropna().iloc[0]}, so the tree is one leaf.")
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return X.drop(columns=tags)[y.notna()], y.dropna().convert_dtypes()


def refuse_width(n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise ValueError(f"The table has {n_columns:,} columns; the limit is {MAX_COLUMNS:,}.")


def is_text_identifier(column: pd.Series) -> bool:
    """Text that differs in nearly every row: it tells rows apart, and says nothing of new ones."""
    return _is_text(column) and column.count() >= 20 and column.nunique() > 0.9 * column.count()


def _is_text(column: pd.Series) -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return infer_dtype(values, skipna=True) in ("string", "mixed", "mixed-integer")


def _is_row_number(name: str, column: pd.Series) -> bool:
    if column.dtype.kind not in "iu" or len(column) < 20 or not column.is_unique:
        return False
    return bool(_ID.fullmatch(name) or np.ptp(column.dropna().to_numpy()) == len(column) - 1)


def _remark(name: str, column: pd.Series) -> str:
    if not column.count():
        return "Every value is missing in"
    if is_text_identifier(column) or _is_row_number(name, column):
        return "This looks like an identifier"
    if _is_text(column) and (n := column.nunique()) > MAX_CATEGORIES:
        raise ValueError(f"Column {name!r} has {n:,} categories; the limit is {MAX_CATEGORIES:,}.")
    constant = not column.hasnans and (column == column.iloc[0]).all()
    return "Every row has the same value in" if constant else ""


def some_of(names: list[str]) -> str:
    listed = ", ".join(names[:8])
    return f"{listed} and {len(names) - 8} more" if len(names) > 8 else listed
