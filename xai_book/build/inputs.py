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
    sources = [vars(m).get("__file__") for name, m in modules.items() if name.startswith("xai_lib")]
    paths = {Path(os.path.normpath(path)) for path in [*_touched, *filter(None, sources)]}
    providers = packages_distributions()
    packages = {package for name in modules for package in providers.get(name, ())}
    return sorted({*filter(None, map(_name, paths)), *packages})


def digests() -> Digests:
    """Of all that a chapter could use."""
    found = {package.name: package.version for package in distributions()}
    for root in _roots().values():
        for path in (root, *root.rglob("*")):
            if (name := _name(path)) and path.exists():
                listing = repr(sorted(p.name for p in path.iterdir())) if path.is_dir() else ""
                found[name] = hashlib.sha256(listing.encode() or path.read_bytes()).hexdigest()
    return found


def is_own_cell(name: str) -> bool:
    return name.startswith("sweep/") and name.endswith(".json")


def _roots() -> dict[str, Path]:
    """The data comes first, since a wheel keeps it inside the package."""
    return {"data": DATA, "sweep": own_sweep(), "xai_lib": PACKAGE}


def _name(path: Path) -> str | None:
    """Python lists the library's folders to import from them, which is no use of their contents."""
    for label, root in _roots().items():
        if path.is_relative_to(root):
            if label == "xai_lib" and path.suffix not in (".py", ".js", ".css", ".html"):
                return None
            return f"{label}/{path.relative_to(root).as_posix()}"
    return None
