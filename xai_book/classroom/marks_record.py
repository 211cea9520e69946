"""What `grade` itself last wrote for each student, by which it tells what the lecturer changed."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path

from xai_lib.storage import dump_document, open_document, write_whole

KIND = "record of marks"
VERSION = 1


@dataclass(frozen=True)
class Entry:
    automatic: dict[str, str] = field(default_factory=dict)  # our value for each column
    edits: dict[str, str] = field(default_factory=dict)  # the lecturer's, where it was kept
    code: str = ""  # a digest of the code that was marked
    page: str = ""  # a digest of the last page of feedback


def record_path(out: Path) -> Path:
    return out.with_name(f"{out.stem}-record.json")


def read_record(out: Path) -> dict[str, Entry]:
    """The entries go by the names of the keys."""
    path = record_path(out)
    if not path.exists():
        return {}
    try:
        with open_document(path.read_bytes(), KIND, VERSION) as saved:
            return {name: Entry(**entry) for name, entry in saved["students"].items()}
    except ValueError as error:
        raise ValueError(f"{path} cannot be read. {error}") from None


def write_record(entries: Mapping[str, Entry], out: Path) -> None:
    students = {name: asdict(entry) for name, entry in entries.items()}
    text = dump_document(KIND, VERSION, {"students": students}, readable=True)
    write_whole(record_path(out), f"{text}\n")
