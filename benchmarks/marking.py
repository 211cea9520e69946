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

for sheet in assignments.SHEETS:
    with TemporaryDirectory() as name:
        key, work, script = (Path(name) / own for own in ("key.ipynb", "work.ipynb", "work.py"))
        nbformat.write(notebook := assignments.answer_key("s1", 1, sheet), key)
        notebook.cells = [cell for cell in notebook.cells if "key" not in tags(cell)]
        nbformat.write(notebook, work)
        script.write_text(
            "\n".join(c.source for c in notebook.cells if c.cell_type == "code"), "utf-8"
        )

        submission = Submission.read(work, Path(name))
        quiet = {"env": os.environ | ONE_THREAD, "capture_output": True, "check": True}
        runs = {
            "script": partial(subprocess.run, [sys.executable, script], **quiet),
            "notebook": partial(assignments.answer_key, "s1", 1, sheet),
            "marked": partial(marking.mark, "s1", assignments.read_key(key), submission, 120),
        }
        seconds = {way: best_seconds(run) for way, run in runs.items()}
    ratios = (f"{seconds['marked'] / seconds[way]:.2f} × a {way}" for way in ("notebook", "script"))
    print(f"{sheet}: marking takes {seconds['marked']:.1f} s,", " and ".join(ratios))
