"""The program that runs one submission. It logs each step, and never sees an expected value.

A step is a cell's `code`, or the `name` of an answer to read, with `inputs` if it is a function.
The steps come as JSON on standard input, and the log goes to standard output.
"""

import json
import os
import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from xai_lib.publish.answers import plain

LONGEST_ANSWER = 200_000  # characters of JSON


class Shell(InteractiveShell):
    def enable_gui(self, gui: Any = None) -> None:
        """So that `%matplotlib inline` does not end its cell."""


def take(step: dict[str, Any], shell: Shell) -> dict[str, Any]:
    try:
        if "code" in step:
            shell.run_cell(step["code"], silent=True).raise_error()
            return {}
        if step["name"] not in shell.user_ns:
            return {"error": f"Nothing is called {step['name']} when the notebook has run."}
        answer = shell.user_ns[step["name"]]
        answer = plain(answer(*step["inputs"]) if "inputs" in step else answer)
        fits = len(json.dumps(answer)) <= LONGEST_ANSWER
        return {"answer": answer} if fits else {"error": "The answer is far too long."}
    except BaseException as error:  # sys.exit() too
        return {"error": f"{type(error).__name__}: {error}"[:300]}


def main() -> None:
    steps = json.load(sys.stdin)
    process_id = os.getpid()
    with os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="utf-8", buffering=1) as log:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in (sys.stdin, sys.stdout):  # what the student prints is no part of the log
            os.dup2(nowhere, stream.fileno())
        shell = Shell.instance(config=Config({"HistoryManager": {"enabled": False}}))
        log.write("{}\n")  # ready
        for step in steps:
            outcome = take(step, shell)
            if os.getpid() != process_id:  # a copy that the step forked
                break
            log.write(f"{json.dumps(outcome)}\n")
    os._exit(0)  # without waiting for the student's threads


if __name__ == "__main__":
    main()
