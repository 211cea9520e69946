"""A tree as versioned JSON. Nodes are a flat list, parents before their children."""

from typing import Any

import numpy as np

from xai_lib.migrations.trees import upgraded
from xai_lib.storage import dump_document, open_document
from xai_lib.tables.feature import plain
from xai_lib.tables.schema import Schema
from xai_lib.trees import targets, tests
from xai_lib.trees.node import Node
from xai_lib.trees.targets import Target

VERSION = 3
Records = list[dict[str, Any]]


def to_json(root: Node, schema: Schema, classes: np.ndarray) -> str:
    body = {
        "schema": schema.to_dict(),
        "target": tests.to_dict(root.target),
        "classes": [plain(label) for label in classes],
        "class_type": classes.dtype.str,
        "nodes": flatten(root),
    }
    return dump_document("tree", VERSION, body)


def from_json(text: str | bytes) -> tuple[Node, Schema, np.ndarray]:
    with open_document(text, "tree", VERSION) as document:
        saved = upgraded(document)
        schema = Schema.from_dict(saved["schema"])
        classes = np.array(saved["classes"], dtype=saved["class_type"])
        target = targets.from_dict(saved["target"], len(classes))
        return nest(saved["nodes"], schema, target), schema, classes


def flatten(root: Node) -> Records:
    records = []
    for node, _ in root.walk():
        record: dict[str, Any] = {"stats": node.stats.tolist()}
        if node.override is not None:
            record["override"] = node.override.tolist()
        if node.test is not None:
            record |= {"test": tests.to_dict(node.test), "otherwise": node.otherwise}
        records.append(record)
    return records


def nest(records: Records, schema: Schema, target: Target) -> Node:
    """Undo `flatten`. Read backwards, a node's children are the last subtrees to be finished."""
    finished: list[Node] = []
    for record in reversed(records):
        node = _childless_node(record, schema, target)
        if node.test is not None:
            if len(finished) < node.test.n_branches:
                raise ValueError("a test lacks some of its branches.")
            node.children = [finished.pop() for _ in range(node.test.n_branches)]
        finished.append(node)
    if len(finished) != 1:
        raise ValueError("its nodes do not form one tree.")
    return finished[0]


def _childless_node(record: dict[str, Any], schema: Schema, target: Target) -> Node:
    node = Node(target, _finite(record["stats"]))
    if "override" in record or node.is_null:
        node.override = _finite(record["override"])
    if len(node.stats) != target.width or not target.fits(node.stats, node.prediction):
        raise ValueError("a node's statistics do not fit what the tree predicts.")
    if "test" in record:
        node.test = tests.from_dict(record["test"], schema)
        node.otherwise = record["otherwise"]
        if node.otherwise not in ("stop", "share", *range(node.test.n_branches)):
            raise ValueError(f"missing values are sent to the unknown {node.otherwise!r}.")
    return node


def _finite(values: list[float]) -> np.ndarray:
    array = np.array(values)
    if array.ndim != 1 or not np.isfinite(array).all():
        raise ValueError("a node does not hold a list of numbers.")
    return array
