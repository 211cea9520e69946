"""A finished cell, as it is saved."""

from pathlib import Path
from typing import Any

from xai_lib.storage import dump_document, open_document, write_whole
from xai_lib.studies.cells import Cell

VERSION = 1
Record = dict[str, Any]


def save_record(record: Record, path: Path) -> None:
    write_whole(path, dump_document("sweep cell", VERSION, record) + "\n")


def load_record(path: Path) -> Record:
    try:
        with open_document(path.read_bytes(), "sweep cell", VERSION) as saved:
            Cell.from_dict(saved["cell"])
            parts = ("cell", "settings", "data", "packages", "seconds", "scores")
            return {part: saved[part] for part in parts}
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
