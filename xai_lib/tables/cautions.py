"""What a user should be told about a table before anything is learnt from it."""

import re
import warnings
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from xai_lib.notices.notice import Caution, Notice
from xai_lib.tables.schema import refuse_repeats

MAX_COLUMNS = 2_000
MAX_CATEGORIES = 10_000
FEW_ROWS = 100
_ID = re.compile(r"(.*[\W_])?(?i:id|index|key)|.*[a-z](Id|ID)|Unnamed: \d+")


def cautions(table: pd.DataFrame) -> list[Notice]:
    """What is odd about the table. One that is past a limit is refused."""
    refuse_width(table.shape[1])
    refuse_repeats(map(str, table.columns))
    odd_columns: dict[str, list[str]] = defaultdict(list)
    for label, column in table.items():
        if kind := _oddity(str(label), column):
            odd_columns[kind].append(str(label))
    notices = [Notice(kind, tuple(names)) for kind, names in odd_columns.items()]
    if len(table) < FEW_ROWS:
        notices.insert(0, Notice("few rows", figures={"n_rows": len(table)}))
    return notices


def features_and_labels(
    table: pd.DataFrame, target: str, keep: Sequence[str] = ()
) -> tuple[pd.DataFrame, pd.Series]:
    """What a tree can be grown on: the rows that have a label, and no column that names them."""
    X = table.drop(columns=target)
    y = table[target]
    notices = cautions(X)
    left_out = [name for name in X if name not in keep and _names_its_rows(X[name])]
    if left_out:
        notices.append(Notice("columns learnt by heart", tuple(map(str, left_out))))
    if y.hasnans:
        figures = {"n_left_out": int(y.isna().sum()), "n_rows": len(y)}
        notices.append(Notice("unlabelled rows", (target,), figures))
    if y.nunique() == 1:
        notices.append(Notice("one label", figures={"label": str(y.dropna().iloc[0])}))
    for notice in notices:
        warnings.warn(Caution(notice), stacklevel=2)
    return X.drop(columns=left_out)[y.notna()], y.dropna().convert_dtypes()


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


def _names_its_rows(column: pd.Series) -> bool:
    """An identifier, or text with fewer than two rows to a value, such as a family's ticket."""
    if is_identifier(column):
        return True
    return is_text(column) and column.nunique() > max(20, column.count() / 2)


def is_text(column: pd.Series) -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return infer_dtype(values, skipna=True) in ("string", "mixed", "mixed-integer")


def _is_row_number(name: str, column: pd.Series) -> bool:
    if column.dtype.kind not in "iu" or len(column) < 20 or not column.is_unique:
        return False
    return bool(_ID.fullmatch(name) or np.ptp(column.dropna().to_numpy()) == len(column) - 1)


def _oddity(name: str, column: pd.Series) -> str | None:
    """The kind of notice that this column calls for."""
    if not column.count():
        return "empty columns"
    if is_identifier(column):
        return "identifier columns"
    if is_text(column):
        refuse_categories(name, column.nunique())
    is_constant = not column.hasnans and (column == column.iloc[0]).all()
    return "constant columns" if is_constant else None
