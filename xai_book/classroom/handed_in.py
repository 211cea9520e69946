"""The files in a folder of submissions, and whose each one is."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from xai_book.accents import without_accents
from xai_lib.publish.keys import Key

MOST_BYTES = 50_000_000
MOST_CELLS = 1_000
SHORTEST_NAME = 4  # a shorter one, such as the student number 2, is in "Final (2)" by chance
SEED_LINE = re.compile(r"^seed = (\d{1,12})\s*$", re.MULTILINE)
STUDENT_LINE = re.compile(r"^student = (.{1,200})", re.MULTILINE)
# The number by which Moodle, and then Canvas, says who uploaded a file.
SENDER = re.compile(r"_(\d+)_assignsubmission_|(?:^|/)[^\W\d_]+_(?:LATE_)?(\d+)_\d+_")
UPLOAD_NUMBER = re.compile(r"_\d+(?=_assignsubmission_)|(?<=\d)_\d+(?=_)")  # no student's number


@dataclass(frozen=True)
class Submission:
    """`label` is the file's path within the folder of submissions."""

    path: Path
    label: str
    code: tuple[str, ...] = ()
    fault: str = ""  # why it cannot be read as a notebook

    @classmethod
    def read(cls, path: Path, folder: Path) -> "Submission":
        label = path.relative_to(folder).as_posix()
        try:
            cells = _cells_of(path)
        except ValueError as error:
            return cls(path, label, fault=str(error))
        return cls(path, label, tuple(cell.source for cell in cells if cell.cell_type == "code"))

    @property
    def seed(self) -> int | None:
        match = SEED_LINE.search("\n".join(self.code))
        return int(match[1]) if match else None

    @property
    def signature(self) -> str:
        """The name that is written inside it."""
        match = STUDENT_LINE.search("\n".join(self.code))
        return match[1] if match else ""

    @property
    def sender(self) -> str:
        match = SENDER.search(self.label)
        return (match[1] or match[2]) if match else ""


class Register:
    """The class, for finding who is meant by a seed or a name. A student goes by a key's name."""

    def __init__(self, keys: Mapping[str, Key]) -> None:
        self.keys = keys
        self.by_seed = {key.seed: name for name, key in keys.items()}
        self.by_spelling: dict[str, set[str]] = defaultdict(set)
        for name, key in keys.items():
            words = _words(key.student)
            for start in range(len(words)):  # "Ada Quill" is "quillada" to Canvas
                self.by_spelling["".join(words[start:] + words[:start])].add(name)

    def claimants(self, submission: Submission) -> list[str]:
        """Everyone to whom the file points, beginning with the owner of its seed."""
        owners = self._sheets_named_in(submission.label)
        if submission.seed in self.by_seed:
            owners.insert(0, self.by_seed[submission.seed])
        named = self._named_by_path(submission) | self._named_in(submission.signature)
        if not owners:
            return self._fullest(named)
        # Ann Lee Smith's own name spells Ann Lee's too.
        named -= self._named_in(self.keys[owners[0]].student)
        return list(dict.fromkeys([*owners, *self._fullest(named)]))

    def precedence(self, name: str, submission: Submission) -> tuple[object, ...]:
        """Of a student's files, the one for which this is greatest is marked."""
        named = {*self._sheets_named_in(submission.label), *self._named_by_path(submission)}
        return (
            not submission.fault,
            submission.seed == self.keys[name].seed,
            name in named,
            submission.path.stat().st_mtime,
            len(submission.label),  # a second upload gets a "-1" or a "(2)"
            submission.label,
        )

    def _sheets_named_in(self, label: str) -> list[str]:
        """A sheet's file name ends in its seed."""
        return [name for seed, name in self.by_seed.items() if f"{seed:08x}" in label.lower()]

    def _named_by_path(self, submission: Submission) -> set[str]:
        label = UPLOAD_NUMBER.sub("", submission.label.lower())
        parts = label.partition(".ipynb")[0].split("/")
        return {name for part in parts for name in self._named_in(part)}

    def _named_in(self, text: str) -> set[str]:
        words = _words(text)
        runs = ("".join(words[i:j]) for i, j in combinations(range(len(words) + 1), 2))
        spellings = {run for run in runs if len(run) >= SHORTEST_NAME} | {"".join(words)}
        return {name for spelling in spellings for name in self.by_spelling.get(spelling, ())}

    def _fullest(self, names: set[str]) -> list[str]:
        """Without those who are named only as a part of another's name."""
        parts = {name: self._named_in(self.keys[name].student) for name in names}
        partial = {name for name in names if any(parts[name] < parts[other] for other in names)}
        return sorted(names - partial)


def files_handed_in(folder: Path, keys_folder: Path) -> list[Path]:
    """Course sites often give each student a folder, and browsers add endings such as .txt."""
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if ".ipynb" in path.name.lower()
        and path.is_file()
        and not is_hidden(path.relative_to(folder))
        and not path.resolve().is_relative_to(keys_folder.resolve())
    ]
    if not files:
        raise ValueError(f"{folder} is not a folder with students' notebooks in it.")
    return files


def is_hidden(path: Path) -> bool:
    """As checkpoints are, and the side files of a Mac."""
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def _words(text: str) -> list[str]:
    """In lower case and without accents, which file names often lose."""
    folded = unicodedata.normalize("NFKD", text).casefold()
    return re.findall(r"[^\W_]+", without_accents(folded))


def _cells_of(path: Path) -> list[NotebookNode]:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"The notebook is over {MOST_BYTES / 1e6:g} MB. Clear its outputs.")
    try:
        cells = nbformat.reader.reads(path.read_text("utf-8-sig")).cells
        if not all(isinstance(cell.source, str) and cell.cell_type for cell in cells):
            raise TypeError
    except Exception:  # nbformat raises whatever a damaged file leads it into
        raise ValueError("The file is damaged, or is not a notebook.") from None
    if len(cells) > MOST_CELLS:
        raise ValueError(f"The notebook has over {MOST_CELLS:,} cells.")
    return list(cells)
