import ast
import re
import subprocess
import sys

import nbformat
import pytest

from xai_lib.locations import SOURCES
from xai_lib.publish import assignments, exercises
from xai_lib.publish.chapters import all_chapters, tags
from xai_lib.publish.lab import without_solutions, write_copies

CHAPTERS = all_chapters()


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in tags(cell)]


def names_in(node):
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_every_check_compares_the_students_answer_with_something_else(chapter):
    """That each passes on its solution is shown by the build, and by test_site."""
    student = without_solutions(chapter.notebook())
    pairs = list(zip(tagged(student, "solution"), tagged(student, "check"), strict=True))
    assert pairs
    for blank, cell in pairs:
        own, calls = {re.match(r"(?:def )?(\w+)", blank.source)[1]}, []
        for statement in ast.parse(cell.source).body:
            match statement:
                case ast.Expr(ast.Call(func=ast.Name("check"), args=[answer, expected, *_])):
                    calls.append((bool(own & names_in(answer)), bool(own & names_in(expected))))
                case ast.Assign(targets, value) if own & names_in(value):
                    own |= names_in(targets[0])
        assert set(calls) == {(True, False)}, cell.source


def test_no_students_copy_needs_a_name_that_only_a_solution_defines(tmp_path):
    write_copies(tmp_path, student=True)
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--no-cache", "--select=F821"]
    done = subprocess.run([*command, tmp_path], capture_output=True, encoding="utf-8")
    assert done.returncode == 0 and len(list(tmp_path.glob("*.ipynb"))) == len(CHAPTERS), (
        done.stdout
    )


def test_every_chapter_is_ready_for_a_class():
    for chapter in CHAPTERS:
        text = chapter.path.read_text("utf-8")
        assert all(part in text for part in ("You will learn", "You need", "## Summary", "quiz("))
    assert sum(len(tagged(chapter.notebook(), "exercise")) for chapter in CHAPTERS) >= 36


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda chapter: chapter.name)
def test_a_chapter_numbers_its_equations_and_ends_with_limits_and_reading(chapter):
    text = "\n".join(c.source for c in chapter.notebook().cells if c.cell_type == "markdown")
    labels = re.findall(r"\$\$.*?\$\$( \([\w-]+\))?", text, re.DOTALL)
    assert all(labels) and (labels or chapter.number == 1)
    closing = text.partition("## Strengths and limits")[2].partition("## Further reading")[2]
    assert "{cite" in closing.partition("## Summary")[0]


def test_every_reference_is_cited_in_a_chapter():
    text = "".join(chapter.path.read_text("utf-8") for chapter in CHAPTERS)
    cited = ",".join(re.findall(r"\{cite(?::t)?\}+`([\w,]+)`", text)).split(",")
    listed = re.findall(r"@\w+\{(\w+),", (SOURCES / "book" / "references.bib").read_text("utf-8"))
    assert sorted(listed) == sorted(set(cited))


@pytest.mark.parametrize(
    ("answer", "expected", "advice"),
    [
        (..., 2, "Replace the"),
        (3, 2, "too high"),
        ([1], [1, 2], "2 numbers"),
        ({"a", "b"}, {"a"}, "b should not"),
    ],
)
def test_a_check_says_what_is_wrong(answer, expected, advice):
    with pytest.raises(exercises.NotYet, match=advice):
        exercises.check(answer, expected, "")


def test_assignments_differ_repeat_and_keep_their_secrets(tmp_path):
    odd = '../é "); raise SystemExit #'
    assignments.make_assignments(["s1", odd], "term", tmp_path / "out", 2)
    keys, sheets = (
        [nbformat.read(path, 4) for path in sorted((tmp_path / "out" / folder).iterdir())]
        for folder in ("keys", "students")
    )
    answers = [key.cells[-1].outputs[0].text for key in keys]
    again = assignments.answer_key("s1", assignments.seed_for(" S1", "term"))
    assert answers[0] == again.cells[-1].outputs[0].text != answers[1]
    assert sheets[1].cells[2].outputs[0].text == f"For {odd}\n"
    assert not tagged(sheets[0], "key")
    assert all(c.source.endswith("...") and not c.outputs for c in tagged(sheets[0], "solution"))
    with pytest.raises(ValueError, match="exists"):
        assignments.make_assignments(["s1"], "term", tmp_path / "out", 1)


def test_rosters(tmp_path):
    (tmp_path / "a.txt").write_text("\ufeff s1 \n\n007\n", "utf-8")
    (tmp_path / "a.csv").write_text("Class list\n\nNumber;Room\ns1;1\n007;2\n")
    assert assignments.read_roster(tmp_path / "a.txt") == ["s1", "007"]
    assert assignments.read_roster(tmp_path / "a.csv", "number") == ["s1", "007"]
    with pytest.raises(ValueError, match="--column"):
        assignments.read_roster(tmp_path / "a.csv")
    (tmp_path / "a.txt").write_text("s1\nS1\n")
    with pytest.raises(ValueError, match="twice"):
        assignments.read_roster(tmp_path / "a.txt")
