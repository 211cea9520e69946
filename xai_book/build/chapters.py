"""The chapters are the files in `notebooks/`. Each has one cell of parameters."""

import ast
import math
import re
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import jupytext
from nbformat import NotebookNode

from xai_lib.locations import SOURCES

TASKS = ("calculate", "explore", "build", "prove", "criticise")
LEVELS = ("easy", "medium", "hard")
_KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True)
class Chapter:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def number(self) -> int:
        return int(self.name.partition("_")[0])

    @cached_property
    def title(self) -> str:
        return self.notebook().cells[0].source.splitlines()[0].removeprefix("# ")

    def notebook(self, parameters: Mapping[str, Any] | None = None) -> NotebookNode:
        """The chapter as a notebook that has not run, with any changed values written in."""
        notebook = deepcopy(_parsed(self.path.read_text(encoding="utf-8")))
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook.metadata = {"kernelspec": kernel}
        for number, cell in enumerate(notebook.cells):
            cell.id = f"cell-{number}"
            if "parameters" in tags(cell):
                cell.source = with_values(cell.source, parameters or {})
        return notebook

    @cached_property
    def defaults(self) -> dict[str, Any]:
        cells = [cell for cell in self.notebook().cells if "parameters" in tags(cell)]
        try:
            (cell,) = cells
            return values_in(cell.source)
        except (SyntaxError, ValueError):
            # A value worked out in that cell would keep its default when its inputs are changed.
            raise ValueError(
                f"{self.name} needs one cell tagged 'parameters', with only name = value lines."
            ) from None

    def read_parameters(self, typed: Mapping[str, str]) -> dict[str, Any]:
        """Text from the command line, as values of the defaults' types."""
        valid = ", ".join(f"{name} = {value!r}" for name, value in self.defaults.items())
        values = {}
        for name, text in typed.items():
            if name not in self.defaults:
                raise ValueError(f"{self.name} has no parameter {name!r}. It has: {valid}.")
            try:
                values[name] = _read_like(self.defaults[name], text)
            except ValueError:
                raise ValueError(
                    f"{name} must be {_kind_in_words(self.defaults[name])}, not {text!r}. "
                    f"{self.name} has: {valid}."
                ) from None
        return values


@lru_cache(maxsize=64)
def _parsed(text: str) -> NotebookNode:
    """A build reads each chapter several times, and parsing is slow."""
    return jupytext.reads(text, fmt="py:percent")


def all_chapters() -> list[Chapter]:
    return [Chapter(path) for path in sorted((SOURCES / "notebooks").glob("[0-9]*.py"))]


def find_chapter(wanted: str) -> Chapter:
    """A chapter by its number, its file, or any part of its name that no other has."""
    chapters = all_chapters()
    key = Path(wanted).stem.lower().replace("-", "_").replace(" ", "_")
    if key.isdecimal():
        matching = [chapter for chapter in chapters if chapter.number == int(key)]
    else:
        matching = [chapter for chapter in chapters if key in chapter.name]
    if len(matching) != 1:
        names = "".join(f"\n  {chapter.name}" for chapter in matching or chapters)
        raise ValueError(f"{wanted!r} names {len(matching) or 'no'} chapters. Choose from:{names}")
    return matching[0]


def parameters_by_chapter(
    typed: Mapping[str, str], chapters: list[Chapter]
) -> dict[Chapter, dict[str, Any]]:
    """Give each parameter to every chapter that has one of that name."""
    valid = sorted({name for chapter in chapters for name in chapter.defaults})
    for name in typed:
        if name not in valid:
            raise ValueError(f"No chapter has the parameter {name!r}. Valid: {', '.join(valid)}.")
    parameters = {}
    for chapter in chapters:
        relevant = {name: text for name, text in typed.items() if name in chapter.defaults}
        parameters[chapter] = chapter.read_parameters(relevant)
    return parameters


def tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def exercise_label(cell: NotebookNode) -> str:
    """Such as "build, medium, 15 minutes", from the tags "build", "medium" and "15min"."""
    task_and_level = [tag for tag in (*TASKS, *LEVELS) if tag in tags(cell)]
    durations = [tag for tag in tags(cell) if re.fullmatch(r"\d+min", tag)]
    minutes = [f"{tag.removesuffix('min')} minutes" for tag in durations]
    return ", ".join([*task_and_level, *minutes])


def exercise_title(chapter: Chapter, number: int, cell: NotebookNode) -> str:
    title = f"Exercise {chapter.number}.{number}"
    label = exercise_label(cell)
    return f"{title} ({label})" if label else title


def values_in(source: str) -> dict[str, Any]:
    """Those of a parameters cell."""
    return {name: ast.literal_eval(value) for name, value in _assignments(source)}


def with_values(source: str, values: Mapping[str, Any]) -> str:
    """A parameters cell with some values replaced, and its comments kept."""
    if not values:
        return source
    lines = source.encode().splitlines(keepends=True)  # the parser counts bytes
    for name, old in reversed(list(_assignments(source))):
        if name in values:
            first = old.lineno - 1
            last = (old.end_lineno or old.lineno) - 1
            before = lines[first][: old.col_offset]
            after = lines[last][old.end_col_offset :]
            lines[first : last + 1] = [before + repr(values[name]).encode() + after]
    return b"".join(lines).decode()


def _assignments(source: str) -> Iterable[tuple[str, ast.expr]]:
    for statement in ast.parse(source).body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                yield name, value
            case _:
                raise ValueError(ast.unparse(statement))


def _read_like(default: Any, text: str) -> Any:
    if isinstance(default, list):
        return [_read_like(default[0], part.strip(" '\"")) for part in text.strip("[] ").split(",")]
    if isinstance(default, bool):
        return bool(["false", "true"].index(text.lower()))
    value = type(default)(text)
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError(text)
    return value


def _kind_in_words(default: Any) -> str:
    if isinstance(default, list):
        return f"a list with commas, each {_kind_in_words(default[0])}"
    return _KINDS[type(default)]
