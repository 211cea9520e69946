"""From a grid of text to named columns, without the lines and columns that are no data."""

import warnings
from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from xai_lib.files.cell_types import decimal_marks
from xai_lib.files.grid import key

TOTALS = {"total", "totals", "grand total", "sum"}
Columns = list[tuple[str, pa.Array]]


def named(grid: Sequence[pa.Array], target: str | None, header: bool) -> Columns:
    cells = [pc.utf8_trim_whitespace(column) for column in grid]
    names = [own[0].as_py() if header else f"x{j}" for j, own in enumerate(cells)]
    filled, differs = np.zeros((2, len(cells[0])), bool)
    for name, column in zip(names, cells, strict=True):
        filled |= ~is_among(column, [""])
        differs |= ~is_among(column, [name])  # joined files repeat their header
    if not (kept := filled & differs).any():
        raise ValueError("it has a header and no rows.")
    columns = [(name, own.filter(pa.array(kept))) for name, own in zip(names, cells, strict=True)]
    columns = [(name, own) for name, own in columns if name or not is_among(own, [""]).all()]
    if header:
        _refuse_headless(columns, target)
    if not columns[0][0] and len(columns[0][1].unique()) == kept.sum():
        columns = columns[1:]  # row numbers
    if unnamed := [j + 1 for j, (name, _) in enumerate(columns) if not name]:
        raise ValueError(f"column {unnamed[0]} has values and no name.")
    last = [own[-1].as_py() for _, own in columns[:2]]
    if TOTALS & set(map(key, last)) and is_among(columns[0][1], last[:1]).sum() == 1:
        raise ValueError("its last line looks like a total. Delete that line.")
    return columns


def told_apart(columns: Columns, target: str | None, drop: Sequence[str]) -> dict[str, pa.Array]:
    """A second "age" is "age.1", as in pandas. To drop "age" is to drop both."""
    table: dict[str, pa.Array] = {}
    seen, names = Counter[str](), {name for name, _ in columns}
    for name, column in columns:
        own = f"{name}.{seen[name]}" if seen[name] else name
        seen[name] += 1
        if own != name and key(name) in map(key, drop):
            continue
        if own != name and key(own) not in map(key, drop):
            if own in names or key(name) == key(target) or column != table[name]:
                raise ValueError(
                    f"more than one column is called {name!r}. Rename one, or leave out the later "
                    f"with --drop {own!r}, or all with --drop {name!r}."
                )
            warnings.warn(
                f"Column {name!r} comes twice. Its copy is read as {own!r}.", stacklevel=3
            )
        table[own] = column
    return table


def is_among(column: pa.Array, texts: Sequence[str]) -> np.ndarray:
    return pc.is_in(column, pa.array(texts, pa.string())).to_numpy(zero_copy_only=False)


def _refuse_headless(columns: Columns, target: str | None) -> None:
    names = [name for name, _ in columns]
    numbered = list(filter(None, names))[:-1]
    if numbered == list(map(str, range(len(numbered)))) and (numbered[1:] or names == ["0", "1"]):
        return  # pandas numbers the columns that have no names
    recur = [name for name, own in columns if name and is_among(own, [name]).any()]
    of_numbers = (name for name, own in columns if decimal_marks(own[:20].to_pylist()))
    over_numbers = list(islice(of_numbers, 50))
    # Years or wavelengths may head columns, but then the target's name is a word of its own.
    vouched = any(
        key(n) == key(target) and n not in recur and not decimal_marks([n]) for n in names
    )
    if len(recur) > len(names) / 2:
        cause = f"cells of its first line, such as {recur[0]!r}, recur in their columns"
    elif any(over_numbers) and decimal_marks(over_numbers) and not vouched:
        cause = "its first line holds numbers"
    else:
        return
    raise ValueError(f"{cause}. It should name the columns. If no line does, add --no-header.")
