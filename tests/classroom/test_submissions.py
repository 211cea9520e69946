"""What a student's code can see while it runs, and that none of it runs afterwards."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from xai_book.classroom.submissions import run_submission

LOOK_AROUND = """
import os, pathlib, sys, tempfile
home = pathlib.Path.home()
places = [home, pathlib.Path.cwd(), pathlib.Path(tempfile.gettempdir())]
seen = {
    "text": repr([os.environ, sys.argv, sys.path, places]),
    "files": [path.name for path in home.rglob("*") if path.is_file()],
    "places": list(map(str, places)),
    "hash": hash("a set's order"),
}
print("{}", flush=True)
for place in places:
    (place / "left behind").touch()
"""
# A shell starts a process in a new session and exits, as `nohup ... &` does.
DETACH = """
import os, subprocess
shell = subprocess.run(
    "sleep 300 >/dev/null & echo $!", shell=True, start_new_session=True, stdout=subprocess.PIPE
)
started = [os.getpid(), int(shell.stdout)]
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux hands us the orphans.")


def soon(condition):
    end = time.monotonic() + 60
    while not condition() and time.monotonic() < end:
        time.sleep(0.05)
    return condition()


def runs(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def test_each_run_is_alone_and_hears_nothing_of_the_course(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("PWD", "OLDPWD", "COURSE", "PYTHONPATH", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    first, second = (
        run_submission([LOOK_AROUND], [{"name": "seen"}], 60)[1]["answer"] for _ in range(2)
    )
    assert tmp_path.name not in first["text"]
    assert "left behind" not in second["files"] and not {*first["places"]} & {*second["places"]}
    assert first["hash"] == second["hash"]
    assert not any(Path(place).exists() for place in first["places"])


@on_linux
def test_a_detached_process_ends_with_its_notebook():
    outcomes = run_submission([DETACH], [{"name": "started"}], 60)
    assert not any(map(runs, outcomes[1]["answer"]))


@on_linux
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_nothing_is_left_when_the_markers_whole_group_is_killed(how, tmp_path):
    report = tmp_path / "started.json"
    endless = f"""{DETACH}
import json, pathlib
pathlib.Path("draft").write_text(json.dumps([os.getcwd(), *started]))
pathlib.Path({str(report)!r}).symlink_to(pathlib.Path("draft").resolve())
sum(range(10**11))  # which holds the interpreter's lock
"""
    script = f"from {run_submission.__module__} import *; run_submission([{endless!r}], [], 300)"
    marker = subprocess.Popen([sys.executable, "-c", script], start_new_session=True)
    try:
        assert soon(report.exists)
        folder, *started = json.loads(report.read_text())
        assert all(map(runs, started))
    finally:
        os.killpg(marker.pid, getattr(signal, how))
        marker.wait()
    assert soon(lambda: not any(map(runs, started)) and not Path(folder).exists())
