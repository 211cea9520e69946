"""From the names that a user gives to a table's own columns."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.tables.schema import suggestion

Names = Iterable[Any] | str | int | None


def columns_named(wanted: Names, columns: Iterable[Any], argument: str) -> list[Any]:
    """An array's columns go by their positions, or by x0, x1 and so on."""
    known = {str(column): column for column in columns}
    known = {f"x{name}": column for name, column in known.items() if name.isdecimal()} | known
    known = {name[1:]: c for name, c in known.items() if name[1:].isdecimal()} | known
    is_one = isinstance(wanted, str | int | np.integer) or (
        isinstance(wanted, tuple) and str(wanted) in known
    )
    names = [wanted] if is_one else [] if wanted is None else list(wanted)  # type: ignore[arg-type]
    for name in map(str, names):
        if name not in known:
            raise ValueError(
                f"{argument} names the unknown column {name!r}.{suggestion(name, known)}"
            )
    return [known[str(name)] for name in names]


def for_each_row(given: Any, usual: str | None, table: pd.DataFrame, argument: str) -> Any:
    """The values that were given, or the column that is named, or else the usual one if any."""
    if isinstance(given, str):
        return table[columns_named(given, table, argument)[0]]
    return table.get(usual) if given is None and usual is not None else given
