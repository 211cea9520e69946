"""Data cards of versions 1 and 2, as those of today."""

from typing import Any


def upgraded(saved: dict[str, Any]) -> dict[str, Any]:
    if saved["version"] < 2:  # it did not look for one-hot columns
        saved = {"one_hot": [], **saved}
    if saved["version"] < 3:  # nobody counted the individuals, so nothing was pooled
        saved = {**saved, "min_count": None, "pooled": {}, "scattered": {}}
    return saved
