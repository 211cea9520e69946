"""Where a network's data is centred, found from its probabilities alone.

Without biases, a ReLU network of standardised inputs is a cone: its log-odds f grow in proportion
along any ray from the data's mean c. Then f(x) = gradient(x) · (x - c), which is linear in c.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from xai_lib.cards.card import DataCard
from xai_lib.models.fitted.facts import beta_quantiles

Probabilities = Callable[[np.ndarray], np.ndarray]  # of each class, for encoded rows

ROUNDS = 6
MOST_POINTS = 600  # in a round
CANDIDATES = 3  # are drawn for each point that is kept
NUDGE = 0.02  # standard deviations, for a gradient
RADII = (0.5, 1, 2, 4)  # of the points around the centre, in standard deviations
RIDGE = 1e-3
LEAST_CHANCE = 1e-12  # of the runner-up; a smaller one has lost its digits
USUAL_ROOM = 2.3  # sqrt((mean - low) * (high - mean)) in standard deviations: 1.7 if uniform
LEAST_INSIDE = 0.75
LEAST_BEND = 1e-3


class Cone(NamedTuple):
    """`inside` is the share of the `columns` whose centre is within their bounds.

    `bend` says how much the gradients vary. Those of a linear model fit any centre.
    """

    columns: np.ndarray
    centre: np.ndarray
    deviations: np.ndarray
    inside: float
    bend: float

    @property
    def holds(self) -> bool:
        """A mean lies inside the bounds. After min-max scaling or none, the apex is at the edge."""
        return self.inside > LEAST_INSIDE and self.bend >= LEAST_BEND

    def redraw(self, rows: np.ndarray, card: DataCard, rng: np.random.Generator) -> np.ndarray:
        """These rows, with new numbers that have the cone's centre and deviations."""
        rows = rows.copy()
        levels = np.linspace(0, 1, 101)
        for j, centre, deviation in zip(self.columns, self.centre, self.deviations, strict=True):
            values = beta_quantiles(card.low[j], card.high[j], centre, deviation, levels)
            rows[:, j] = np.interp(rng.random(len(rows)), levels, values)
        return rows


def find_cone(
    ask: Probabilities, card: DataCard, pool: np.ndarray, budget: int, rng: np.random.Generator
) -> Cone | None:
    """Fit a cone at some of the `pool`, move to its centre, and fit again."""
    columns = card.free
    n_points = min(MOST_POINTS, budget // ROUNDS // (len(columns) + CANDIDATES))
    if n_points < 2 * len(columns) + 20 or len(columns) < 2:
        return None
    low = card.low[columns]
    high = card.high[columns]
    whole = card.whole[columns]
    cone = Cone(columns, np.median(pool[:, columns], axis=0), (high - low) / 10, 0.0, 0.0)
    for number in range(ROUNDS):
        rows = pool[rng.integers(len(pool), size=CANDIDATES * n_points)]
        if number:
            radii = rng.choice(RADII, (len(rows), 1)) * cone.deviations
            around_centre = cone.centre + radii * rng.standard_normal(radii.shape)
            rows[:, columns] = around_centre.clip(low, high)
        rows[:, columns[whole]] = rows[:, columns[whole]].round()
        nudges = np.where(whole, np.ceil(NUDGE * cone.deviations), NUDGE * cone.deviations)
        slopes = _slopes(ask, rows, columns, nudges, (low + high) / 2, n_points)
        if slopes is not None:
            cone = _fitted(cone, slopes, low, high)
    return cone


class Slopes(NamedTuple):
    """At each of the `points`: the log-odds of its two likeliest classes, and their gradient."""

    points: np.ndarray
    log_odds: np.ndarray
    gradients: np.ndarray
    classes: np.ndarray  # a row has 1 for the likeliest, and -1 for the runner-up


def _slopes(
    ask: Probabilities,
    rows: np.ndarray,
    columns: np.ndarray,
    nudges: np.ndarray,
    middle: np.ndarray,
    n_points: int,
) -> Slopes | None:
    """By finite differences, each taken towards the middle so that it stays within the bounds."""

    def logs(points: np.ndarray) -> np.ndarray:
        return np.log(ask(points).astype(float).clip(1e-300))

    before = logs(rows)
    if before.shape[1] < 2:
        return None
    legible = np.flatnonzero(np.sort(before)[:, -2] > np.log(LEAST_CHANCE))[:n_points]
    if len(legible) < len(columns) + 10:
        return None
    rows = rows[legible]
    before = before[legible]
    one_hot = np.eye(before.shape[1])
    ranking = before.argsort()
    classes = one_hot[ranking[:, -1]] - one_hot[ranking[:, -2]]
    steps = np.where(rows[:, columns] < middle, nudges, -nudges)
    gradients = np.empty(steps.shape)
    for i, j in enumerate(columns):
        nudged = rows.copy()
        nudged[:, j] += steps[:, i]
        gradients[:, i] = ((logs(nudged) - before) * classes).sum(axis=1) / steps[:, i]
    # Where every unit is off, the network is flat, and says nothing of where its centre is.
    sloping = gradients.any(axis=1)
    if sloping.sum() < len(columns) + 10:
        return None
    log_odds = (before * classes).sum(axis=1)
    return Slopes(
        rows[sloping][:, columns], log_odds[sloping], gradients[sloping], classes[sloping]
    )


def _fitted(earlier: Cone, at: Slopes, low: np.ndarray, high: np.ndarray) -> Cone:
    """Ridge regression for the step to the centre, with a constant for each class."""
    steepness = np.sqrt((at.gradients**2).mean(axis=0))
    felt = steepness > 0
    if not felt.any():
        return earlier
    steepness[~felt] = np.inf
    slopes = at.gradients / steepness
    lengths = np.sqrt((slopes**2).mean(axis=1)).clip(1e-9)  # so that steep points do not rule
    design = np.column_stack([slopes, at.classes]) / lengths[:, None]
    excess = ((at.gradients * (at.points - earlier.centre)).sum(axis=1) - at.log_odds) / lengths
    products = design.T @ design / len(design)
    ridged = products + RIDGE * np.eye(len(products))
    step = np.linalg.solve(ridged, design.T @ excess / len(design))
    centre = earlier.centre + step[: len(low)] / steepness
    inside = float(np.mean(((low < centre) & (centre < high))[felt]))
    bend = _bend(products[: len(low), : len(low)][felt][:, felt])

    margin = np.minimum(0.1 * earlier.deviations, (high - low) / 2)
    centre = centre.clip(low + margin, high - margin)
    # Standardised columns get weights of like size, so a steep column is a narrow one.
    room = np.sqrt((centre - low) * (high - centre))
    deviations = np.median((room * steepness)[felt]) / USUAL_ROOM / steepness
    deviations = np.where(felt, np.minimum(deviations, 0.9 * room), earlier.deviations)
    return Cone(earlier.columns, centre, deviations, inside, bend)


def _bend(products: np.ndarray) -> float:
    """How far the gradients usually reach in a direction other than their main one."""
    lesser = np.linalg.eigvalsh(products)[:-1]
    return float(np.median(lesser)) if len(lesser) else 0.0
