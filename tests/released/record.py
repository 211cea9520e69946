"""Run at a release, this writes the files that later releases must match.

python -m tests.released.record
"""

import json
from pathlib import Path

from xai_book.build.chapters import all_chapters
from xai_book.cli import make_parser

HERE = Path(__file__).parent


def commands():
    """argparse has no public way to list its commands or their flags."""
    parsers = make_parser()._subparsers._group_actions[0].choices  # noqa: SLF001
    return {
        name: sorted(parser._option_string_actions)  # noqa: SLF001
        for name, parser in parsers.items()
    }


def chapters():
    return {chapter.name: list(chapter.defaults) for chapter in all_chapters()}


def verdicts():
    from xai_book.build.site import current_ledger

    return {entry.claim.id: [entry.verdict, entry.holds] for entry in current_ledger()}


def write(name, entries):
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    write("commands", commands())
    write("chapters", chapters())
    write("verdicts", verdicts())
