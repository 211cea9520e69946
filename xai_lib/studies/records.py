"""A finished cell, as it is saved."""

from pathlib import Path
from typing import Any

from xai_lib.migrations.cells import upgraded
from xai_lib.storage import dump_document, open_document, write_whole
from xai_lib.studies.cells import Cell

VERSION = 2
# `training` says how a teacher of the bench was trained. For any other teacher it is None.
PARTS = ("cell", "settings", "training", "data", "packages", "seconds", "scores")
Record = dict[str, Any]


def save_record(record: Record, path: Path) -> None:
    write_whole(path, dump_document("sweep cell", VERSION, record) + "\n")


def load_record(path: Path) -> Record:
    try:
        with open_document(path.read_bytes(), "sweep cell", VERSION) as saved:
            record = upgraded(saved)
            Cell.from_dict(record["cell"])  # to find any damage while we can name the file
            return {part: record[part] for part in PARTS}
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
