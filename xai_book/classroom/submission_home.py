"""A new home for each run of a submission, and an environment that names nothing of the course."""

import os
import shutil
import site
import sys
from pathlib import Path

import matplotlib

from xai_book.build.execute import ONE_THREAD
from xai_lib.locations import PACKAGE

# What Python and its compiled packages need to start. Any other variable may name the course.
INHERITED = (
    *("LANG", "LC_ALL", "LC_CTYPE", "TZ", "PYTHONHOME", "PYTHONUTF8", "LD_LIBRARY_PATH"),
    *("DYLD_LIBRARY_PATH", "SYSTEMROOT", "WINDIR", "COMSPEC", "PATHEXT"),
)
SAME_FOR_ALL = ONE_THREAD | {"MPLBACKEND": "Agg", "PYTHONHASHSEED": "0", "USERNAME": "student"}


def furnish(home: Path) -> tuple[Path, dict[str, str]]:
    """Make the folders of an empty `home`. Returns the working folder and the environment."""
    work = home / "work"
    temporary = home / "tmp"
    settings = home / ".matplotlib"
    for folder in (work, temporary, settings):
        folder.mkdir()
    # Without this list, every submission that draws would first search the machine for fonts.
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, settings)
    return work, {
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **SAME_FOR_ALL,
        **dict.fromkeys(["HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"], str(home)),
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(temporary)),
        "PWD": str(work),
        "MPLCONFIGDIR": str(settings),
        "PATH": _program_path(),
        **_package_paths(),
    }


def _program_path() -> str:
    if sys.platform == "win32":  # there, conda's packages find their libraries by it
        return os.environ["PATH"]
    return os.pathsep.join([str(Path(sys.executable).parent), os.defpath])


def _package_paths() -> dict[str, str]:
    """Where packages are installed that Python would not find from another home."""
    entries = filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep))
    given = [Path(entry).resolve() for entry in entries]
    folders = [folder for folder in given if _holds_packages(folder)]
    paths = {"PYTHONPATH": os.pathsep.join(map(str, folders))}
    if site.getusersitepackages() in sys.path:
        paths["PYTHONUSERBASE"] = site.getuserbase()
    return paths


def _holds_packages(folder: Path) -> bool:
    """`xai_book` is always beside `xai_lib`, in a checkout as in an installed wheel."""
    return folder == PACKAGE.parent or any(folder.glob("*.dist-info"))
