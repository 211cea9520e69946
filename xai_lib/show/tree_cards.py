"""What each card in a tree's picture says, on a web page and in an SVG file alike."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from xai_lib.phrases import rows_in_words
from xai_lib.trees import wording
from xai_lib.trees.conditions import Among, Condition
from xai_lib.trees.node import Node
from xai_lib.trees.quantities import columns_of, feature_of
from xai_lib.trees.tree import Tree

LONGEST_LIST, SHORT_LIST = 4, 2  # of categories


@dataclass(eq=False)
class Card:
    """`brief` is the `condition` with any long list cut short. `title` asks or answers."""

    node: Node
    depth: int
    condition: str
    brief: str
    title: str
    footing: str
    takes_missing: bool
    children: list["Card"] = field(default_factory=list)


def write_cards(tree: Tree) -> list[Card]:
    """A card for each node, parents before their children."""
    cards = {tree.root: _card(tree, tree.root, 0, None)}
    for node, depth in tree.walk():
        for child, condition in zip(node.children, node.conditions(), strict=True):
            cards[child] = _card(tree, child, depth + 1, condition)
            cards[node].children.append(cards[child])
    return [cards[node] for node, _ in tree.walk()]


def notes(tree: Tree, cards: list[Card]) -> Iterator[str]:
    if any(card.node.is_null for card in cards):
        yield "Dashed: a NULL leaf, which no training row reached. Naive Bayes decides it."
    if any(card.takes_missing for card in cards):
        pooled = any(tree.schema.features[j].pooled for j in tree.columns_asked)
        yield f"○ marks the branch that a {'rare or ' * pooled}missing value takes."


def _card(tree: Tree, node: Node, depth: int, condition: Condition | None) -> Card:
    if node.test:
        title = f"{feature_of(node.test.feature, tree.schema).name}?"
        footing = rows_in_words(node.n_rows)
    else:
        title, footing = node.target.in_words(node.answer, tree.classes), wording.evidence(node)
    if condition is None:
        return Card(node, depth, "all rows", "all rows", title, footing, False)
    whole = brief = condition.in_words(tree.schema)
    if isinstance(condition, Among):
        brief = condition.in_words(tree.schema, LONGEST_LIST, SHORT_LIST)
    features = [tree.schema.features[j] for j in columns_of(condition.feature)]
    gaps = [feature.pooled or feature.has_gaps for feature in features]
    takes_missing = condition.missing and not condition.only_missing and set(gaps) != {False}
    return Card(node, depth, whole, brief, title, footing, takes_missing)
