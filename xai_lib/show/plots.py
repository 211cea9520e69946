"""The book's plotting style, and the few kinds of plot that several chapters use."""

import io
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from xai_lib.phrases import number_in_words
from xai_lib.show.colours import BLUE, GREY, INK, PALETTE, class_colour

MARKERS = "os^DvP*X"

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.facecolor": "none",
    "axes.labelcolor": INK,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 10.5,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "figure.figsize": (6.6, 3.4),
    "font.size": 10,
    "grid.alpha": 0.25,
    "grid.color": GREY,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "lines.markersize": 5,
    "svg.fonttype": "none",
    "text.color": INK,
    "text.parse_math": False,  # a $ in a column's name is a dollar
    "xtick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.color": GREY,
    "ytick.labelcolor": INK,
}


def use_style() -> None:
    mpl.rcParams.update(STYLE)


def as_svg(figure: Figure, name: str) -> str:
    """The same text on every run. `name` keeps the ids of two figures on one page apart."""
    text = io.StringIO()
    with mpl.rc_context({"svg.hashsalt": name, "svg.fonttype": "none"}):
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", dpi=160, metadata=metadata)
    return "<svg" + text.getvalue().partition("<svg")[2]


def bars(ax: Axes, values: pd.Series, label: str, colour: Any = BLUE, digits: int = 2) -> None:
    """One labelled bar for each value, the first at the top."""
    drawn = ax.barh([str(name) for name in values.index], values, color=colour, height=0.7)
    ax.bar_label(
        drawn, fmt=lambda value: number_in_words(value, f".{digits}f"), padding=3, fontsize=9
    )
    ax.set(xlabel=label, ylim=(len(values) - 0.4, -0.6))
    ax.margins(x=0.16)
    ax.tick_params(axis="y", length=0)


def dots(
    ax: Axes, runs: pd.DataFrame, label: str, colours: Mapping[str, str] | None = None
) -> None:
    """A row for each column of `runs`: a dot for each run, and a stroke at their mean."""
    for row, (name, values) in enumerate(runs.items()):
        values = values.dropna()
        spread = np.linspace(-0.2, 0.2, len(values) + 2)[1:-1]
        colour = (colours or {}).get(name, BLUE)
        alpha = 0.5 if len(values) > 20 else 0.8
        ax.scatter(values, row + spread, s=22, color=colour, alpha=alpha, lw=0, clip_on=False)
        ax.plot([values.mean()] * 2, [row - 0.32, row + 0.32], color=INK, lw=1.6)
    ax.set_yticks(range(runs.shape[1]), [str(name) for name in runs.columns])
    ax.set(xlabel=label, ylim=(runs.shape[1] - 0.4, -0.6))
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x")


def intervals(
    ax: Axes, means: pd.Series, margins: pd.Series, colours: Mapping[str, str], digits: int = 2
) -> None:
    """A row for each mean, with its margin to either side and its value beside that."""
    for row, (name, mean) in enumerate(means.items()):
        ax.errorbar(mean, row, xerr=margins[name], marker="o", color=colours.get(name, BLUE))
        beside: dict[str, Any] = {"xytext": (7, 0), "textcoords": "offset points", "va": "center"}
        text = number_in_words(mean, f".{digits}f")
        ax.annotate(text, (mean + margins[name], row), fontsize=9, **beside)
    ax.set_yticks(range(len(means)), [str(name) for name in means.index])
    ax.set_ylim(len(means) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)


def band(
    ax: Axes, runs: pd.DataFrame, label: str, colour: str, marker: str = "o", spread: Any = None
) -> None:
    """The mean of the runs (rows) at each x (columns), shaded by `spread` or else one deviation."""
    x = runs.columns.astype(float)
    mean = runs.mean()
    deviation = runs.std().fillna(0) if spread is None else spread
    ax.plot(x, mean, color=colour, label=label, marker=marker)
    ax.fill_between(x, mean - deviation, mean + deviation, color=colour, alpha=0.16, lw=0)
    ax.grid(axis="y")


def regions(ax: Axes, predict: Callable[..., Any], bounds: Mapping[str, Any], classes: Any) -> None:
    """Tint a plane of two features by the class that a model gives there."""
    x_name, y_name = bounds
    x_range, y_range = bounds.values()
    x, y = np.meshgrid(*(np.linspace(low, high, 300) for low, high in (x_range, y_range)))
    answers = predict(pd.DataFrame({x_name: x.ravel(), y_name: y.ravel()}))
    positions = pd.Index(classes).get_indexer(answers).reshape(x.shape)
    tints = ListedColormap([class_colour(i) for i in range(len(classes))])
    where: dict[str, Any] = {"extent": (*x_range, *y_range), "origin": "lower", "aspect": "auto"}
    ax.imshow(positions, cmap=tints, vmin=-0.5, vmax=len(classes) - 0.5, alpha=0.2, **where)
    ax.set(xlabel=x_name, ylabel=y_name, xlim=x_range, ylim=y_range)


def points(ax: Axes, X: pd.DataFrame, y: Any, classes: Sequence[Any], **style: Any) -> None:
    """Rows of two features, with a colour and a shape for each class."""
    for i, label in enumerate(classes):
        rows = X[np.asarray(y) == label].to_numpy()
        look = {"color": class_colour(i), "marker": MARKERS[i % len(MARKERS)], "label": str(label)}
        usual: dict[str, Any] = {"s": 12, "linewidths": 0, "rasterized": len(X) > 300, **look}
        ax.scatter(rows[:, 0], rows[:, 1], **usual | style)


def legend_above(figure: Figure, ax: Axes, columns: int = 4, **style: Any) -> None:
    handles, labels = ax.get_legend_handles_labels()
    unique = dict(zip(labels, handles, strict=True))
    figure.legend(unique.values(), unique, loc="outside upper center", ncols=columns, **style)
