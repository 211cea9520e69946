"""Where a tree's cards go in an SVG file, which has one size: a row for each leaf."""

from dataclasses import dataclass, field

from xai_lib.show.lettering import width_of, wrap
from xai_lib.show.tree_cards import Card

# In pixels.
SMALL = 11.5  # a font size
LARGE = 13.5
LINE = 15
PADDING = 9
BAR = 5
ROW_GAP = 8
NARROWEST = 66  # of a card's text
WIDEST = 168  # unless one word is wider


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
class Box:
    """A card in its place. `y` is its middle."""

    card: Card
    lines: list[Line]
    children: list["Box"] = field(default_factory=list)
    x: float = 0.0
    y: float = 0.0
    width: float = 0.0

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + BAR + PADDING


def lay_out(cards: list[Card]) -> list[Box]:
    """In the cards' order, with the top left corner at (0, 0)."""
    boxes = {card: Box(card, _lines(card)) for card in cards}
    for card, box in boxes.items():
        box.children = [boxes[child] for child in card.children]
    placed = list(boxes.values())
    _place_rows(placed)
    _place_columns(placed)
    return placed


def _lines(card: Card) -> list[Line]:
    return [
        *(Line(text) for text in wrap(card.brief, WIDEST, SMALL)),
        *(Line(text, bold=True) for text in wrap(card.title, WIDEST, LARGE, bold=True)),
        Line(card.footing),
    ]


def _place_rows(boxes: list[Box]) -> None:
    """Each subtree gets a band of its own, so no boxes overlap and no ribbons cross."""
    band: dict[Box, float] = {}  # its height

    def children_band(box: Box) -> float:
        return sum(band[child] for child in box.children)

    for box in reversed(boxes):
        band[box] = max(box.height + ROW_GAP, children_band(box))

    top = {boxes[0]: -ROW_GAP / 2}
    for box in boxes:
        start = top[box] + (band[box] - children_band(box)) / 2
        for child in box.children:
            top[child] = start
            start += band[child]

    # A parent stands midway between its children, as far as its band has room.
    for box in reversed(boxes):
        room = (band[box] - box.height - ROW_GAP) / 2
        box.y = top[box] + band[box] / 2
        if box.children:
            between = (box.children[0].y + box.children[-1].y) / 2
            box.y = min(max(between, box.y - room), box.y + room)


def _place_columns(boxes: list[Box]) -> None:
    columns: dict[int, list[Box]] = {}
    for box in boxes:
        columns.setdefault(box.card.depth, []).append(box)
    x = 0.0
    for column in columns.values():
        widest = max(NARROWEST, *(line.width for box in column for line in box.lines))
        width = round(widest) + 2 * PADDING
        for box in column:
            box.x = x
            box.width = width
        # A ribbon that climbs far needs a longer run, or it would be squeezed into a line.
        climbs = [abs(child.y - box.y) for box in column for child in box.children]
        x += width + round(min(32 + max(climbs, default=0) / 7, 120))
