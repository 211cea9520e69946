"""A table from a file as people save it: CSV, TSV or ARFF, perhaps gzipped; Excel; or Parquet."""

import csv
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
import pyarrow as pa

from xai_lib.files import cell_types as spelling
from xai_lib.files import grid, headers
from xai_lib.tables.cautions import refuse_width
from xai_lib.tables.schema import suggestion

_FILE_ERRORS = (ValueError, OSError, EOFError, LookupError, csv.Error, BadZipFile, zlib.error)


def read_table(
    path: str | Path,
    target: str | None = None,
    *,
    text: Sequence[str] = (),
    drop: Sequence[str] = (),
    categories: Mapping[str, Sequence[Any]] | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool = True,
) -> pd.DataFrame:
    """A title, empty rows and local ways to write numbers and dates do not change the result.

    Where a file could mean two things, the error names the option that decides. `target` helps to
    find the header. Columns in `text` stay as typed, and those in `drop` are left out. `categories`
    has the values that a model knows in some columns.

    :param path: A CSV, TSV, ARFF, Excel or Parquet file.
    :param decimal: "." or ",", if the numbers could be read either way.
    :param day_first: Whether 01/02/2025 is in February, if the dates do not show it.
    :param encoding: That of a text file that is not in UTF-8.
    :param sheet: Which sheet of a workbook to read.
    :param header: False if no line names the columns. They are then called x0, x1 and so on.
    :returns: A pandas table.
    """
    path, naming = Path(path).expanduser(), target if header else None
    try:
        match Path(path.name.lower().removesuffix(".gz")).suffix:
            case ".parquet" | ".pq":
                return _from_parquet(path, text, drop)
            case ".xlsx" | ".xlsm":
                found = grid.from_workbook(path, sheet, naming)
            case ".xls" | ".ods" | ".numbers":
                raise ValueError("save it as .xlsx or as CSV.")
            case ".arff":
                found, header = grid.from_arff(grid.text_of(path, encoding)), True
            case _:
                found = grid.from_csv(grid.text_of(path, encoding), naming)
        cells = headers.told_apart(headers.named(found.columns, target, header), target, drop)
        for name in {column_named(name, cells) for name in drop}:
            del cells[name]
        known = {grid.key(name): values for name, values in (categories or {}).items()}
        kept = {column_named(name, cells) for name in text}
        kept |= {name for name in found.nominal if grid.key(name) not in known}
        return _interpret(cells, kept, known, decimal, found.separator, day_first)
    except _FILE_ERRORS as error:
        cause = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise ValueError(f"{path} cannot be read: {cause}") from None


def column_named(name: str, columns: Iterable[Any]) -> Any:
    """The column of this name, or else the only one that differs from it in case or spacing."""
    columns = list(columns)
    alike = [name] if name in columns else [c for c in columns if grid.key(c) == grid.key(name)]
    if len(alike) != 1:
        hint = (
            suggestion(name, map(str, columns)) or f" It has {', '.join(map(str, columns[:12]))}."
        )
        raise ValueError(f"The table has no column {name!r}.{hint}")
    return alike[0]


def read_numeric_table(path: Path, target: str) -> tuple[pd.DataFrame, pd.Series]:
    """The features as floats, without any column called ID, and the labels as lower-case text."""
    table = read_table(path, target)
    labels = table.pop(column_named(target, table)).astype("str")
    table = table[[name for name in table if grid.key(name) not in ("id", "unnamed: 0")]]
    if others := table.select_dtypes(exclude="number").columns.tolist():
        raise ValueError(f"{path} cannot be read: column {others[0]!r} should hold numbers.")
    features = table.astype(float).rename(columns=lambda name: name.rstrip(":"))
    return features, labels.str.casefold().str.removesuffix(".0")


def _from_parquet(path: Path, text: Sequence[str], drop: Sequence[str]) -> pd.DataFrame:
    table = pd.read_parquet(path)
    refuse_width(table.shape[1])
    table = table.reset_index(drop=not all(table.index.names))
    for name in (column_named(name, table) for name in text):
        table[name] = table[name].convert_dtypes().astype("str").where(table[name].notna())
    return table.drop(columns=[column_named(name, table) for name in drop])


def _interpret(
    cells: Mapping[str, pa.Array],
    text: set[str],
    known: Mapping[str, Sequence[Any]],
    decimal: str | None,
    separator: str,
    day_first: bool | None,
) -> pd.DataFrame:
    marks = {
        name: [] if name in text else spelling.decimal_marks(own.unique().to_pylist())
        for name, own in cells.items()
    }
    filled: Any = False  # a line of units may have "-" for none
    for name, own in cells.items():
        filled = filled | ~headers.is_among(own, ["", "-"] if marks[name] else [""])
    # 1,234 alone could be either of two numbers, but another column may show the file's habit.
    habit = {decimal} if decimal else {own[0] for own in marks.values() if len(own) == 1}
    columns = {}
    for name, column in cells.items():
        column = column.filter(pa.array(filled)).dictionary_encode()
        distinct, positions = column.dictionary.to_pylist(), column.indices.to_numpy()
        if name in text:
            values: Any = spelling.as_typed(distinct)
        elif grid.key(name) in known:
            values = spelling.as_known_categories(distinct, known[grid.key(name)])
        elif own := marks[name]:
            usual = habit or ({"."} if separator != ";" and "," not in "".join(distinct) else set())
            values = spelling.as_numbers(name, distinct, [m for m in own if m in usual] or own)
        else:
            values = spelling.as_anything_else(name, distinct, np.bincount(positions), day_first)
        columns[name] = getattr(values, "array", values)[positions]
    return pd.DataFrame(columns)
