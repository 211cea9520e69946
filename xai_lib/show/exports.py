"""A tree as a SQL query or a Python function that gives exactly its answers.

Both are flat lists of rules, since neither language takes a deep nesting.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xai_lib.arguments import require_choice
from xai_lib.show.dialects import Dialect, Python, Sql, one_type
from xai_lib.tables.feature import Feature, plain
from xai_lib.trees.conditions import Among
from xai_lib.trees.node import Node
from xai_lib.trees.targets import Classes, Scores
from xai_lib.trees.tree import Tree

MOST_SHARED_LEAVES = 900  # SQLite refuses a sum of 1,000 terms


def to_sql(tree: Tree, table: str, database: str | None) -> str:
    if database is not None:
        require_choice("database", database, ("sqlite", "duckdb"))
    sql, taken = Sql(tree.schema, database), {name.lower() for name in tree.schema.names}

    def name(text: str) -> str:
        return name(f"tree {text}") if text.lower() in taken else sql.name(text)

    def select(columns: list[str], source: str) -> str:
        return "SELECT t.*,\n" + ",\n".join(columns) + f"\nFROM {source} AS t"

    def by_rules(answer: Any) -> str:
        lines = [f"    WHEN {holds} THEN {answer(node)}" for holds, node in _rules(tree.root, sql)]
        return "\n".join(["  CASE", *lines, "  END"])

    labels = [sql.constant(label) for label in one_type([plain(own) for own in tree.classes])]
    shares = [name(f"probability of {label}") for label in tree.classes]
    if _shares_rows(tree):
        sums = ("\n    + ".join(terms) for terms in _weighted_sums(tree, sql))
        inner = select(
            [f"  {a} AS {b}" for a, b in zip(sums, shares, strict=True)], sql.name(table)
        )
        wins = [sql.all_of([f"{a} >= {b}" for b in shares[i + 1 :]]) for i, a in enumerate(shares)]
        best = sql.choice(list(zip(wins, labels, strict=True)), "NULL")
        return select([f"  {best} AS {name('prediction')}"], f"(\n{inner}\n)")
    if isinstance(tree.root.target, Scores):
        each = [by_rules(lambda n, k=k: sql.real(n.answer[k])) for k in range(len(shares))]
        return select([f"{a} AS {b}" for a, b in zip(each, shares, strict=True)], sql.name(table))
    answers = by_rules(lambda node: labels[node.label] if labels else sql.real(node.answer))
    return select([f"{answers} AS {name('prediction')}"], sql.name(table))


def to_python(tree: Tree) -> str:
    python, labels = Python(tree.schema), [plain(label) for label in tree.classes]
    asked = [tree.schema.features[j] for j in tree.columns_asked]
    lines = ["x = {", *(f"    {f.name!r}: {_reader(f)}(row[{f.name!r}])," for f in asked), "}"]
    if _shares_rows(tree):
        sums = (f"    ({' + '.join(terms)})," for terms in _weighted_sums(tree, python))
        lines += ["shares = [", *sums, "]", f"return {labels!r}[shares.index(max(shares))]"]
    else:
        for holds, node in _rules(tree.root, python):
            is_class = isinstance(node.target, Classes)
            answer = labels[node.label] if is_class else node.answer.tolist()
            lines += [f"if {holds}:", f"    return {answer!r}"]
    readers = (Path(__file__).parent / "readers.py").read_text("utf-8")
    return f"{readers}\n\ndef predict(row: dict):\n" + "".join(f"    {line}\n" for line in lines)


def _rules(node: Node, dialect: Dialect, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Node]]:
    """The first that holds decides. A row that stops at a question meets none of those below it."""
    conditions = node.conditions()
    for condition, child in zip(conditions, node.children, strict=True):
        holds = dialect.holds(condition)
        if condition.missing:
            others = [own for own in conditions if own is not condition]
            also = [] if isinstance(condition, Among) else [holds]
            holds = dialect.any_of([*also, dialect.has_no_branch(others)])
        yield from _rules(child, dialect, (*path, holds))
    if not node.children or node.otherwise == "stop":
        yield dialect.all_of(path), node


def _shares_rows(tree: Tree) -> bool:
    return any(node.otherwise == "share" for node, _ in tree.walk() if node.test)


def _weighted_sums(tree: Tree, dialect: Dialect) -> list[list[str]]:
    """The terms of each class's probability, in the tree's own order, so that ties fall alike."""
    if len(tree.root.leaves()) > MOST_SHARED_LEAVES:
        raise ValueError(
            "This tree shares a missing value between its branches, so its export is a sum over "
            f"the leaves, of which it may have {MOST_SHARED_LEAVES}. Prune it first."
        )

    def weights(node: Node, factors: tuple[str, ...]) -> Iterator[tuple[str, Node]]:
        conditions = node.conditions()
        if not conditions:
            yield " * ".join(factors), node
        for condition, child in reversed(list(zip(conditions, node.children, strict=True))):
            shared = dialect.has_no_branch(conditions), dialect.real(child.n_rows / node.n_rows)
            factor = dialect.choice([(dialect.holds(condition), "1"), shared], "0")
            yield from weights(child, (*factors, factor))

    leaves = list(weights(tree.root, ()))
    return [
        [f"{own} * {dialect.real(p)}" for own, leaf in leaves if (p := leaf.prediction[k])] or ["0"]
        for k in range(len(tree.classes))
    ]


def _reader(feature: Feature) -> str:
    if feature.kind == "category":
        is_text = any(isinstance(value, str) for value in feature.categories)
        return "text" if is_text else "code"
    return {"number": "number", "boolean": "code", "date": "moment", "duration": "seconds"}[
        feature.kind
    ]
