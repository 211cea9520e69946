"""The twelve weeks of `book/course.toml`, as a plan and as a deck each."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from xai_book.build.chapters import Chapter, all_chapters, tags
from xai_book.build.references import EQUATION, with_equation_numbers
from xai_book.build.scoreboard import Results
from xai_book.classroom.slides import Slide, chapter_slides, sentences
from xai_lib.locations import SOURCES
from xai_lib.show.inline import assets
from xai_lib.show.markup import render

KEYS = "Arrow keys turn the slides. N shows the speaker's notes. A second window follows this one."
MOST_BEFORE, MOST_AFTER = 260, 200  # letters of prose around an equation on its slide
MOST_LINES, LETTERS_IN_A_LINE = 15, 80
EXPLAINS_SYMBOLS = re.compile(r"(where|Here|with|The \$|\$|rules)")
Entry = Mapping[str, Any]


def weeks() -> dict[str, Entry]:
    """By the place of each one's deck in the site."""
    course = tomllib.loads((SOURCES / "book" / "course.toml").read_text("utf-8"))
    return {f"slides/week-{i}.html": week for i, week in enumerate(course["week"], start=1)}


def plan() -> str:
    """The guide's part on each week, in Markdown."""
    chapters, parts = {chapter.number: chapter for chapter in all_chapters()}, []
    for number, (place, week) in enumerate(weeks().items(), start=1):
        own = [chapters[c["number"]] for c in week["chapter"] if c["number"] in chapters]
        links = "; ".join(f"[{c.number}. {c.title}](chapters/{c.name}.ipynb)" for c in own)
        lines = {
            "Chapters": links,
            "Read": week["read"],
            "Lab": week["lab"],
            "Set": week.get("set"),
            "Due": week.get("due"),
        }
        listed = "\n".join(f"- *{name}:* {text}" for name, text in lines.items() if text)
        deck = f'<a href="{place}">The slides</a>.'
        parts.append(f"**Week {number}. {week['title']}.** {week['aim']} {deck}\n\n{listed}")
    return "\n\n".join(parts)


def decks(results: Results) -> dict[str, str]:
    built, pages = {job.chapter.number: (job.chapter, notebook) for job, notebook in results}, {}
    for number, (place, week) in enumerate(weeks().items(), start=1):
        opening = _html(f"{week['aim']}\n\n{KEYS}")
        slides = [Slide(week["title"], opening, over=f"Week {number}", notes=_html(week["notes"]))]
        for entry in (own for own in week["chapter"] if own["number"] in built):
            chapter, notebook = built[entry["number"]]
            slides += [s._replace(chapter=chapter) for s in _lecture(chapter, notebook, entry)]
        title = f"Week {number}. {week['title']}"
        pages[place] = render(
            "slides.html", title=title, slides=slides, assets=assets(), maths=True
        )
    return pages


def _lecture(chapter: Chapter, notebook: NotebookNode, entry: Entry) -> Iterator[Slide]:
    """A part's slides, with the equations and the worked step. The prose becomes the notes."""
    prose, heading = "", chapter.title
    for cell, slides in chapter_slides(chapter, notebook):
        if cell.cell_type == "markdown" and "aims" not in tags(cell):
            opening, *sections = re.split(r"^##? (.+)", cell.source, flags=re.MULTILINE)
            titles, texts = [heading, *sections[::2]], [opening, *sections[1::2]]
            for heading, prose in zip(titles, texts, strict=True):
                yield from _equations(heading, prose, entry)
                if heading == entry["after"] and heading in sections[::2]:
                    yield _worked(entry)
        for slide in slides:
            yield slide._replace(notes=_html(slide.notes or _without_equations(prose)))


def _equations(heading: str, text: str, entry: Entry) -> Iterator[Slide]:
    """Passages share a slide as far as they fit. The worked step follows its own equation."""
    passages, shown, notes = list(_passages(text)), "", ""
    for i, (passage, prose) in enumerate(passages):
        shown, notes = f"{shown}\n\n{passage}", f"{notes}\n\n{prose}"
        worked = f"$$ ({entry['after']})" in passage
        if (
            worked
            or i + 1 == len(passages)
            or _lines(f"{shown}\n\n{passages[i + 1][0]}") > MOST_LINES
        ):
            yield Slide(heading, _html(shown), notes=_html(notes))
            yield from [_worked(entry)] * worked
            shown = notes = ""


def _passages(text: str) -> Iterator[tuple[str, str]]:
    """Each run of equations, with the words that lead to it and those that name its symbols.

    Beside it comes all the prose around it.
    """
    blocks = [*re.split(r"\n\s*\n", text.strip()), ""]
    start, close = 0, list[str]()
    for i, block in enumerate(blocks):
        if not EQUATION.fullmatch(block):
            start = i + 1
        elif not EQUATION.fullmatch(after := blocks[i + 1]):
            before = blocks[start - 1] if start else ""
            unsaid = [own for own in sentences(before) if own not in close]
            lead = _fitting(unsaid[::-1], MOST_BEFORE)[::-1]
            close = _fitting(sentences(after), MOST_AFTER) if EXPLAINS_SYMBOLS.match(after) else []
            shown = "\n\n".join([" ".join(lead), *blocks[start : i + 1], " ".join(close)])
            leads_on = EQUATION.search("".join(blocks[i + 1 : i + 3]))
            yield shown, f"{before} …" if leads_on else f"{before} …\n\n{after}"


def _lines(text: str) -> float:
    """About how many lines of a slide it fills. Sums, fractions and second rows are tall."""
    equations = [tex for tex, _ in EQUATION.findall(text)]
    tall = sum(
        (1 + tex.count(r"\\")) * (2.6 if re.search("sum|frac|prod|int", tex) else 1.6)
        for tex in equations
    )
    paragraphs = filter(str.strip, EQUATION.sub("", text).split("\n\n"))
    return tall + sum(len(own) // LETTERS_IN_A_LINE + 2 for own in paragraphs)


def _worked(entry: Entry) -> Slide:
    steps = "".join(f"\n1. {step}" for step in entry["steps"])
    return Slide("A step by hand", _html(f"{entry['task']}\n{steps}"), notes=_html(entry["notes"]))


def _fitting(parts: list[str], room: int) -> list[str]:
    """The first, and as many more as there is room for."""
    return [own for i, own in enumerate(parts) if not i or len(" ".join(parts[: i + 1])) <= room]


def _without_equations(text: str) -> str:
    return EQUATION.sub("…", text)


def _html(text: str) -> str:
    """Maths is left for MathJax. A citation keeps its key's name and year, and a link its words."""

    def maths(tex: str, options: Mapping[str, Any]) -> str:
        return str(Markup(r"\[{}\]" if options["display_mode"] else r"\({}\)").format(escape(tex)))

    text = re.sub(r"\s*\{cite\}`[^`]*`", "", with_equation_numbers(text))
    text = re.sub(r"\{cite:t\}`([a-z]+)(\d*)\w*`", lambda m: f"{m[1].title()} ({m[2]})", text)
    parser = MarkdownIt().enable("table").use(dollarmath_plugin, renderer=maths)
    return re.sub(r"</?a\b[^>]*>", "", parser.render(text))
