"""Boxes and arrows, for the steps of a method."""

import textwrap
from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch

from xai_lib.show.colours import GREY, class_colour

ARROW = {"arrowstyle": "-|>", "color": GREY, "lw": 1.4, "shrinkA": 0, "shrinkB": 0}
# In inches.
GAP = 0.28
TITLE = 0.28
LINE = 0.17


def lanes(steps: Mapping[str, Sequence[str]], loop: str = "") -> Figure:
    """A titled row of steps for each lane. With `loop`, lanes follow each other and then repeat."""
    width = 6.2 if loop else 6.6
    figure = plt.figure(layout="none")
    ax = figure.add_axes((0, 0, 1, 1))
    top = 0.0
    middles = []
    for number, (title, texts) in enumerate(steps.items()):
        ax.text(0, top + TITLE - 0.08, title, weight="bold")
        height = _lane(ax, texts, width, top + TITLE, class_colour(number))
        middles.append(top + TITLE + height / 2)
        top += TITLE + height + 0.1
    if loop:
        _loop(ax, loop, width, middles[0] - 0.1, middles[-1] + 0.1)
    ax.set(xlim=(-0.03, 6.65), ylim=(top, 0))
    ax.set_axis_off()
    figure.set_size_inches(6.6, top)
    return figure


def _loop(ax: Axes, text: str, width: float, first: float, last: float) -> None:
    """An arrow up the right side, from the height of the last lane to that of the first."""
    edge = width + 0.22
    ax.plot([width, edge, edge], [last, last, first], color=GREY, lw=1.4)
    ax.annotate("", (width, first), (edge, first), arrowprops=ARROW)
    ax.text(edge + 0.05, (first + last) / 2, text, rotation=90, va="center", size=9)


def _lane(ax: Axes, texts: Sequence[str], width: float, top: float, colour: str) -> float:
    """Draw a row of boxes, and return its height."""
    box_width = (width + GAP) / len(texts) - GAP
    wrapped = [textwrap.wrap(text, int(box_width * 12.5)) for text in texts]
    height = LINE * max(map(len, wrapped)) + 0.2
    middle = top + height / 2
    for i, lines in enumerate(wrapped):
        left = i * (box_width + GAP)
        shape = FancyBboxPatch((left, top), box_width, height, "round,pad=0,rounding_size=0.07")
        ax.add_patch(shape).set(facecolor=(colour, 0.15), edgecolor=colour)
        ax.text(left + box_width / 2, middle, "\n".join(lines), ha="center", va="center", size=9)
        if i:
            ax.annotate("", (left, middle), (left - GAP, middle), arrowprops=ARROW)
    return height
