"""The tables that come with the book. `data/manifest.toml` says whose they are."""

import tomllib
from typing import Any

import pandas as pd

from xai_lib.locations import DATA


def manifest() -> dict[str, dict[str, Any]]:
    return tomllib.loads((DATA / "manifest.toml").read_text(encoding="utf-8"))


def load_dataset(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The features and the labels of a bundled table, such as "zoo" or "play_tennis".

    :param name: The table's name. A wrong one gets the list.
    :returns: A pandas table of features, and a Series of labels.
    """
    entries = manifest()
    if name not in entries:
        raise ValueError(f"There is no data set {name!r}. Choose from: {', '.join(entries)}.")
    entry = entries[name]
    table = pd.read_csv(DATA / entry["file"], index_col=entry.get("index"))
    table = table.astype(dict.fromkeys(entry.get("booleans", []), bool))
    for column in entry.get("category_codes", []):
        table[column] = table[column].astype(int).astype("category")
    return table.drop(columns=entry["target"]), table[entry["target"]]
