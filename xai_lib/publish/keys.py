"""The marking scheme that an assignment's key carries among its outputs."""

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from IPython.display import display

from xai_lib.publish.answers import plain
from xai_lib.storage import dump_document, open_document

VERSION = 1


@dataclass(frozen=True)
class Question:
    """`name` is the student's variable or function, and is empty for a written answer.

    A function is called with each of the `inputs`, and `expected` has a result for each.
    """

    marks: int
    name: str = ""
    expected: Any = None
    hint: str = ""
    within: float = 0.0
    inputs: list[list[Any]] | None = None


@dataclass(frozen=True)
class Key:
    student: str
    seed: int
    questions: list[Question]

    @classmethod
    def from_json(cls, text: str) -> "Key":
        with open_document(text, "marking key", VERSION) as saved:
            questions = [Question(**question) for question in saved["questions"]]
            return cls(saved["student"], saved["seed"], questions)


def value(marks: int, name: str, expected: Any, hint: str, within: float = 1e-3) -> Question:
    return Question(marks, name, plain(expected), hint, within)


def function(
    marks: int, solution: Callable[..., Any], inputs: Iterable[Sequence[Any]], hint: str
) -> Question:
    given = plain(list(inputs))
    expected = [plain(solution(*arguments)) for arguments in copy.deepcopy(given)]
    return Question(marks, solution.__name__, expected, hint, 1e-3, given)


def written(marks: int) -> Question:
    return Question(marks)


def marking_key(student: str, seed: int, *questions: Question) -> None:
    """The questions are numbered from 1, in this order."""
    text = dump_document("marking key", VERSION, asdict(Key(student, seed, list(questions))))
    automatic = sum(question.marks for question in questions if question.name)
    shown = f"`xai-book grade` marks {automatic} marks from this cell."
    display({"text/plain": shown}, metadata={"xai": {"key": text}}, raw=True)
