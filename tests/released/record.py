"""Run at a release, this writes the files that later releases must match.

python -m tests.released.record
"""

import inspect
import json
import warnings
import zlib
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path

import numpy as np
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai
from tests.conftest import make_loans

HERE = Path(__file__).parent
RESULTS = {
    "Explanation": "surrogate.explanation",
    "Fidelity": "surrogate.agreement",
    "Why": "surrogate.counterfactuals",
    "Synthesis": "synthesis.by_class",
}
HELPERS = {
    "page": "figure finding game in_words ledger mean_and_spread play points say show_source table",
    "exercises": "check quiz",
}


def tables():
    names = ["zoo", "play_tennis", "lymphography", "cleveland", "breast_cancer"]
    return {name: xai.load_dataset(name) for name in names} | {"loans": make_loans()}


def trees():
    learners = {
        "id3": xai.ID3Classifier(),
        "assistant": xai.AssistantClassifier(),
        "unpruned": xai.AssistantClassifier(min_gain=0, prune=False),
        "intervals": xai.AssistantClassifier(5, min_gain=0, prune=False),
        "pruned intervals": xai.AssistantClassifier(5, min_gain=0),
    }
    for name, (X, y) in tables().items():
        for title, learner in learners.items():
            with warnings.catch_warnings(action="ignore"):
                yield f"{name}, {title}", learner.fit(X, y).tree_, X
        numbers = X.select_dtypes(["number", "bool"])
        if numbers.shape[1]:
            model = DecisionTreeClassifier(max_leaf_nodes=12, random_state=0).fit(numbers, y)
            yield f"{name}, converted", xai.Tree.from_sklearn(model, xai.Schema.infer(numbers)), X


def behaviour(tree, X):
    """Checksums of all that a tree says, on rows with gaps."""
    rows = X.astype(object).mask(np.random.default_rng(0).random(X.shape) < 0.1)
    said = {
        "outline": tree,
        "rules": tree.to_rules(),
        "cut": tree.cut(2),
        "pruned": tree.prune(4),
        "traces": [tree.trace(rows[i : i + 1]) for i in range(10)],
        "shares": (tree.predict_proba(rows) + 1e-11).round(7).tolist(),
    }
    return {name: zlib.crc32(str(text).encode()) for name, text in said.items()}


def public():
    things = {f"xai_lib:{name}": getattr(xai, name) for name in xai.__all__}
    homes = [(f"xai_lib.{home}", name) for name, home in RESULTS.items()]
    homes += [(f"xai_lib.publish.{m}", n) for m, names in HELPERS.items() for n in names.split()]
    return things | {f"{home}:{name}": getattr(import_module(home), name) for home, name in homes}


def parameters(thing):
    """Each parameter's name, kind and default. A value has none."""
    if not callable(thing):
        return []
    return [
        [p.name, p.kind.name, None if p.default is p.empty else spelt(p.default)]
        for p in inspect.signature(thing).parameters.values()
    ]


def spelt(default):
    return getattr(default, "__name__", repr(default))


def signatures():
    found = {}
    for name, thing in public().items():
        if name.partition(":")[2] not in RESULTS:  # readers do not make those
            found[name] = parameters(thing)
        if inspect.isclass(thing):
            members = [m for m in vars(thing) if not m.startswith(("_", "set_"))]
            found |= {f"{name}.{m}": parameters(getattr(thing, m)) for m in members}
            found |= {f"{name}.{f.name}": [] for f in fields(thing)} if is_dataclass(thing) else {}
    return found


def commands():
    from xai_book.cli import make_parser

    parsers = make_parser()._subparsers._group_actions[0].choices
    return {name: sorted(parser._option_string_actions) for name, parser in parsers.items()}


def chapters():
    from xai_book.build.chapters import all_chapters

    return {chapter.name: list(chapter.defaults) for chapter in all_chapters()}


def write(name, entries):
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in entries.items()]
    (HERE / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    from xai_book.build.site import current_ledger

    write("trees", {name: behaviour(tree, X) for name, tree, X in trees()})
    write("signatures", signatures())
    write("commands", commands())
    write("chapters", chapters())
    write("verdicts", {entry.claim.id: [entry.verdict, entry.holds] for entry in current_ledger()})
