"""A chapter runs again when something that it used has changed, and only then."""

import sys

import xai_lib as xai
from xai_lib.studies import teacher_cache
from xai_lib.studies.transfer import Experiment

READS_MORE = """from xai_lib.locations import files_in, own_sweep
from xai_lib.publish.page import finding, ledger

files_in(own_sweep())"""
STALE_AFTER_EACH_CHANGE = """
import sys
from pathlib import Path
from xai_book.build import execute, site

execute.run_stale(site.plan({}))
for path in map(Path, sys.argv[1:]):
    before = path.read_bytes() if path.exists() else None
    path.parent.mkdir(exist_ok=True)
    path.write_bytes((before or b"") + b" ")
    if not site.plan({})[0].is_fresh():
        print("stale", path.as_posix())
    path.unlink() if before is None else path.write_bytes(before)
(job,) = site.plan({})
assert job.is_fresh()
for package in ("pandas", "shap"):
    version = job.surroundings[package]
    job.surroundings[package] = "0"
    print("fresh" if job.is_fresh() else "stale", package)
    job.surroundings[package] = version
"""


def test_only_what_a_chapter_used_makes_it_stale(scratch):
    scratch.edit(
        "notebooks/04_tiny.py", "from xai_lib.publish.page import finding, ledger", READS_MORE
    )
    (scratch.root / "sweep").mkdir()
    used = ["notebooks/04_tiny.py", "xai_lib/studies/claims.py", "xai_lib/show/web/parts.html"]
    used += ["data/claims/tiny.csv", "sweep/new.json"]
    used += ["xai_book/build/execute.py", "xai_book/build/inputs.py"]
    unused = ["xai_lib/papers/kt_bee.py", "xai_lib/trees/new.py", "xai_lib/show/web/report.js"]
    unused += ["data/README.md", "book/index.md", "xai_book/web/slides.css"]
    lines = scratch.run(sys.executable, "-c", STALE_AFTER_EACH_CHANGE, *used, *unused).splitlines()
    assert [line[6:] for line in lines if line.startswith("stale")] == [*used, "pandas"]


def test_a_teacher_is_trained_once_for_each_seed(tmp_path, monkeypatch):
    trained = []

    def train(X, y, scaled, seed):
        trained.append(seed)
        return f"teacher {len(trained)}", []

    monkeypatch.setattr(teacher_cache, "build_folder", lambda: tmp_path)
    monkeypatch.setattr(sys.modules[Experiment.__module__], "train_living_mlp", train)
    magic = xai.load_paper_set("magic")
    teachers = [teacher_cache.shared_experiment(magic, False, seed).teacher for seed in (0, 1, 0)]
    assert teachers == ["teacher 1", "teacher 2", "teacher 1"] and trained == [0, 1]
