"""A pickle names each class by its module, and many of ours have moved since 0.1.

An attribute that a class has gained needs nothing here, if the class has a default for it. A tree
pickles itself as the records of its JSON, and is brought up to date as those are.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

MOVED_MODULES = {
    "xai_lib.extraction.rule_set": "xai_lib.papers.rule_set",
    "xai_lib.networks.growing": "xai_lib.papers.growing_network",
    "xai_lib.networks.teacher": "xai_lib.models.teacher",
    "xai_lib.tables.card": "xai_lib.cards.card",
    "xai_lib.tables.summary": "xai_lib.cards.summary",
    "xai_lib.trees.assistant": "xai_lib.papers.assistant",
    "xai_lib.trees.id3": "xai_lib.papers.id3",
}
RENAMED_IN_CARDS = {"_one_hot": "one_hot"}


def load_from_any_release(load: Callable[[], Any]) -> Any:
    """What `load` returns. If it misses a module of ours, it tries again with the old names."""
    try:
        return load()
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith("xai_lib."):
            raise
    with _old_names():
        return load()


def card_attributes(pickled: dict[str, Any]) -> dict[str, Any]:
    return {RENAMED_IN_CARDS.get(name, name): value for name, value in pickled.items()}


@contextmanager
def _old_names() -> Iterator[None]:
    """For a moment, today's modules answer to their old names too.

    pickle, joblib and skops all look there, and only the first lets a caller find the classes.
    """
    sys.modules.update({old: import_module(new) for old, new in MOVED_MODULES.items()})
    try:
        yield
    finally:
        for old in MOVED_MODULES:
            sys.modules.pop(old, None)
