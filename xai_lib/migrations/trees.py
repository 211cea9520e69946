"""Trees of earlier releases, as JSON or pickled, in today's form.

Version 1 predicted only classes, had other names for two keys, and did not name a test's kind.
Version 2 could ask for the first edition's wording of rules. All trees are now worded alike.
"""

from typing import Any

Record = dict[str, Any]

TARGET_OF_VERSION_1 = {"kind": "classes", "costs": []}
RENAMED_KEYS = {"counts": "stats", "estimate": "override"}
KIND_OF_TEST_WITH = {"threshold": "threshold", "edges": "intervals", "groups": "values"}


def upgraded(saved: Record) -> Record:
    """A tree's JSON document, of any version."""
    saved = {key: value for key, value in saved.items() if key != "merge_rules"}
    if saved["version"] == 1:
        saved["nodes"] = [_node_of_version_1(node) for node in saved["nodes"]]
        saved["target"] = TARGET_OF_VERSION_1
    return saved


def upgraded_pickle(fields: tuple[Any, ...]) -> tuple[Any, ...]:
    """The nodes, schema, classes and target of a pickled tree. Their number tells its age."""
    if len(fields) == 3:  # the first edition
        nodes, schema, classes = fields
        return [_node_of_version_1(node) for node in nodes], schema, classes, TARGET_OF_VERSION_1
    if len(fields) == 5:  # the target was an object, and a choice of wording came after it
        nodes, schema, classes, target, _ = fields
        return nodes, schema, classes, {"kind": target.kind, **vars(target)}
    return fields


def _node_of_version_1(old: Record) -> Record:
    node = {RENAMED_KEYS.get(key, key): value for key, value in old.items()}
    if "test" in node:
        kinds = (kind for key, kind in KIND_OF_TEST_WITH.items() if key in node["test"])
        node["test"] = node["test"] | {"kind": next(kinds, None)}
    return node
