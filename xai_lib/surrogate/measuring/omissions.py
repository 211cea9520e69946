"""The columns that a model uses and its tree does not ask about."""

import numpy as np
import pandas as pd

from xai_lib.models.outputs import Output
from xai_lib.models.teacher import Teacher
from xai_lib.surrogate.asking.queries import Asked
from xai_lib.surrogate.why.advice import distances
from xai_lib.trees.tree import Tree

MOST_ROWS, LEAST_ROWS, MOST_CELLS = 5_000, 20, 20_000_000


def omissions(
    tree: Tree,
    used: list[str],
    teacher: Teacher,
    output: Output,
    judges: Asked,
    tolerance: float,
    budget: int,
) -> pd.DataFrame:
    """How many of the model's answers change when each row is given another value in that column.

    Where the `budget` of queries is too small for that, the columns are only named.
    """
    asked = {tree.schema.names[j] for j in tree.columns_asked}
    omitted = [j for j, name in enumerate(tree.schema.names) if name in set(used) - asked]
    room = min(budget, MOST_CELLS // judges.rows.shape[1]) // max(len(omitted), 1)
    n_rows = min(len(judges), MOST_ROWS, room) if room >= LEAST_ROWS else 0
    rng, rows, changed = np.random.default_rng(0), judges.rows[:n_rows], []
    for j in omitted if n_rows else ():
        column = tree.schema.select(judges.rows).iloc[:, j]
        values, donors = pd.factorize(column)[0], np.arange(n_rows)
        for _ in range(20):  # draw again where the value has not changed
            same = np.flatnonzero(values[donors] == values[:n_rows])
            donors[same] = rng.integers(len(column), size=len(same))
        altered = rows.copy()
        altered[column.name] = column.array.take(donors)
        gaps = distances(tree, output.ask(teacher, altered), judges.answers[:n_rows])
        changed.append(int(np.sum(gaps > tolerance)))
    names = pd.Index([tree.schema.names[j] for j in omitted], name="column")
    table = pd.DataFrame({"changed": changed or 0, "rows": n_rows}, names)
    return table.sort_values("changed", ascending=False, kind="stable")
