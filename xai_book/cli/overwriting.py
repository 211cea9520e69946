"""No command writes over a file that it was given to read."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """To be called before any work. A link to an input, or another spelling of it, counts too."""
    existing_inputs = [path for path in inputs if path.exists()]
    for output in filter(Path.exists, outputs):
        for source in existing_inputs:
            if output.samefile(source):
                raise ValueError(
                    f"Writing {output} would overwrite {source}, which this command reads. "
                    "Choose another name for the output."
                )


def files_among(settings: Iterable[Sequence[str | None]]) -> list[Path]:
    """The values of these pairs of a name and a value that are files."""
    values = map(os.path.expanduser, [value for _, value in settings if value])
    return list(map(Path, filter(os.path.isfile, values)))


@contextmanager
def files_read() -> Iterator[list[Path]]:
    """Once the block has ended, the list holds the files that it opened, and all imported ones."""
    paths: list[Path] = []
    listening = True

    def note(event: str, arguments: tuple[object, ...]) -> None:
        if listening and event == "open" and isinstance(arguments[0], str | os.PathLike):
            paths.append(Path(arguments[0]))

    sys.addaudithook(note)  # a hook cannot be taken off again
    try:
        yield paths
    finally:
        listening = False
    # Python may have opened only a module's compiled copy.
    sources = (
        vars(module).get("__file__")
        for module in list(sys.modules.values())
        if hasattr(module, "__dict__")
    )
    paths += [Path(source) for source in sources if isinstance(source, str)]
