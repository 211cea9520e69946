"""Rows from bounds alone: a first guess at where the data is, and three ways to ask the model."""

from typing import NamedTuple

import numpy as np

from xai_lib.cards.card import DataCard
from xai_lib.cards.cones import Probabilities, find_cone

POOL = 4_000
ROUNDS = 5  # of `near_thresholds`
LINES = 12  # along each feature, in a round
POINTS = 32  # on each line
USUAL_SURPRISE = 4.0  # in nats; a trained network is seldom much surer of its own data
MOST_SELECTIONS = 10


def near_zero(card: DataCard, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Uniform rows, pulled towards zero. Most measurements are small beside their extremes."""
    rows = card.uniform_codes(n_rows, rng)
    anchor = np.clip(0, card.low, card.high)
    pull = rng.exponential(1, (n_rows, 1)) * rng.exponential(1, rows.shape)
    numbers = [feature.kind == "number" for feature in card.schema.features]
    return np.where(numbers, anchor + (rows - anchor) * 10**-pull, rows)


class Guess(NamedTuple):
    """Encoded rows. `balance` is the power of the weights that would make their classes equal.

    It is 1 if their own class shares mean nothing, and 0 if those are to be believed.
    """

    rows: np.ndarray
    balance: float


def guess_rows(
    ask: Probabilities, card: DataCard, n_rows: int, budget: int, rng: np.random.Generator
) -> Guess:
    """Near a model's thresholds; or around a network's centre; or failing that, from two priors."""
    prior = near_zero(card, POOL, rng)
    n_probes = min(POOL, budget // 20) // 2
    if n_probes < 50 or not len(card.free) or _is_piecewise_constant(ask, prior[:n_probes], card):
        pool = locate(ask, card, budget - 2 * n_probes, rng)
        return Guess(shuffled_rows(pool, n_rows, rng), 1.0)
    pool = least_confident(ask, prior, min(POOL, budget // 4 // MOST_SELECTIONS), rng)
    cone = find_cone(ask, card, pool, budget * 2 // 3, rng)
    if cone and cone.holds:
        return Guess(cone.redraw(shuffled_rows(pool, n_rows, rng), card, rng), 0.5)
    from_pool = shuffled_rows(pool, n_rows // 2, rng)
    from_prior = near_zero(card, n_rows - len(from_pool), rng)
    return Guess(rng.permutation(np.vstack([from_pool, from_prior])), 0.5)


def locate(ask: Probabilities, card: DataCard, budget: int, rng: np.random.Generator) -> np.ndarray:
    """A pool of likely values for each column, found with at most `budget` queries."""
    pool = near_zero(card, POOL, rng)
    free = card.free
    n_probes = min(POOL, budget // (MOST_SELECTIONS + 1))
    if n_probes < 100 or not len(free):
        return pool
    if not _is_piecewise_constant(ask, pool[: n_probes // 2], card):
        return least_confident(ask, pool, n_probes, rng)
    queries_for_lines = (budget - n_probes) // ROUNDS - n_probes // 4
    n_lines = min(LINES, queries_for_lines // (len(free) * POINTS))
    for _ in range(ROUNDS if n_lines else 0):
        pool = near_thresholds(ask, card, pool, free, n_lines, n_probes // 4, rng)
    return pool


def shuffled_rows(pool: np.ndarray, n_rows: int, rng: np.random.Generator) -> np.ndarray:
    """Each value is drawn from its own column of the pool, apart from the others."""
    return np.take_along_axis(pool, rng.integers(len(pool), size=(n_rows, pool.shape[1])), axis=0)


def near_thresholds(
    ask: Probabilities,
    card: DataCard,
    pool: np.ndarray,
    free: np.ndarray,
    n_lines: int,
    n_probes: int,
    rng: np.random.Generator,
) -> np.ndarray:
    """A model made of trees steps only at its thresholds, and those lie between real values.

    So walk along each feature, from rows that the model is unsure of, and note where it steps.
    """
    probes = shuffled_rows(pool, n_probes, rng)
    ranked = np.sort(ask(probes), axis=1)
    margins = ranked[:, -1] - ranked[:, -2]
    least_sure = margins.argsort()[: n_probes // 3]
    starts = probes[rng.choice(least_sure, n_lines)]
    n_stops = n_lines * POINTS
    stops = [
        shuffled_rows(pool, n_stops, rng),
        near_zero(card, n_stops, rng),
        card.uniform_codes(n_stops, rng),
    ]
    mixed = np.choose(rng.choice(3, stops[0].shape, p=[0.7, 0.15, 0.15]), stops)
    new_pool = pool.copy()
    for j in free:
        places = np.sort(mixed[:, j].reshape(n_lines, POINTS))
        rows = np.repeat(starts, POINTS, axis=0)
        rows[:, j] = places.ravel()
        logs = np.log(ask(rows).clip(1e-6)).reshape(n_lines, POINTS, -1)
        steps = np.sqrt(np.abs(np.diff(logs, axis=1)).sum(axis=2).round(10)).ravel()
        if steps.any():
            gaps = rng.choice(len(steps), len(pool), p=steps / steps.sum())
            below = places[:, :-1].ravel()[gaps]
            above = places[:, 1:].ravel()[gaps]
            new_pool[:, j] = rng.uniform(below, above)
    return new_pool


def least_confident(
    ask: Probabilities, pool: np.ndarray, n_probes: int, rng: np.random.Generator
) -> np.ndarray:
    """A network is wildly sure of itself far from its data. Keep the rows it is least sure of."""
    for _ in range(MOST_SELECTIONS):
        rows = shuffled_rows(pool, n_probes, rng)
        logs = np.log(ask(rows).astype(float).clip(1e-300))
        surprise = -logs.sum(axis=1) / max(logs.shape[1] - 1, 1)  # at the answers it rejects
        if np.median(surprise) < USUAL_SURPRISE:
            break
        pool = rows[surprise.argsort(kind="stable")[: n_probes // 3]]
    return pool


def _is_piecewise_constant(ask: Probabilities, rows: np.ndarray, card: DataCard) -> bool:
    """Whether a tiny nudge often changes nothing at all, where the model is not certain.

    The least nudge to a whole number is 1. If there are no others, each row gets one such nudge.
    """
    nudged = rows.copy()
    fine = np.setdiff1d(card.free, np.flatnonzero(card.whole))
    if len(fine):
        nudged[:, fine] += 1e-5 * (np.median(rows, axis=0) - rows)[:, fine]
    else:
        columns = np.resize(card.free, len(rows))
        cells = np.arange(len(rows)), columns
        nudged[cells] += np.where(rows[cells] < (card.low + card.high)[columns] / 2, 1, -1)
    before = ask(rows)
    after = ask(nudged.clip(card.low, card.high))
    unsure = (before.max(axis=1) < 1 - 1e-6) | (before.max(axis=1) == 1).all()
    unchanged = (before == after).all(axis=1)[unsure].sum()
    return before.shape[1] > 1 and unchanged > unsure.sum() * (0.5 if len(fine) else 0.2)


def rounded(rows: np.ndarray, card: DataCard) -> np.ndarray:
    """To about four digits, so that thresholds between the values can be short too."""
    size = np.minimum(np.abs(rows), card.high - card.low).clip(1e-18)
    digits = 3 - np.floor(np.log10(size))
    short = np.where(digits > 0, np.round(rows * 10**digits) / 10**digits, np.round(rows))
    return short.clip(card.low, card.high)
