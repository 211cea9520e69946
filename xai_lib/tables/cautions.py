"""What a user should be told about a table before anything is learnt from it."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from xai_lib.phrases import some_of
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


def features_and_labels(
    table: pd.DataFrame, target: str, keep: Sequence[str] = ()
) -> tuple[pd.DataFrame, pd.Series]:
    """What a tree can be grown on: the rows that have a label, and no column that names them."""
    X, y = table.drop(columns=target), table[target]
    notes = cautions(X)
    tags = [n for n in X if n not in keep and (is_identifier(X[n]) or _is_nearly_unique(X[n]))]
    if tags:
        notes.append(
            f"The tree leaves out {some_of([repr(name) for name in tags])}: few rows share a "
            "value, so it would learn them by heart, like an identifier. --keep puts a column back."
        )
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


def refuse_categories(name: str, n: int) -> None:
    if n > MAX_CATEGORIES:
        raise ValueError(f"Column {name!r} has {n:,} categories; the limit is {MAX_CATEGORIES:,}.")


def is_identifier(column: pd.Series) -> bool:
    return is_text_identifier(column) or _is_row_number(str(column.name), column)


def is_text_identifier(column: pd.Series) -> bool:
    """Text that differs in nearly every row: it tells rows apart, and says nothing of new ones."""
    return is_text(column) and column.count() >= 20 and column.nunique() > 0.9 * column.count()


def _is_nearly_unique(column: pd.Series) -> bool:
    """Text with fewer than two rows to a value, such as a family's ticket."""
    return is_text(column) and column.nunique() > max(20, column.count() / 2)


def is_text(column: pd.Series) -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return infer_dtype(values, skipna=True) in ("string", "mixed", "mixed-integer")


def _is_row_number(name: str, column: pd.Series) -> bool:
    if column.dtype.kind not in "iu" or len(column) < 20 or not column.is_unique:
        return False
    return bool(_ID.fullmatch(name) or np.ptp(column.dropna().to_numpy()) == len(column) - 1)


def _remark(name: str, column: pd.Series) -> str:
    if not column.count():
        return "Every value is missing in"
    if is_identifier(column):
        return "This looks like an identifier"
    if is_text(column):
        refuse_categories(name, column.nunique())
    constant = not column.hasnans and (column == column.iloc[0]).all()
    return "Every row has the same value in" if constant else ""
