"""The cells of a sweep that earlier releases saved."""

from typing import Any

FORMER_NAMES = {"near_zero": "lean", "near_zero_balanced": "lean_balanced"}  # of methods
_CURRENT_NAMES = {former: current for current, former in FORMER_NAMES.items()}


def upgraded(saved: dict[str, Any]) -> dict[str, Any]:
    """A saved cell of any version, as it would be saved today."""
    method = saved["cell"]["method"]
    cell = saved["cell"] | {"method": _CURRENT_NAMES.get(method, method)}
    # Version 1 does not say how its teacher was trained, so the bench never takes it for today's.
    training = None if saved["version"] == 1 else saved["training"]
    return saved | {"cell": cell, "training": training}


def as_formerly_saved(cell: dict[str, Any]) -> dict[str, Any]:
    """The description of a cell from which an earlier release made its file's name."""
    return cell | {"method": FORMER_NAMES.get(cell["method"], cell["method"])}
