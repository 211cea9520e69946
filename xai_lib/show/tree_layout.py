"""What each of a tree's cards says, and where it goes: root on the left, one row for each leaf."""

from dataclasses import dataclass, field

from xai_lib.show.lettering import width_of, wrap
from xai_lib.trees import wording
from xai_lib.trees.node import Node
from xai_lib.trees.phrases import rows_in_words
from xai_lib.trees.quantities import feature_of
from xai_lib.trees.tree import Tree

SMALL, LARGE = 11.5, 13.5  # font sizes
LINE, PADDING, BAR, ROW_GAP = 15, 9, 5, 8
NARROWEST, WIDEST = 66, 168  # of a card's text


@dataclass(frozen=True)
class Line:
    text: str
    bold: bool = False

    @property
    def size(self) -> float:
        return LARGE if self.bold else SMALL

    @property
    def width(self) -> float:
        return width_of(self.text, self.size, self.bold)


@dataclass(eq=False)
class Card:
    """`y` is the card's middle. `condition` is whole, even where its lines are cut short."""

    node: Node
    depth: int
    condition: str
    lines: list[Line]
    children: list["Card"] = field(default_factory=list)
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + BAR + PADDING


def lay_out(tree: Tree) -> list[Card]:
    """A card for each node, parents before their children, with the top left corner at (0, 0)."""
    cards = _write_cards(tree)
    _place_rows(cards)
    _place_columns(cards)
    return cards


def _write_cards(tree: Tree) -> list[Card]:
    cards = {tree.root: _card(tree, tree.root, 0, "all rows", "")}
    for node, depth in tree.walk():
        for child, condition in zip(node.children, node.conditions(), strict=True):
            words = condition.in_words(tree.schema)
            cards[child] = _card(tree, child, depth + 1, words, _asked(tree, node))
            cards[node].children.append(cards[child])
    return [cards[node] for node, _ in tree.walk()]


def _asked(tree: Tree, node: Node) -> str:
    return feature_of(node.test.feature, tree.schema).name if node.test else ""


def _card(tree: Tree, node: Node, depth: int, condition: str, asked: str) -> Card:
    # A long name is on the parent's card already, and must not crowd out the answer.
    shown = condition.removeprefix(asked) if width_of(asked, SMALL) > WIDEST else condition
    title = (
        f"{_asked(tree, node)}?" if node.test else node.target.in_words(node.answer, tree.classes)
    )
    footing = rows_in_words(node.n_rows) if node.test else wording.evidence(node)
    lines = [
        *(Line(text) for text in wrap(shown, WIDEST, SMALL, 5)),
        *(Line(text, bold=True) for text in wrap(title, WIDEST, LARGE, 3, bold=True)),
        Line(footing),
    ]
    return Card(node, depth, condition, lines)


def _place_rows(cards: list[Card]) -> None:
    """Each subtree gets a band of its own, so no cards overlap and no ribbons cross."""
    band: dict[Card, float] = {}
    for card in reversed(cards):
        band[card] = max(card.height + ROW_GAP, sum(band[child] for child in card.children))
    top = {cards[0]: -ROW_GAP / 2}
    for card in cards:
        start = top[card] + (band[card] - sum(band[child] for child in card.children)) / 2
        for child in card.children:
            top[child], start = start, start + band[child]
    for card in reversed(cards):
        room = (band[card] - card.height - ROW_GAP) / 2
        card.y = top[card] + band[card] / 2
        if card.children:
            between = (card.children[0].y + card.children[-1].y) / 2
            card.y = min(max(between, card.y - room), card.y + room)


def _place_columns(cards: list[Card]) -> None:
    columns: dict[int, list[Card]] = {}
    for card in cards:
        columns.setdefault(card.depth, []).append(card)
    x = 0.0
    for column in columns.values():
        widest = max(NARROWEST, *(line.width for card in column for line in card.lines))
        for card in column:
            card.x, card.width = x, round(widest) + 2 * PADDING
        # A ribbon that climbs far needs a longer run, or it would be squeezed into a line.
        climb = max((abs(c.y - card.y) for card in column for c in card.children), default=0)
        x += column[0].width + round(min(32 + climb / 7, 120))
