"""No command writes over a file that it was given to read."""

from collections.abc import Iterable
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
