"""The long runs as the book shows them: its own recorded ones, or a reader's in their place."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from xai_lib.files.paper_sets import PAPER_SETS
from xai_lib.locations import DATA, files_in, own_sweep
from xai_lib.studies import bench, eclaire
from xai_lib.studies.cells import current_name
from xai_lib.studies.records import load_record
from xai_lib.studies.trials import TEACHERS
from xai_lib.studies.tuning import MAX_QUERIES

RECORDED, RECORDED_BENCH = DATA / "results" / "sweep", DATA / "results" / "bench"
RECORDED_LEADS = DATA / "results" / "leads"
CONTEST = ["dataset", "sha256", "teacher", "seed"]


def read_cells(folder: Path) -> pd.DataFrame:
    """One row for each saved cell. One of version 1 has no `training`."""
    records = [load_record(path) for path in files_in(folder) if path.suffix == ".json"]
    cells = pd.DataFrame([r["cell"] | r["data"] | r["scores"] for r in records])
    methods = [current_name(r["cell"]["method"]) for r in records]
    own = {part: [r.get(part) for r in records] for part in ("settings", "training")}
    return cells.assign(method=methods, **own)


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
    cells = _whole_contests({kind: bench.entrants(kind) for kind in (*TEACHERS, "growing")})
    return cells[_at_full_budget(cells)]


def bench_curves(budget: str) -> pd.DataFrame:
    """The networks' cells at each `budget`, "size" or "rows", in contests that have them all."""
    smaller, full, other = {
        "size": (bench.FEWER_LEAVES, bench.MAX_LEAVES, "rows"),
        "rows": (bench.FEWER_QUERIES, MAX_QUERIES, "size"),
    }[budget]
    cells = _whole_contests({"MLP": bench.entrants("MLP")})
    cells = cells[cells["method"].isin(smaller) & cells[other].isna()].fillna({budget: full})
    n_wanted = sum(len(own) + 1 for own in smaller.values())
    return cells[cells.groupby(CONTEST)["method"].transform("size") == n_wanted]


def lead_results() -> pd.DataFrame:
    """What `benchmarks/leads.py` measures. The cells that it shares with the bench are there."""
    cells = pd.concat(map(read_cells, (RECORDED_LEADS, RECORDED_BENCH)), ignore_index=True)
    return _current(cells[cells["teacher"].isin(TEACHERS) & _at_full_budget(cells)])


def eclaire_results() -> pd.DataFrame:
    return _whole_contests(dict.fromkeys(eclaire.TEACHERS.values(), eclaire.METHODS))


def _whole_contests(entrants: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """A reader's cell wins over ours."""
    cells = _own_and_ours(own_sweep() / "bench", RECORDED_BENCH)
    cells = cells.reindex(columns=cells.columns.union(["size", "rows"], sort=False))
    cells = cells[[c.method in entrants.get(c.teacher, ()) for c in cells.itertuples()]]
    cells = _current(cells).drop_duplicates([*CONTEST, "method", "size", "rows"])
    entered = _at_full_budget(cells).groupby([cells[key] for key in CONTEST]).transform("sum")
    return _on_most_rows(cells[entered == cells["teacher"].map(entrants).map(len)])


def _at_full_budget(cells: pd.DataFrame) -> pd.Series:
    """A bench cell names a size or a number of rows only where it has less than the usual."""
    return cells["size"].isna() & cells["rows"].isna()


def _current(cells: pd.DataFrame) -> pd.DataFrame:
    """Those with today's training and settings."""
    current = [
        (c.training, c.settings) == (bench.training(c.teacher), bench.settings(c.method, c.dataset))
        for c in cells.itertuples()
    ]
    return cells.loc[current]


def _on_most_rows(cells: pd.DataFrame) -> pd.DataFrame:
    cells = cells.sort_values(["raw_rows", "own"], ascending=False, kind="stable")
    cells = cells[cells["sha256"] == cells.groupby("dataset")["sha256"].transform("first")]
    return cells.sort_values([*CONTEST, "method"]).reset_index(drop=True)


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
