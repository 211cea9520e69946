"""Where a file could mean two things, it is refused, and the user is told how to decide."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from xai_lib.notices.notice import Notice, Refusal


def doubt(kind: str, *columns: str, **figures: Any) -> Refusal:
    """For code that sees only cells, and does not know which file they came from."""
    return Refusal(Notice(kind, columns, {"file": "The file", **figures}))


def in_file(refusal: Refusal, path: Path) -> Refusal:
    notice = refusal.notice
    return Refusal(replace(notice, figures={**notice.figures, "file": str(path)}))
