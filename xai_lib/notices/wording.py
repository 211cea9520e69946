"""The words for one kind of notice."""

from typing import NamedTuple


class Wording(NamedTuple):
    """A `fact` for every reader, and what to do about it in `python` and on the `command` line.

    Each is a template for `str.format`, which gets the notice's figures and its `columns`.
    """

    fact: str
    python: str = ""
    command: str = ""
