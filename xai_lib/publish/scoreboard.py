"""What the book gathers from all its chapters: the ledger, the headlines and the cover picture."""

import csv
import io
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from nbformat import NotebookNode

from xai_lib.publish.execute import Job, records
from xai_lib.publish.pages import figure_html
from xai_lib.show.markup import part
from xai_lib.studies.claims import COLUMNS, SOURCES, VERDICTS, Entry, Measurement, judge_all
from xai_lib.tables.datasets import manifest

Results = Sequence[tuple[Job, NotebookNode]]


def gather_ledger(results: Results) -> tuple[list[Entry], dict[str, str]]:
    """Every claim with its verdict, and the page that holds each one's evidence."""
    measurements, pages = {}, {}
    for job, notebook in results:
        for _, claims in records(notebook, "claims"):
            for name, saved in claims.items():
                if name in measurements:
                    raise ValueError(f"The claim {name} is measured twice.")
                measurements[name] = _noting_changes(Measurement(**saved), job)
                pages[name] = f"chapters/{job.chapter.name}.html"
    return judge_all(measurements), pages


def claims_csv(entries: Sequence[Entry]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(entry.as_row() for entry in entries)
    return text.getvalue()


def claims_text(entries: Sequence[Entry]) -> str:
    lines = []
    for source, title in SOURCES.items():
        lines += ["", title]
        for entry in _of(source, entries):
            claim = entry.claim
            values = (
                f" Published {claim.published}, ours {entry.measured}." if entry.measured else ""
            )
            lines.append(f"  {entry.verdict:<16} {claim.id}: {claim.claim}.{values}")
            if entry.verdict != "reproduced":
                lines.append(f"  {'':<16} {entry.reason}")
    counts = Counter(entry.verdict for entry in entries)
    return "\n".join([*lines[1:], "", ", ".join(f"{counts[v]} {v}" for v in VERDICTS)])


def fragments(results: Results, entries: list[Entry], pages: Mapping[str, str]) -> dict[str, str]:
    """Markdown that the front page and the scoreboard include, by file name."""
    sources = {title: _of(source, entries) for source, title in SOURCES.items()}
    sections = [f"## {t}\n\n{part('ledger', own, pages, '')}" for t, own in sources.items()]
    return {
        "ledger.md": "\n\n".join(sections),
        "tally.md": str(part("tally", sources, VERDICTS)),
        "headlines.md": _headlines(results),
        "cover.md": _cover(results),
        "credits.md": "\n".join(
            f"- **{entry['title']}**. {entry['credit']}. From {entry['origin']}."
            for entry in manifest().values()
        ),
    }


def _noting_changes(measurement: Measurement, job: Job) -> Measurement:
    if not job.changed:
        return measurement
    changes = ", ".join(f"{name} = {value!r}" for name, value in job.changed.items())
    return replace(measurement, note=f"{measurement.note} Run with {changes}.".strip())


def _of(source: str, entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.claim.source == source]


def _headlines(results: Results) -> str:
    cards = [
        f":::{{grid-item-card}} {noted['title']}\n:link: chapters/{job.chapter.name}\n"
        f":link-type: doc\n:link-alt: {job.chapter.title}\n\n{noted['text']}\n\n"
        f"*Chapter {job.chapter.number}: {job.chapter.title}*\n:::"
        for job, notebook in results
        for _, noted in records(notebook, "finding")
        if noted["title"] and noted["holds"]
    ]
    return "\n".join(
        ["::::{grid} 1 1 2 2\n:gutter: 3\n:class-container: headlines\n", *cards, "::::"]
    )


def _cover(results: Results) -> str:
    for _, notebook in results:
        for cell, noted in records(notebook, "figure"):
            if noted["cover"]:
                output = next(o for o in cell.outputs if noted == o.metadata.xai.get("figure"))
                return figure_html(output.data["image/svg+xml"], noted)
    return ""
