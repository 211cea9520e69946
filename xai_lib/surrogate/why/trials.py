"""Changes that are to be tried on rows."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

KEEP = -1


class Trials(NamedTuple):
    """Each belongs to one of the `rows`, and has a choice or KEEP for each group of columns."""

    rows: np.ndarray
    picks: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Trials"], n_groups: int) -> "Trials":
        none = cls(np.empty(0, int), np.empty((0, n_groups), int))
        return cls(*map(np.concatenate, zip(none, *parts, strict=True)))

    def where(self, chosen: np.ndarray | slice) -> "Trials":
        return Trials(self.rows[chosen], self.picks[chosen])

    def first_of_each_row(self, n: int, keys: Iterable[np.ndarray] = ()) -> "Trials":
        """Each row's first n, in order of the last key, and then of the one before."""
        ordered = self.where(np.lexsort([*keys, self.rows]))
        place_in_row = pd.Series(ordered.rows).groupby(ordered.rows).cumcount().to_numpy()
        return ordered.where(place_in_row < n)
