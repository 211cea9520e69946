"""An explanation as JSON with no rows in it, and back."""

import json
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
import pandas as pd

from xai_lib.models.outputs import Output
from xai_lib.storage import dump_document, open_document
from xai_lib.surrogate.measuring.drift import Histogram
from xai_lib.surrogate.measuring.fidelity import Fidelity
from xai_lib.surrogate.measuring.stability import Stability
from xai_lib.surrogate.provenance import Provenance
from xai_lib.surrogate.why.neighbourhood import Neighbourhood
from xai_lib.tables.feature import plain
from xai_lib.trees.tree import Tree

if TYPE_CHECKING:
    from xai_lib.surrogate.explanation import Explanation

VERSION = 2
Kind = TypeVar("Kind")


def dump(own: "Explanation") -> str:
    figures = {
        "about": own._about,
        "output": own._output,
        "queries": own.queries,
        "warnings": own.warnings,
        "fidelity": own.fidelity,
        "sizes": own.sizes.to_frame(),
        "omitted": own.omitted,
        "stability": own._stability,
        "histograms": own._histograms,
    }
    rest = {"choices": own._near.to_dict(own._shown), "tree": json.loads(own.tree.to_json())}
    return dump_document("explanation", VERSION, packed(figures) | rest)


def restore(own: "Explanation", text: bytes) -> None:
    """Fill an empty explanation."""
    with open_document(text, "explanation", VERSION) as saved:
        own._tree, own.queries = Tree.from_json(json.dumps(saved["tree"])), saved["queries"]
        own.warnings, own._about = list(saved["warnings"]), Provenance(**saved["about"])
        own._output = rebuilt(Output, saved["output"])
        own.fidelity = rebuilt(Fidelity, saved["fidelity"])
        own.sizes = unpacked(saved["sizes"]).iloc[:, 0]
        own.omitted = unpacked(saved["omitted"])
        own._stability = saved["stability"] and rebuilt(Stability, saved["stability"])
        own._histograms = [bins and Histogram(**bins) for bins in saved["histograms"]]
        own._near = Neighbourhood.from_dict(saved["choices"], own.tree.schema)
        own._shown = own.tree.schema.names


def packed(value: Any) -> Any:
    """JSON has no NaN, no infinity and no table, so each is wrapped in a dict that names it."""
    if isinstance(value, pd.DataFrame):
        axes = {"index": value.index, "columns": value.columns}
        labels = {key: [axis.name, list(axis)] for key, axis in axes.items()}
        return {"table": packed(labels | {"cells": [list(own) for _, own in value.items()]})}
    if isinstance(value, dict):
        return {key: packed(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [packed(item) for item in value]
    if hasattr(value, "__dataclass_fields__"):
        return {field.name: packed(getattr(value, field.name)) for field in fields(value)}
    value = value if value is None else plain(value)
    return {"number": str(value)} if isinstance(value, float) and not np.isfinite(value) else value


def unpacked(saved: Any) -> Any:
    if isinstance(saved, list):
        return [unpacked(item) for item in saved]
    if not isinstance(saved, dict):
        return saved
    if list(saved) == ["number"]:
        return float(saved["number"])
    if list(saved) != ["table"]:
        return {key: unpacked(item) for key, item in saved.items()}
    table = unpacked(saved["table"])
    index, columns = (pd.Index(table[key][1], name=table[key][0]) for key in ("index", "columns"))
    return pd.DataFrame(dict(enumerate(table["cells"])), index).set_axis(columns, axis=1)


def rebuilt(kind: type[Kind], saved: dict[str, Any]) -> Kind:
    """A dataclass whose lists were tuples."""
    return kind(**{k: tuple(v) if isinstance(v, list) else v for k, v in unpacked(saved).items()})
