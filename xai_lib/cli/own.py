"""Commands for a reader's own table and model. They need no part of the book."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from xai_lib.cli.options import REPEATABLE, add_command, at_least

DATA = "a CSV or TSV file, perhaps gzipped; an Excel file; or a Parquet file"
READING: dict[str, dict[str, Any]] = {
    "--drop": REPEATABLE | {"metavar": "COLUMN", "help": "leave this column out"},
    "--text": REPEATABLE
    | {"metavar": "COLUMN", "help": "read this column as categories, as typed"},
    "--decimal": {
        "choices": [".", ","],
        "metavar": "MARK",
        "help": "if 1,234 could be two numbers",
    },
    "--dates": {"choices": ["day-first", "month-first"], "help": "if 01/02/2024 could be two days"},
    "--encoding": {"help": "such as cp1252, for text that is not Unicode"},
    "--sheet": {"help": "if an Excel file has several"},
}


def tree(args: Namespace) -> None:
    """Grow a tree on a table, and print it."""
    from xai_lib import AssistantClassifier, ID3Classifier
    from xai_lib.show.lettering import printable
    from xai_lib.storage import write_whole
    from xai_lib.tables.cautions import features_and_labels
    from xai_lib.tables.files import column_named, read_table
    from xai_lib.trees.wording import fallbacks

    _require_suffix(args.out, ".svg", ".json")
    table = read_table(args.data, args.target, **_reading(args))
    X, y = features_and_labels(table, column_named(args.target, table))
    learner = ID3Classifier if args.learner == "id3" else AssistantClassifier
    grown = learner(max_depth=args.max_depth).fit(X, y).tree_
    for path in args.out:
        write_whole(path, grown.to_svg() if path.suffix.lower() == ".svg" else grown.to_json())
    print(*map(printable, [*str(grown).splitlines(), *fallbacks(grown.root)]), sep="\n")


def card(args: Namespace) -> None:
    """Write a data card: a summary of a table that can stand in for its rows."""
    from xai_lib.tables.card import REVEALS, DataCard
    from xai_lib.tables.files import read_table

    _require_suffix([args.out], ".json")
    made = DataCard.from_data(read_table(args.data, args.target, **_reading(args, args.target)))
    made.save(args.out)
    n_rows = sum(cluster.n_rows for cluster in made.clusters)
    print(f"{args.out} describes {n_rows:,} rows and {len(made.schema)} columns. {REVEALS}")


def explain(args: Namespace) -> None:
    """Explain a model with a small tree, in a report that anyone can open."""
    from xai_lib.networks.stored import load_knowledge, load_model
    from xai_lib.surrogate import explaining

    _require_suffix([args.out], ".html", ".htm")
    model = load_model(args.model, args.trust)
    known = load_knowledge(args.data, model, target=args.target, **_reading(args, args.target))
    result = explaining.explain(
        model, known, args.max_leaves, args.seed, max_queries=args.max_queries
    )
    result.save(args.out, args.rows)
    print(f"{result.fidelity}\nThe report is at {args.out}")


def add_commands(commands: Any) -> None:
    add = add_command(commands, tree, READING)
    add("data", metavar="DATA", help=DATA)
    add("--target", metavar="COLUMN", required=True, help="the column to predict")
    add("--learner", choices=["id3", "assistant"], default="assistant", help="default: assistant")
    add("--max-depth", type=at_least(0), help="the most questions on a path")
    add("--out", **REPEATABLE, type=Path, help="also save the tree, as .svg or .json")

    add = add_command(commands, card, READING)
    add("data", metavar="DATA", help=DATA)
    add("--target", metavar="COLUMN", help="the labels, which are left out")
    add("--out", type=Path, default=Path("card.json"), help="default: card.json")

    add = add_command(commands, explain, READING)
    models = "a .skops, .joblib or .pkl file, or module:function"
    add(
        "model", metavar="MODEL", help=f"{models}. The last three run code: use only what you trust"
    )
    add("data", metavar="DATA_OR_CARD", help=f"a card (.json), or {DATA}")
    add("--target", metavar="COLUMN", help="the labels, for a model that takes columns by position")
    add("--out", type=Path, default=Path("report.html"), help="default: report.html")
    add("--max-leaves", type=at_least(1), default=16, help="default: 16")
    add("--max-queries", type=at_least(100), default=400_000, help="default: 400000")
    add("--seed", type=at_least(0), default=0, help="default: 0")
    add("--rows", type=at_least(0), default=0, help="show this many rows on which the two disagree")
    add("--trust", **REPEATABLE, metavar="TYPE", help="accept this type in a .skops file")


def _reading(args: Namespace, also_drop: str | None = None) -> dict[str, Any]:
    options = {name: getattr(args, name) for name in ("text", "decimal", "encoding", "sheet")}
    day_first = args.dates == "day-first" if args.dates else None
    return options | {"day_first": day_first, "drop": [*args.drop, *filter(None, [also_drop])]}


def _require_suffix(paths: list[Path], *suffixes: str) -> None:
    """Checked before the work. It also keeps a slip from overwriting the table."""
    for path in paths:
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"--out {path} should end in {' or '.join(suffixes)}.")
