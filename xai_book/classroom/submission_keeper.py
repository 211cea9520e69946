"""The program between `grade` and a submission, which sees that no student's code outlives either.

A killed `grade` cannot tidy up, but the system closes its end of our standard input. So the keeper
reads one line of steps, starts the submission, and waits for that input or the submission to end.
It is run as a script and imports nothing of ours, so that it starts at once.
"""

import ctypes
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread

import psutil

PR_SET_CHILD_SUBREAPER = 36  # from <linux/prctl.h>
SECONDS_BETWEEN_LOOKS = 0.2
MOST_ROUNDS = 50  # of killing: a process can start another just before it is killed


def main(home: Path) -> None:
    finished = Event()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    if sys.platform == "linux":  # a process that detaches then becomes our child, and not init's
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1))
    submission = start(sys.stdin.buffer.readline())
    descendants: set[psutil.Process] = set()
    try:
        set_after(submission.wait, finished)
        set_after(lambda: os.read(sys.stdin.fileno(), 1), finished)
        while not finished.wait(SECONDS_BETWEEN_LOOKS):
            descendants.update(psutil.Process().children(recursive=True))
    finally:
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(submission.pid, signal.SIGKILL)
        kill(descendants)
        kill_descendants()
        shutil.rmtree(home, ignore_errors=True)


def start(steps: bytes) -> subprocess.Popen[bytes]:
    """The steps are in a file without a name, which no other submission can come across."""
    with TemporaryFile() as steps_file:
        steps_file.write(steps)
        steps_file.seek(0)
        command = [sys.executable, "-m", "xai_book.classroom.submission_process"]
        return subprocess.Popen(command, stdin=steps_file, start_new_session=True)


def set_after(wait: Callable[[], object], event: Event) -> None:
    def wait_and_set() -> None:
        wait()
        event.set()

    Thread(target=wait_and_set, daemon=True).start()


def kill(processes: Iterable[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.kill()


def kill_descendants() -> None:
    for _ in range(MOST_ROUNDS):
        descendants = psutil.Process().children(recursive=True)
        if not descendants:
            return
        kill(descendants)
        psutil.wait_procs(descendants, timeout=SECONDS_BETWEEN_LOOKS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
