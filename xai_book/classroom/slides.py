"""A slide deck for each part, made from its chapters' own figures, findings, limits and quizzes."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch
from itertools import accumulate, count, takewhile
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat import NotebookNode

from xai_book.build.chapters import Chapter, tags
from xai_book.build.pages import picture_html
from xai_book.build.scoreboard import Results
from xai_lib.locations import SOURCES
from xai_lib.show.inline import assets
from xai_lib.show.markup import render

POINTS_ELSEWHERE = re.compile(
    r"\b(next|last|later) (chapter|part)|\]\(|\b(chapter|part) [\dIV]", re.I
)
MOST_BESIDE, MOST_BELOW = 620, 260  # letters of findings that fit beside a plot, and below a tree


class Slide(NamedTuple):
    """A `picture` has the `text` beside or below it. A line `over` the heading makes a title."""

    heading: str
    text: str = ""
    picture: str = ""
    over: str = ""
    chapter: Chapter | None = None
    notes: str = ""  # for the speaker


class Part(NamedTuple):
    title: str
    patterns: list[str]  # of its chapters' names


def parts() -> dict[str, Part]:
    """Each part that has chapters, by its deck's place in the site. One with no number is 0."""
    contents, found = yaml.safe_load((SOURCES / "book" / "_toc.yml").read_bytes()), {}
    numbers = count(1)
    for part in contents["parts"]:
        patterns = [entry.get("glob") or entry["file"] for entry in part["chapters"]]
        if any(pattern.startswith("chapters/") for pattern in patterns):
            number = next(numbers) if part.get("numbered") else 0
            found[f"slides/part-{number}.html"] = Part(part["caption"], patterns)
    return found


def decks(results: Results) -> dict[str, str]:
    """One page for each part, by its place in the site. It needs no other file."""
    pages = {}
    for place, (title, patterns) in parts().items():
        hint = _markdown(
            "Arrow keys turn the slides. A click enlarges a plot, and another fits it."
        )
        slides = [Slide(title, hint, over="Trees from Black Boxes")]
        for job, notebook in results:
            if any(fnmatch(f"chapters/{job.chapter.name}", pattern) for pattern in patterns):
                for _, own in chapter_slides(job.chapter, notebook):
                    slides += [slide._replace(chapter=job.chapter, notes="") for slide in own]
        pages[place] = render(
            "slides.html", title=title, slides=slides, assets=assets(), maths=False
        )
    return pages


def chapter_slides(
    chapter: Chapter, notebook: NotebookNode
) -> Iterator[tuple[NotebookNode, list[Slide]]]:
    """Each cell before the exercises, with the slides that it gives."""
    heading = chapter.title
    for cell in notebook.cells:
        slides = []
        if "aims" in tags(cell):
            aims = _markdown(cell.source.partition("\n\n")[0])
            slides.append(Slide(heading, aims, over=f"Chapter {chapter.number}"))
        elif cell.cell_type == "markdown":
            _, *sections = re.split(r"^## (.+)", cell.source, flags=re.MULTILINE)
            for heading, text in zip(sections[::2], sections[1::2], strict=True):
                if heading == "Exercises":
                    return
                if heading == "Strengths and limits":
                    ask = "Ask the room for a limit before you show these."
                    slides.append(Slide(heading, _bullets(sentences(text)), notes=ask))
                if heading == "Summary":
                    kept = [own for own in sentences(text) if not POINTS_ELSEWHERE.search(own)]
                    slides.append(Slide("To remember", _bullets(kept), notes=text))
        yield cell, [*slides, *_from_outputs(cell.get("outputs", []), heading)]


def _from_outputs(outputs: list[NotebookNode], heading: str) -> Iterator[Slide]:
    """A picture keeps what its cell goes on to say of it."""
    notes = [output.get("metadata", {}).get("xai", {}) for output in outputs]
    for place, (output, noted) in enumerate(zip(outputs, notes, strict=True)):
        if about := noted.get("figure"):
            caption = Markup('<p class="caption">{}</p>').format(about["caption"])
            room = MOST_BELOW if "text/html" in output.data else MOST_BESIDE
            yield Slide(
                heading, f"{caption}{_comments(notes[place + 1 :], room)}", picture_html(output)
            )
        elif "playable" in noted:
            yield Slide(heading, picture=picture_html(output))
        elif "quiz" in noted:
            replies = "\n".join(f"- *{text}*: {why}" for text, (_, why) in noted["quiz"][1])
            advice = f"Take a vote before you open an answer.\n\n{replies}"
            yield Slide("A question", output.data["text/html"], notes=advice)
        elif (found := noted.get("finding")) and found["title"] and found["holds"]:
            yield Slide(found["title"], _markdown(found["text"]), over="We found")


def _comments(notes: list[dict[str, Any]], room: int) -> str:
    """The findings up to the next picture or table, as far as there is room."""
    before_another = takewhile(lambda noted: not {"figure", "table"} & set(noted), notes)
    findings = [noted["finding"] for noted in before_another if "finding" in noted]
    texts = [own["text"] for own in findings if own["holds"] and not own["title"]]
    lengths = accumulate(map(len, texts))
    return _markdown("\n\n".join(t for t, n in zip(texts, lengths, strict=True) if n <= room))


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?])\s+(?=[A-Z`*\[])", " ".join(text.split()))


def _bullets(points: list[str]) -> str:
    """One that leans on the sentence before it stays with that."""
    leaning = re.compile(r"(And|So|That|Then|This)\b")
    return _markdown(
        "".join(f" {s}" if i and leaning.match(s) else f"\n- {s}" for i, s in enumerate(points))
    )


def _markdown(text: str) -> str:
    """Citations and equations' numbers are the book's, and a link keeps only its words."""
    text = re.sub(r"\s*\{cite\}`[^`]*`", "", re.sub(r"\{eq\}`[^`]*`", "the equation", text))
    text = re.sub(
        r"\$([^$\\]+)\$", lambda m: re.sub(r"\^(\w)", r"<sup>\1</sup>", f"<i>{m[1]}</i>"), text
    )
    return re.sub(r"</?a\b[^>]*>", "", MarkdownIt().render(text))
