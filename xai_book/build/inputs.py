"""What a chapter used as it ran: modules, files, folders and packages.

The kernel notes their names. The build compares each with a digest that it took before the run, so
a file that changes during the run makes the result stale.
"""

import hashlib
import os
import sys
from importlib.metadata import distributions, packages_distributions
from pathlib import Path
from typing import Any

from xai_lib.locations import DATA, PACKAGE, own_sweep

Digests = dict[str, str]  # by the name of a file, a folder or a package
OUR_PACKAGES = {"xai_lib": PACKAGE, "xai_book": Path(__file__).resolve().parents[1]}
CODE_SUFFIXES = (".py", ".pyi", ".js", ".css", ".html")
# The kernel never imports these, but they decide what it runs and what is kept of that.
RUNNERS = ("xai_book/build/chapters.py", "xai_book/build/execute.py")
_touched: set[str] = set()


def watch() -> None:
    """Called in the kernel, before the chapter's first cell."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.scandir", "os.listdir") and isinstance(arguments[0], str | Path):
            _touched.add(str(Path(arguments[0]).absolute()))

    sys.addaudithook(note)


def used() -> list[str]:
    """Called in the kernel, after its last cell."""
    modules = dict(sys.modules)
    ours = [module for name, module in modules.items() if name.startswith(tuple(OUR_PACKAGES))]
    sources = [vars(module).get("__file__") for module in ours]
    paths = {Path(os.path.normpath(path)) for path in [*_touched, *sources] if path}
    providers = packages_distributions()
    packages = {package for name in modules for package in providers.get(name, ())}
    return sorted({*RUNNERS, *filter(None, map(_name, paths)), *packages})


def digests() -> Digests:
    """Of all that a chapter could use."""
    by_name = {package.name: package.version for package in distributions()}
    for root in _roots().values():
        for path in (root, *root.rglob("*")):
            name = _name(path)
            if name and path.exists():
                by_name[name] = hashlib.sha256(_contents(path)).hexdigest()
    return by_name


def is_readers_result(name: str) -> bool:
    """Whether it names a cell of a sweep that the reader ran, and not one that we recorded."""
    return name.startswith("sweep/") and name.endswith(".json")


def _contents(path: Path) -> bytes:
    if path.is_dir():
        return repr(sorted(entry.name for entry in path.iterdir())).encode()
    return path.read_bytes()


def _roots() -> dict[str, Path]:
    """The data comes first, since a wheel keeps it inside the library."""
    return {"data": DATA, "sweep": own_sweep(), **OUR_PACKAGES}


def _name(path: Path) -> str | None:
    """Python lists a package's folders to import from them, which is no use of their contents."""
    for label, root in _roots().items():
        if path.is_relative_to(root):
            if label in OUR_PACKAGES and path.suffix not in CODE_SUFFIXES:
                return None
            return f"{label}/{path.relative_to(root).as_posix()}"
    return None
