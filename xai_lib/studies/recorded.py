"""The long runs as the book shows them: its own recorded ones, or a reader's in their place."""

from pathlib import Path

import pandas as pd

from xai_lib.locations import DATA, files_in, own_sweep
from xai_lib.studies import bench
from xai_lib.studies.cells import current_name
from xai_lib.studies.records import load_record
from xai_lib.tables.paper_sets import PAPER_SETS

RECORDED, RECORDED_BENCH = DATA / "results" / "sweep", DATA / "results" / "bench"


def read_cells(folder: Path) -> pd.DataFrame:
    """One row for each saved cell."""
    records = [load_record(path) for path in files_in(folder) if path.suffix == ".json"]
    cells = pd.DataFrame([r["cell"] | r["data"] | r["scores"] for r in records])
    methods = [current_name(r["cell"]["method"]) for r in records]
    return cells.assign(method=methods, settings=[r["settings"] for r in records])


def results() -> pd.DataFrame:
    """For each data set, the cells that ran on the most data. `own` marks the reader's.

    Cells on different rows are never mixed, so that methods are compared fairly.
    """
    cells = _own_and_ours(own_sweep(), RECORDED)
    cells = cells.sort_values(["full", "raw_rows", "own"], ascending=False, kind="stable")
    cells = cells[cells["sha256"] == cells.groupby("dataset")["sha256"].transform("first")]
    largest = cells.groupby("dataset")["rows"].transform("max")
    cells = cells[cells["rows"].isna() | (cells["rows"] == largest)]
    key = ["dataset", "method", "scaled", "size", "seed"]
    return cells.drop_duplicates(key).sort_values(key).reset_index(drop=True)


def bench_results() -> pd.DataFrame:
    """Part IV's bench. A table, teacher and seed count once every method has run on them."""
    cells = _own_and_ours(own_sweep() / "bench", RECORDED_BENCH)
    contest = ["dataset", "sha256", "teacher", "seed"]
    # A reader's cell wins over ours, unless an earlier release made it with other settings.
    cells["current"] = cells["settings"] == cells["method"].map(bench.settings)
    cells = cells.sort_values("current", ascending=False, kind="stable")
    cells = cells.drop_duplicates([*contest, "method"])
    entered = cells.groupby(contest)["method"].transform("size")
    cells = cells[entered == entered.groupby(cells["teacher"]).transform("max")]
    cells = cells.sort_values(["raw_rows", "own"], ascending=False, kind="stable")
    cells = cells[cells["sha256"] == cells.groupby("dataset")["sha256"].transform("first")]
    return cells.sort_values([*contest, "method"]).reset_index(drop=True)


def stand_in(cells: pd.DataFrame) -> str:
    """How these cells fall short of the paper's data and sizes, or "" if they do not."""
    words = []
    for name, own in cells.groupby("dataset", sort=False):
        title, first = PAPER_SETS[str(name)].title, own.iloc[0]
        fewer = own["rows"].max() < first["prepared_rows"]
        if fewer or not first["full"]:
            part = title if first["full"] else f"a {first['raw_rows']:,}-row subset of {title}"
            size = f" (with {own['rows'].max():,.0f} synthetic rows at × 1)" if fewer else ""
            words.append(part + size)
    return ", ".join(words)


def how_to_run(name: str) -> str:
    return f"No run on {PAPER_SETS[name].title} is recorded. Run: xai-book sweep --data {name}"


def _own_and_ours(own: Path, ours: Path) -> pd.DataFrame:
    tables = [read_cells(own).assign(own=True), read_cells(ours).assign(own=False)]
    return pd.concat([table for table in tables if len(table)], ignore_index=True)
