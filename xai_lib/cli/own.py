"""Commands for a reader's own table and model. They need no part of the book."""

from argparse import ArgumentTypeError, Namespace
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
    from xai_lib.tables.card import DataCard
    from xai_lib.tables.files import column_named

    _require_suffix([args.out], ".html", ".htm")
    model = load_model(args.model, args.trust)
    known = (
        load_knowledge(args.data, model, target=args.target, **_reading(args, args.target))
        if args.data
        else DataCard.from_model(model, random_state=args.seed)
    )
    columns = known.schema.names if isinstance(known, DataCard) else list(known)
    as_typed = ("max_queries", "max_depth", "output", "focus", "threshold", "min_leaf_share")
    result = explaining.explain(
        model,
        known,
        args.max_leaves,
        args.seed,
        **{name: getattr(args, name) for name in as_typed},
        tests=args.tests,
        features=_columns(args.features, columns) or None,
        exclude=_columns(args.exclude, columns),
        class_weight=_class_weight(args.class_weight),
        sample_weight=args.sample_weight and column_named(args.sample_weight, columns),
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
    known = f"a card (.json), or {DATA}. Leave it out to use what the model records of its data"
    # With nargs="?", argparse would refuse a flag between the model and the table.
    add("data", metavar="[DATA_OR_CARD]", help=known).required = False
    add("--target", metavar="COLUMN", help="the labels, for a model that takes columns by position")
    add("--out", type=Path, default=Path("report.html"), help="default: report.html")
    add("--max-leaves", type=at_least(1), default=16, help="default: 16")
    add("--max-queries", type=at_least(100), default=400_000, help="default: 400000")
    add("--max-depth", type=_depth, default="auto", help="a number, none or auto (the default)")
    add(
        "--output",
        choices=["auto", "label", "probability", "value"],
        default="auto",
        help="what the tree copies (default: a regressor's value, or else the label)",
    )
    add(
        "--focus", metavar="CLASS", help="fit for this class's precision and recall, or probability"
    )
    add("--threshold", type=float, help="the model says the focus class from this probability on")
    add(
        "--tests",
        choices=["single", "pairs"],
        default="single",
        help="pairs: a question may be about two columns",
    )
    several: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    add("--features", **several, metavar="COLUMN", help="the tree may ask only about these")
    add("--exclude", **several, metavar="COLUMN", help="the tree may not ask about these")
    add("--min-leaf-share", type=float, default=0.0, metavar="SHARE", help="such as 0.02")
    add("--class-weight", **several, metavar="CLASS=WEIGHT", help="such as fraud=5, or balanced")
    add("--sample-weight", metavar="COLUMN", help="how much each row counts")
    add("--seed", type=at_least(0), default=0, help="default: 0")
    add("--rows", type=at_least(0), default=0, help="show this many rows on which the two disagree")
    add("--trust", **REPEATABLE, metavar="TYPE", help="accept this type in a .skops file")


def _depth(text: str) -> int | str | None:
    if text.lower() not in ("auto", "none") and not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, auto or none, not {text!r}")
    return int(text) if text.isdecimal() else {"auto": "auto", "none": None}[text.lower()]


def _columns(typed: list[str], columns: list[Any]) -> list[Any]:
    """Commas part names too, unless they are part of one."""
    from xai_lib.tables.files import column_named

    names = [name for text in typed for name in ([text] if text in columns else text.split(","))]
    return [column_named(name.strip(), columns) for name in names if name.strip()]


def _class_weight(typed: list[str]) -> dict[str, float] | str | None:
    if typed in ([], ["balanced"]):
        return "balanced" if typed else None
    try:
        return {name: float(weight) for name, weight in (text.rsplit("=", 1) for text in typed)}
    except ValueError:
        raise ValueError(
            f"--class-weight takes CLASS=WEIGHT, or balanced alone, not {' '.join(typed)}."
        ) from None


def _reading(args: Namespace, also_drop: str | None = None) -> dict[str, Any]:
    options = {name: getattr(args, name) for name in ("text", "decimal", "encoding", "sheet")}
    day_first = args.dates == "day-first" if args.dates else None
    return options | {"day_first": day_first, "drop": [*args.drop, *filter(None, [also_drop])]}


def _require_suffix(paths: list[Path], *suffixes: str) -> None:
    """Checked before the work. It also keeps a slip from overwriting the table."""
    for path in paths:
        if path.suffix.lower() not in suffixes:
            raise ValueError(f"--out {path} should end in {' or '.join(suffixes)}.")
