"""What it costs to mark a sound submission, against its plain run as a notebook and as a script.

Usage: python benchmarks/marking.py
"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from timing import best_seconds

from xai_book.build.chapters import tags
from xai_book.build.execute import ONE_THREAD
from xai_book.classroom import assignments, marking
from xai_book.classroom.handed_in import Submission


def seconds_of_each_way(sheet: str, folder: Path) -> dict[str, float]:
    key = folder / "key.ipynb"
    notebook = assignments.answer_key("s1", 1, sheet)
    nbformat.write(notebook, key)

    work = folder / "work.ipynb"
    notebook.cells = [cell for cell in notebook.cells if "key" not in tags(cell)]
    nbformat.write(notebook, work)

    script = folder / "work.py"
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    script.write_text("\n".join(code), "utf-8")

    submission = Submission.read(work, folder)
    quiet = {"env": os.environ | ONE_THREAD, "capture_output": True, "check": True}
    runs = {
        "script": partial(subprocess.run, [sys.executable, script], **quiet),
        "notebook": partial(assignments.answer_key, "s1", 1, sheet),
        "marked": partial(marking.mark, "s1", assignments.read_key(key), submission, 120),
    }
    return {way: best_seconds(run) for way, run in runs.items()}


if __name__ == "__main__":
    for sheet in assignments.SHEETS:
        with TemporaryDirectory() as folder:
            seconds = seconds_of_each_way(sheet, Path(folder))
        marked = seconds["marked"]
        ratios = (f"{marked / seconds[way]:.2f} × a {way}" for way in ("notebook", "script"))
        print(f"{sheet}: marking takes {marked:.1f} s,", " and ".join(ratios))
