"""Many cells, on local cores or a Dask cluster. Each is saved when it ends, so a run resumes."""

import hashlib
import platform
import threading
import time
import warnings
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import distributions
from itertools import islice
from pathlib import Path

from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from xai_lib.arguments import require_choice
from xai_lib.files.bench_sets import BENCH_SETS, OTHER_SETS, is_at_hand, load_bench_set
from xai_lib.files.paper_sets import PAPER_SETS, Prepared, load_paper_set
from xai_lib.locations import own_sweep
from xai_lib.studies import bench, recorded, transfer
from xai_lib.studies.cells import Cell
from xai_lib.studies.records import Record, load_record, save_record

PACKAGES = ("xai-lib", "numpy", "pandas", "scikit-learn", "scipy", "numba", "jax", "optax", "shap")
# Thread limits, warning filters, the clock and Trustee's seeds belong to the whole process, and a
# Dask worker may have several threads.
_ALONE = threading.Lock()
Tables = Mapping[str, Prepared]
Outcome = tuple[Cell, Record | str]  # text says why the cell failed


def set_up(cell: Cell) -> Record:
    """With the data, all that a cell's result depends on."""
    if not cell.on_bench:
        return {"cell": cell.to_dict(), "settings": transfer.settings(cell.method)}
    settings = bench.settings(cell.method, cell.dataset)
    return {"cell": cell.to_dict(), "settings": settings, "training": bench.training(cell.teacher)}


def file_name(cell: Cell, table: Prepared) -> str:
    """Other data, settings or training give another name, so no saved cell is taken for them."""
    digest = hashlib.sha256(repr((*set_up(cell).values(), table.sha256)).encode())
    return f"{cell}-{digest.hexdigest()[:8]}.json"


def run_cell(cell: Cell, table: Prepared) -> Record:
    started = time.perf_counter()
    # One thread, so that sums add up in one order on any number of cores.
    with _ALONE, threadpool_limits(1), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The teacher never answered")  # the record says so
        scores = (bench if cell.on_bench else transfer).scores(cell, table)
    return set_up(cell) | {
        "data": {
            "full": table.full,
            "raw_rows": table.raw_rows,
            "prepared_rows": len(table.X),
            "features": table.X.shape[1],
            "classes": table.y.nunique(),
            "sha256": table.sha256,
        },
        "packages": {"python": platform.python_version(), **_versions()},
        "seconds": round(time.perf_counter() - started, 1),
        "scores": scores,
    }


def sweep(
    cells: Sequence[Cell],
    tables: Tables,
    out: Path,
    jobs: int = -1,
    scheduler: str | None = None,
) -> int:
    """Compute the cells that `out` lacks, and return how many that was."""
    paths = {cell: out / file_name(cell, tables[cell.dataset]) for cell in cells}
    for path in filter(Path.exists, paths.values()):
        load_record(path)  # a damaged file must not pass for finished work
    waiting = [cell for cell in cells if not paths[cell].exists()]
    if not waiting:
        return 0
    out.mkdir(parents=True, exist_ok=True)
    done = _on_dask(waiting, tables, scheduler) if scheduler else _here(waiting, tables, jobs)
    failures = []
    for cell, record in tqdm(
        done, total=len(cells), initial=len(cells) - len(waiting), unit="cell"
    ):
        if isinstance(record, str):
            failures.append(f"{cell}: {record}")
        else:
            save_record(record, paths[cell])
    if failures:
        raise RuntimeError("These cells failed; the others are saved.\n" + "\n".join(failures))
    return len(waiting)


def recompute(files: Mapping[str, str | None], jobs: int = -1) -> list[str]:
    """Run the recorded cells again, into the reader's folder. Returns the sets that lack data."""
    for name in files:
        require_choice("The data set", name, tuple(PAPER_SETS | BENCH_SETS | OTHER_SETS))
    lacking, absent_peers = set(), set(bench.METHODS) - set(bench.installed_methods())
    for folder, load, out in [
        (recorded.RECORDED, load_paper_set, own_sweep()),
        (recorded.RECORDED_BENCH, load_bench_set, own_sweep() / "bench"),
    ]:
        cells = [Cell.from_dict(load_record(path)["cell"]) for path in folder.glob("*.json")]
        names = {cell.dataset for cell in cells}
        lacking |= {name for name in names if name not in files and not is_at_hand(name)}
        tables = {name: load(name, files.get(name)) for name in names - lacking}
        cells = [c for c in cells if c.dataset in tables and c.method not in absent_peers]
        sweep(sorted(cells, key=lambda cell: (cell.seed, str(cell))), tables, out, jobs)
    return sorted(lacking)


def _versions() -> dict[str, str]:
    """Of those that are installed: most cells need only the core."""
    return {name: own.version for name in PACKAGES for own in islice(distributions(name=name), 1)}


def _attempt(cell: Cell, table: Prepared) -> Outcome:
    try:
        return cell, run_cell(cell, table)
    except Exception as error:  # one bad cell must not cost the hours of the others
        return cell, f"{type(error).__name__}: {error}"


def _here(cells: Sequence[Cell], tables: Tables, jobs: int) -> Iterator[Outcome]:
    parallel = Parallel(jobs, return_as="generator_unordered", batch_size=1)
    return parallel(delayed(_attempt)(cell, tables[cell.dataset]) for cell in cells)


def _on_dask(cells: Sequence[Cell], tables: Tables, scheduler: str) -> Iterator[Outcome]:
    """Workers need no files: tables go out to them, and records come back."""
    try:
        from distributed import Client, as_completed
    except ImportError:
        raise ImportError('--scheduler needs Dask: pip install "dask[distributed]"') from None
    with Client(scheduler, timeout=15) as client:
        # Sent as tasks and not scattered, tables outlive the worker that held them.
        sent = {name: client.submit(_same, table, pure=False) for name, table in tables.items()}
        futures = {
            client.submit(_attempt, cell, sent[cell.dataset], pure=False, priority=-i): cell
            for i, cell in enumerate(cells)
        }
        for future in as_completed(futures):
            try:
                yield future.result()
            except Exception as error:  # such as a worker without xai-lib
                yield futures[future], f"the cluster lost it. {type(error).__name__}: {error}"


def _same(table: Prepared) -> Prepared:
    return table
