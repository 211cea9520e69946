"""A network with no biases is exactly a cone, so its apex must be found."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

import xai_lib as xai
from xai_lib.cards import priors
from xai_lib.cards.cones import find_cone

MEANS = np.array([300.0, 50, 7, 0.4, 20, 9000])
DEVIATIONS = np.array([60, 5, 2, 0.1, 4, 1500])
CARD = xai.DataCard.from_bounds(
    list(zip(MEANS - 3 * DEVIATIONS, MEANS + 5 * DEVIATIONS, strict=True))
)


def network(apex, n_classes=2, bent=True):
    rng = np.random.default_rng(1)
    first = rng.normal(size=(6, 40))
    second = rng.normal(0, 0.15, (40, n_classes))

    def ask(rows):
        assert (rows >= CARD.low).all() and (rows <= CARD.high).all()
        ask.n_rows += len(rows)
        hidden = (rows - apex) / DEVIATIONS @ first
        return softmax((hidden.clip(0) if bent else hidden) @ second, axis=1)

    ask.n_rows = 0
    return ask


def cone_of(ask, rng, budget=30_000):
    return find_cone(ask, CARD, priors.near_zero(CARD, 2000, rng), budget, rng)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_the_apex_is_found_without_leaving_the_bounds(n_classes, rng):
    cone = cone_of(network(MEANS, n_classes), rng)
    assert cone.holds and (np.abs(cone.centre - MEANS) / DEVIATIONS).max() < 0.1
    rows = cone.redraw(np.zeros((5000, 6)), CARD, rng)
    assert (np.abs(rows.mean(axis=0) - MEANS) / DEVIATIONS).max() < 0.15


@pytest.mark.parametrize("ask", [network(CARD.low - DEVIATIONS / 2), network(MEANS, bent=False)])
def test_an_apex_outside_or_a_linear_model_is_not_believed(ask, rng):
    assert not cone_of(ask, rng).holds


@pytest.mark.parametrize("budget", [0, 500, 3000, 30_000])
def test_guessing_keeps_to_its_budget(budget, rng):
    ask = network(MEANS)
    assert len(priors.guess_rows(ask, CARD, 101, budget, rng).rows) == 101
    assert ask.n_rows <= budget


def test_a_network_of_whole_numbers_is_not_taken_for_a_forest(rng):
    card = xai.DataCard.from_extremes(pd.DataFrame({"a": [0, 200], "b": [0, 200]}))

    def smooth(rows):
        return softmax(rows.round() / 100, axis=1)

    assert priors.guess_rows(smooth, card, 10, 20_000, rng).balance == 0.5
    assert priors.guess_rows(lambda r: smooth(r.round() // 50), card, 10, 20_000, rng).balance == 1


def test_points_at_which_every_unit_is_off_do_not_hide_the_apex(rng):
    weights = np.abs(np.random.default_rng(1).normal(size=(6, 12))) * np.eye(6).repeat(2, axis=1)

    def ask(rows):
        hidden = ((rows - MEANS) / DEVIATIONS @ weights).clip(0)
        return softmax(hidden @ np.linspace([-0.3, 0.1], [0.4, -0.2], 12), axis=1)

    pool = rng.normal(MEANS - DEVIATIONS, DEVIATIONS, (2000, 6)).clip(CARD.low, CARD.high)
    assert (pool < MEANS).all(axis=1).mean() > 0.2
    cone = find_cone(ask, CARD, pool, 40_000, rng)
    assert np.median(np.abs(cone.centre - MEANS) / DEVIATIONS) < 0.3
