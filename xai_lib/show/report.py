"""An explanation as one web page that needs no network. Every name in it is escaped."""

from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from xai_lib.show import colours, plots, verdict
from xai_lib.show.inline import assets, framed
from xai_lib.show.markup import part, render
from xai_lib.show.tree_html import tree_html
from xai_lib.surrogate.asking.queries import Asked
from xai_lib.surrogate.why.advice import distances, in_words
from xai_lib.trees import tests
from xai_lib.trees.quantities import feature_of
from xai_lib.trees.rules import also_admitted, leaf_rules
from xai_lib.trees.tree import Tree

if TYPE_CHECKING:
    from xai_lib.surrogate.explanation import Explanation

TITLES = {
    "model": "A model, explained by a tree",
    "disagreement": "Where two models disagree",
    "errors": "Where a model is wrong",
}
LEAST_SPAN = 0.05  # of the axis of scores, so that noise does not look like a trend


def report(result: "Explanation", judges: Asked | None, n_examples: int, title: str) -> str:
    tree, fidelity = result.tree, result.fidelity
    rules = result.rules.assign(weak=verdict.weak_rules(fidelity))
    return render(
        "report.html",
        title=title or TITLES[result._about.subject],
        result=result,
        about=result._about,
        output=result._output,
        fidelity=fidelity,
        verdict=verdict.of(result),
        numeric=fidelity.confusion.empty,
        schema=tree.schema,
        picture=tree_html(tree, _remarks(tree, rules)),
        assets=assets(),
        inputs=tree.columns_asked,
        rules=zip(leaf_rules(tree.root), rules.itertuples(), strict=True),
        also_admitted=also_admitted,
        stability=result._stability,
        sizes=_sizes(result) if tree.n_leaves > 1 else None,
        examples=pd.DataFrame() if judges is None else _examples(tree, judges, n_examples),
        nodes=_nodes(tree),
    )


def _remarks(tree: Tree, rules: pd.DataFrame) -> dict[Any, Any]:
    """The picture counts the held-out rows, as the table of rules does."""
    own = dict(zip(tree.root.leaves(), rules.itertuples(), strict=True))
    return {
        node: part("on_card", sum(own[leaf].rows for leaf in node.leaves()), own.get(node))
        for node, _ in tree.walk()
    }


def _examples(tree: Tree, judges: Asked, n_rows: int) -> pd.DataFrame:
    """The answers come first, so that a narrow screen shows them."""
    said = tree.predict(judges.rows)
    gaps = distances(tree, said, judges.answers)
    wrong = np.argsort(-gaps, kind="stable")[: min(n_rows, np.count_nonzero(gaps))]
    answers = {
        name: [in_words(tree, answer) for answer in own[wrong]]
        for name, own in {"the model says": judges.answers, "the tree says": said}.items()
    }
    rows = tree.schema.select(judges.rows).iloc[wrong].reset_index(drop=True)
    return pd.concat([pd.DataFrame(answers), rows], axis=1)


def _nodes(tree: Tree) -> list[dict[str, Any]]:
    """For the page's script, in the order of the picture's cards."""
    numbers = {node: number for number, (node, _) in enumerate(tree.walk())}
    rules = {leaf: number for number, leaf in enumerate(tree.root.leaves(), start=1)}
    return [
        tests.to_dict(node.test)
        | {
            "name": feature_of(node.test.feature, tree.schema).name,
            "children": [numbers[child] for child in node.children],
            "otherwise": node.otherwise,
            "words": [condition.in_words(tree.schema) for condition in node.conditions()],
        }
        if node.test
        else {"rule": rules[node]}
        for node in numbers
    ]


def _sizes(result: "Explanation") -> str:
    sizes, fidelity = result.sizes, result.fidelity
    name, baseline = "R²" if fidelity.confusion.empty else "fidelity", fidelity.majority
    if fidelity.focus is not None:
        name, baseline = "F1", sizes.iloc[0]
    with mpl.rc_context(plots.STYLE):
        figure = Figure(figsize=(6.6, 2.8))
        ax = figure.subplots()
        ax.plot(sizes, marker="o", label="the tree, pruned")
        ax.axhline(baseline, color=colours.GREY, ls="--", label="the usual answer")
        ax.set(xlabel="leaves", ylabel=f"{name} on {fidelity.rows} rows")
        ax.set_ylim(bottom=min(ax.get_ylim()[0], ax.get_ylim()[1] - LEAST_SPAN))
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if name == "fidelity":
            ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        ax.grid(axis="y")
        plots.legend_above(figure, ax)
        alt = ", ".join(f"{n} leaves: {score:.2f}" for n, score in sizes.items())
        return framed(plots.as_svg(figure, "sizes"), alt)
