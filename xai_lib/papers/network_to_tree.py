"""The three ways from a network to a tree that Drobnič, Križman and Korenjak (1992) name.

Each fits a copy of `learner`, which by default is ASSISTANT as we read the paper: five equal
intervals, and no pruning.
"""

from typing import Any

import numpy as np
from sklearn.base import clone

from xai_lib.arguments import require_count
from xai_lib.cards.card import DataCard
from xai_lib.models.teacher import Teacher
from xai_lib.papers.assistant import AssistantClassifier
from xai_lib.papers.growing_network import GrowingNetworkClassifier
from xai_lib.trees.tree import Tree

PAPER_ASSISTANT = AssistantClassifier(intervals=5, min_gain=0, prune=False)


def tree_from_examples(X: Any, y: Any, learner: Any = None) -> Tree:
    """The reference, which never sees the network.

    :param X: The table.
    :param y: Its true labels.
    :param learner: What grows the tree. By default, ASSISTANT with the 1992 paper's settings.
    :returns: A `Tree`.
    """
    return clone(PAPER_ASSISTANT if learner is None else learner).fit(X, y).tree_


def tree_from_neurons(network: GrowingNetworkClassifier, learner: Any = None) -> Tree:
    """The paper's choice: each neuron is one example.

    :param network: A fitted `GrowingNetworkClassifier`.
    :param learner: What grows the tree. By default, ASSISTANT with the 1992 paper's settings.
    :returns: A `Tree`.
    """
    if not isinstance(network, GrowingNetworkClassifier):
        raise TypeError(f"Only a growing network has neurons, not a {type(network).__name__}.")
    neurons = network.prototypes_
    X = neurons if network.schema_.named else neurons.to_numpy()
    return tree_from_examples(X, network.prototype_classes_, learner)


def tree_from_relabelled(model: Any, X: Any, learner: Any = None) -> Tree:
    """The examples, with the model's answers in place of their labels.

    :param model: A fitted classifier, a `Teacher`, or a function from rows to classes.
    :param X: The table.
    :param learner: What grows the tree. By default, ASSISTANT with the 1992 paper's settings.
    :returns: A `Tree`.
    """
    return tree_from_examples(X, Teacher(model).classify(X), learner)


def tree_from_artificial(
    model: Any,
    card: DataCard,
    n_rows: int = 1_000,
    learner: Any = None,
    random_state: int | np.random.Generator | None = None,
) -> Tree:
    """Rows drawn evenly inside the card's bounds, with the model's answers as labels.

    :param model: A fitted classifier, a `Teacher`, or a function from rows to classes.
    :param card: A `DataCard`.
    :param n_rows: How many rows to draw.
    :param learner: What grows the tree. By default, ASSISTANT with the 1992 paper's settings.
    :param random_state: A seed or a generator.
    :returns: A `Tree`.
    """
    require_count("n_rows", n_rows, 1)
    X = card.uniform_rows(n_rows, np.random.default_rng(random_state))
    return tree_from_relabelled(model, X if card.schema.named else X.to_numpy(), learner)
