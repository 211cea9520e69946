"""A slide deck for each part, made from its chapters' own figures, findings, limits and quizzes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from itertools import accumulate, count, takewhile
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt
from markupsafe import Markup
from nbformat import NotebookNode

from xai_book.build.chapters import Chapter, tags
from xai_book.build.execute import Results, noted_with
from xai_book.build.pages import picture_html
from xai_book.markup import render
from xai_lib.locations import SOURCES
from xai_lib.show.inline import assets

POINTS_ELSEWHERE = re.compile(
    r"\b(next|last|later) (chapter|part)|\]\(|\b(chapter|part) [\dIV]", re.I
)
LEANS_ON_THE_LAST = re.compile(r"(And|So|That|Then|This)\b")
MOST_BESIDE = 620  # letters of findings that fit beside a plot
MOST_BELOW = 260  # and below a tree
KEYS = "Arrow keys turn the slides. A click enlarges a plot, and another fits it."


@dataclass(frozen=True)
class Slide:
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
    contents = yaml.safe_load((SOURCES / "book" / "_toc.yml").read_bytes())
    by_place = {}
    numbers = count(1)
    for part in contents["parts"]:
        patterns = [entry.get("glob") or entry["file"] for entry in part["chapters"]]
        if any(pattern.startswith("chapters/") for pattern in patterns):
            number = next(numbers) if part.get("numbered") else 0
            by_place[f"slides/part-{number}.html"] = Part(part["caption"], patterns)
    return by_place


def decks(results: Results) -> dict[str, str]:
    """One page for each part, by its place in the site. It needs no other file."""
    pages = {}
    for place, (title, patterns) in parts().items():
        slides = [Slide(title, _markdown(KEYS), over="Trees from Black Boxes")]
        for job, notebook in results:
            if any(fnmatch(f"chapters/{job.chapter.name}", pattern) for pattern in patterns):
                for _, of_cell in chapter_slides(job.chapter, notebook):
                    slides += [replace(slide, chapter=job.chapter, notes="") for slide in of_cell]
        pages[place] = deck_html(title, slides)
    return pages


def deck_html(title: str, slides: list[Slide], maths: bool = False) -> str:
    """With `maths`, the deck needs the site's copy of MathJax."""
    return render("slides.html", title=title, slides=slides, assets=assets(), maths=maths)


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
                    kept = [
                        point for point in sentences(text) if not POINTS_ELSEWHERE.search(point)
                    ]
                    slides.append(Slide("To remember", _bullets(kept), notes=text))
        yield cell, [*slides, *_from_outputs(cell.get("outputs", []), heading)]


def _from_outputs(outputs: list[NotebookNode], heading: str) -> Iterator[Slide]:
    """A picture keeps what its cell goes on to say of it."""
    notes = [noted_with(output) for output in outputs]
    for place, (output, noted) in enumerate(zip(outputs, notes, strict=True)):
        finding = noted.get("finding")
        if "figure" in noted:
            caption = Markup('<p class="caption">{}</p>').format(noted["figure"]["caption"])
            room = MOST_BELOW if "text/html" in output.data else MOST_BESIDE
            comments = _comments(notes[place + 1 :], room)
            yield Slide(heading, f"{caption}{comments}", picture_html(output))
        elif "playable" in noted:
            yield Slide(heading, picture=picture_html(output))
        elif "quiz" in noted:
            _, options = noted["quiz"]
            replies = "\n".join(f"- *{text}*: {why}" for text, (_, why) in options)
            advice = f"Take a vote before you open an answer.\n\n{replies}"
            yield Slide("A question", output.data["text/html"], notes=advice)
        elif finding and finding["title"] and finding["holds"]:
            yield Slide(finding["title"], _markdown(finding["text"]), over="We found")


def _comments(notes: list[dict[str, Any]], room: int) -> str:
    """The findings up to the next picture or table, as far as there is room."""
    before_another = takewhile(lambda noted: not {"figure", "table"} & set(noted), notes)
    findings = [noted["finding"] for noted in before_another if "finding" in noted]
    texts = [finding["text"] for finding in findings if finding["holds"] and not finding["title"]]
    lengths = accumulate(map(len, texts))
    fitting = [text for text, length in zip(texts, lengths, strict=True) if length <= room]
    return _markdown("\n\n".join(fitting))


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.?])\s+(?=[A-Z`*\[])", " ".join(text.split()))


def without_citations(markdown: str) -> str:
    return re.sub(r"\s*\{cite\}`[^`]*`", "", markdown)


def without_links(html: str) -> str:
    return re.sub(r"</?a\b[^>]*>", "", html)


def _bullets(points: list[str]) -> str:
    """One that leans on the sentence before it stays with that."""
    text = ""
    for point in points:
        text += f" {point}" if text and LEANS_ON_THE_LAST.match(point) else f"\n- {point}"
    return _markdown(text)


def _markdown(text: str) -> str:
    """Citations and equations' numbers are the book's, and a link keeps only its words."""

    def in_italics(maths: re.Match[str]) -> str:
        return re.sub(r"\^(\w)", r"<sup>\1</sup>", f"<i>{maths[1]}</i>")

    text = without_citations(re.sub(r"\{eq\}`[^`]*`", "the equation", text))
    text = re.sub(r"\$([^$\\]+)\$", in_italics, text)
    return without_links(MarkdownIt().render(text))
