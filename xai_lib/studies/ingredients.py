"""The tree search, stopped after each of its ingredients, to show what each one adds."""

from typing import Any

import numpy as np
import pandas as pd

from xai_lib.tables.labels import encode_labels
from xai_lib.tables.schema import Schema
from xai_lib.trees.binned import BinnedExamples
from xai_lib.trees.examples import Examples
from xai_lib.trees.finishing import finish
from xai_lib.trees.pruning import best_pruning
from xai_lib.trees.search import Limits, Search
from xai_lib.trees.targets import Classes
from xai_lib.trees.tree import Tree


def trees_by_ingredient(
    X: pd.DataFrame, answers: Any, max_leaves: int, rng: np.random.Generator
) -> dict[str, Tree]:
    schema = Schema.infer(X)
    codes, (classes, labels) = schema.encode(X), encode_labels(answers)
    data = BinnedExamples(Examples(schema, codes, Classes(len(classes)), labels))
    search = Search(data, np.arange(len(schema)), Limits(max_leaves, depth=max_leaves), rng)
    found = {
        "+ exact pruning": best_pruning(
            search.grow(search.rows, 4 * max_leaves, max_leaves), max_leaves
        ),
        "+ polishing": search.start(),
        "+ starting again": search.best_tree(),
    }
    return {name: Tree(finish(root, search), schema, classes) for name, root in found.items()}
