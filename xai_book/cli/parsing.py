"""How a function becomes a command, and the kinds of argument that commands take."""

from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable, Mapping
from typing import Any

REPEATABLE: dict[str, Any] = {"action": "append", "default": []}
SEVERAL: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}


def add_command(
    commands: Any, action: Callable[[Namespace], None], options: Mapping[str, Any]
) -> Callable[..., Any]:
    """A command named and described by its function. Returns the way to add more arguments."""
    parser = commands.add_parser(action.__name__, help=action.__doc__, description=action.__doc__)
    parser.set_defaults(action=action)
    for flags, settings in options.items():
        parser.add_argument(*flags.split(), **settings)
    return parser.add_argument


def at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise ArgumentTypeError(f"expected a whole number, {least} or more, not {text!r}")
        return int(text)

    return whole_number
