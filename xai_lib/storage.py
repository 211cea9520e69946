"""What every saved file has in common: a format, a version, and being whole."""

import json
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file to write that then becomes `path`: a crash leaves the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{uuid.uuid4().hex}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def require_writable(path: Path) -> None:
    """To be called before the work whose result goes there."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir():
        raise ValueError(f"{path} cannot be written: it is a folder.")
    try:
        TemporaryFile(dir=folder).close()
    except OSError as error:
        raise ValueError(f"{path} cannot be written in {folder}: {error.strerror}.") from None


def write_whole(path: Path, text: str) -> None:
    with draft_of(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")


def dump_document(kind: str, version: int, body: dict[str, Any], readable: bool = False) -> str:
    document = {"format": f"xai-lib {kind}", "version": version, **body}
    return _laid_out(document, "\n") if readable else _one_line(document)


def _one_line(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _laid_out(value: Any, margin: str) -> str:
    """Indented, but with a list of plain values on one line, which `json` cannot do."""
    inner = margin + "  "
    if isinstance(value, dict) and value:
        parts = [f"{_one_line(key)}: {_laid_out(item, inner)}" for key, item in value.items()]
        return "{" + inner + f",{inner}".join(parts) + margin + "}"
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict | list):
        parts = [_laid_out(item, inner) for item in value]
        return "[" + inner + f",{inner}".join(parts) + margin + "]"
    return _one_line(value)


@contextmanager
def open_document(text: str | bytes, kind: str, version: int) -> Iterator[dict[str, Any]]:
    """Parse a saved document. Whatever goes wrong while it is read becomes one clear error."""
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"This {kind} is cut off or is not JSON: {error}") from None
    if not isinstance(document, dict) or document.get("format") != f"xai-lib {kind}":
        raise ValueError(f"This is not a {kind} saved by xai-lib.")
    if document.get("version") not in range(1, version + 1):
        raise ValueError(
            f"This {kind} has format version {document.get('version')!r}, and this release reads "
            f"up to version {version}. If a newer xai-lib saved it, upgrade."
        )
    try:
        yield document
    except KeyError as error:
        raise ValueError(f"This {kind} is damaged: it lacks {error}.") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise ValueError(f"This {kind} is damaged: {error}") from None
