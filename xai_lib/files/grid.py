"""A file's cells as text, under their header. What the text means is for `cell_types`."""

import csv
import gzip
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from datetime import timedelta
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
from charset_normalizer import from_bytes
from pyarrow import csv as arrow_csv

from xai_lib.files.doubts import doubt
from xai_lib.tables.cautions import refuse_width

SEPARATORS = "\t;|,"
HEADER_WITHIN = 100  # lines
MAX_BYTES = 2_000_000_000  # once unpacked


class Grid(NamedTuple):
    """The columns begin with the line that should name them."""

    columns: list[pa.Array]
    separator: str = ","
    nominal: Sequence[str] = ()  # the columns that the file itself declares to be categories


def key(name: object) -> str:
    """A name without what people and programs vary. OpenML ends some with a colon."""
    return " ".join(str(name).replace("_", " ").split()).rstrip(":").casefold()


def text_of(path: Path, encoding: str | None) -> str:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with opener(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    _refuse_size(len(data))
    decoded = from_bytes(data, cp_isolation=[encoding or "utf_8", "utf_16"], threshold=1).best()
    if decoded is None:
        raise doubt("unknown encoding", encoding=encoding or "UTF-8")
    return str(decoded).lstrip("\ufeff").rstrip("\x1a")


def from_csv(text: str, target: str | None) -> Grid:
    lines = io.StringIO(text, newline=None)
    head = list(islice(lines, HEADER_WITHIN))
    csv.field_size_limit(MAX_BYTES)
    separator = max(SEPARATORS, key=lambda mark: _regularity(head, mark))
    reader = csv.reader(head, delimiter=separator, skipinitialspace=True)
    rows = [([cell.strip() for cell in row], reader.line_num) for row in reader]
    header, line = rows[_find_header([row for row, _ in rows], target)]
    body = _split("".join(head[line:]) + lines.read(), separator, len(header), line)
    columns = [
        pa.concat_arrays([pa.array([name]), *column.chunks])
        for name, column in zip(header, body.columns, strict=True)
    ]
    return Grid(columns, separator)


def from_arff(text: str) -> Grid:
    import arff

    try:  # the library knows no dates, which `cell_types` finds in text
        document = arff.loads(re.sub(r"(?im)^(@attribute\s.+?\s)date\b.*", r"\1string", text))
    except arff.ArffException as error:
        raise ValueError(str(error)) from None
    nominal = [name for name, kind in document["attributes"] if isinstance(kind, list)]
    header = [name for name, _ in document["attributes"]]
    return Grid(_as_text([header, *document["data"]]), nominal=nominal)


def from_workbook(path: Path, sheet: str | None, target: str | None) -> Grid:
    from openpyxl import load_workbook  # pandas would turn #DIV/0! into a gap

    with zipfile.ZipFile(path) as archive:
        _refuse_size(sum(part.file_size for part in archive.infolist()))
    with closing(load_workbook(path, read_only=True, data_only=True)) as workbook:
        filled = {page.title: page for page in workbook if any(_filled_rows(page))}
        if not filled:
            raise ValueError("it is empty.")
        if sheet not in filled and (sheet or len(filled) > 1):
            raise doubt("unclear sheet", sheets=", ".join(filled))
        chosen = filled[sheet or next(iter(filled))]
        columns = _as_text(list(_filled_rows(chosen)))
    head = zip(*(column[:HEADER_WITHIN].to_pylist() for column in columns), strict=True)
    header = _find_header([[cell.strip() for cell in row] for row in head], target)
    return Grid([column[header:] for column in columns])


def _filled_rows(sheet: Any) -> Iterable[Sequence[Any]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    for row in sheet.values:
        if used := [j for j, cell in enumerate(row) if cell is not None]:
            yield row[: used[-1] + 1]


def _as_text(rows: list[Sequence[Any]]) -> list[pa.Array]:
    def text(cell: Any) -> str:
        if isinstance(cell, timedelta):
            return str(pd.Timedelta(cell))
        if isinstance(cell, float):
            return str(cell).removesuffix(".0")
        return "" if cell is None else str(cell)

    refuse_width(max(map(len, rows)))
    return [pa.array(map(text, column), pa.string()) for column in zip_longest(*rows)]


def _refuse_size(n_bytes: int) -> None:
    if n_bytes > MAX_BYTES:
        raise ValueError(f"it unpacks to over {MAX_BYTES / 1e9:g} GB. A sample of it will do.")


def _regularity(lines: list[str], separator: str) -> int:
    """How many lines this separator cuts into the same number of cells."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _find_header(rows: list[list[str]], target: str | None) -> int:
    """The first line that is as long as the table's and mostly filled. Above it is a title."""
    lengths = Counter(len(row) for row in rows if any(row))
    if not lengths:
        raise ValueError("it is empty.")
    usual_length = max(lengths, key=lambda length: (lengths[length], length))
    n_filled = [sum(map(bool, row)) for row in rows]
    well_filled = [i for i, n in enumerate(n_filled) if n > max(n_filled) / 2]
    for i in well_filled:
        if target and key(target) in map(key, rows[i]):
            return i
    for i in well_filled:
        is_comment = rows[i][0].startswith("# ")
        if abs(len(rows[i]) - usual_length) <= 1 and not is_comment:
            return i
    return well_filled[0]


def _split(body: str, separator: str, width: int, lines_before: int) -> pa.Table:
    """pandas would pad a short line in silence, and a file that was cut off would pass."""
    refuse_width(width)
    odd: list[str] = []

    def judge(line: arrow_csv.InvalidRow) -> str:
        if line.text.strip(f" {SEPARATORS}") and not line.text.startswith("#"):
            odd.append(f"the line {line.text[:60]!r} has {line.actual_columns} cells")
        return "error" if odd else "skip"

    names = [str(j) for j in range(width)]
    data = f"{body}\n".encode()
    try:
        return arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=len(data)),
            arrow_csv.ParseOptions(
                delimiter=separator, newlines_in_values=True, invalid_row_handler=judge
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        where = f"but line {lines_before} has {width}."
        raise ValueError(f"{odd[0]}, {where}" if odd else str(error)) from None
