"""Columns that change together: those that determine one another, and a category's 0/1 set."""

from collections import defaultdict

import numpy as np
import pandas as pd

from xai_lib.tables.one_hot import one_hot_sets

LEAST_EVIDENCE = 5  # individuals to a value, for a match between two columns to be no accident


def linked_columns(table: pd.DataFrame, n_individuals: int) -> list[list[int]]:
    """Every column is in exactly one of the groups."""
    groups = [flags.columns for flags in one_hot_sets(table)]
    alike = defaultdict(list)
    for j in sorted(set(range(table.shape[1])).difference(*groups)):
        pattern, values = pd.factorize(table.iloc[:, j])
        if len(values) > n_individuals / LEAST_EVIDENCE:
            # Any two columns without repeats match one to one, so these must also keep their order.
            ranks = pd.factorize(table.iloc[:, j], sort=True)[0] + 1
            reversed_ranks = np.where(ranks, len(values) + 1 - ranks, 0)
            pattern = min(ranks, reversed_ranks, key=np.ndarray.tobytes)
        alike[hash(pattern.tobytes())].append(j)
    return sorted([*groups, *alike.values()])
