"""The copies of real rows, and the priors that stand in for rows."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from scipy.stats import ks_2samp

import xai_lib as xai
from xai_lib.cards import priors
from xai_lib.surrogate.asking import copies

WIDE = xai.DataCard.from_bounds({"a": (0, 1000), "b": (-1000, 1000)})


def copies_of(table, n, rng, weights=None):
    schema = xai.Schema.infer(table)
    originals, donors = copies.choose_donors(schema.encode(table), schema, n, rng, weights)
    return table.iloc[originals].reset_index(drop=True), copies.borrow(table, donors)


def test_copies_keep_types_values_and_gaps(loans, rng):
    X = loans[0]
    _, made = copies_of(X, 20_000, rng)
    assert made.dtypes.equals(X.dtypes) and all(made[name].isin(X[name]).all() for name in X)
    assert made.isna().mean().tolist() == pytest.approx(X.isna().mean().tolist(), abs=0.015)


def test_copies_are_new_rows_near_their_originals_and_keep_the_correlation(rng):
    X = pd.DataFrame(rng.multivariate_normal([0, 0], [[1, -0.8], [-0.8, 1]], 1000))
    originals, made = copies_of(X, 10_000, rng)
    assert made.corr()[0][1] == pytest.approx(X.corr()[0][1], abs=0.03)
    assert ks_2samp(made[0], X[0]).statistic < 0.03
    assert 0.9 < made[0].corr(originals[0]) < 0.997 and (made == originals).all(axis=1).mean() < 0.1


def test_rows_are_copied_in_proportion_to_their_weights(rng):
    X = pd.DataFrame({"x": np.arange(100.0)})
    originals, _ = copies_of(X, 8000, rng, np.where(X.x < 50, 3.0, 1.0))
    assert (originals.x < 50).mean() == pytest.approx(0.75, abs=0.02)


def test_near_zero_stays_in_bounds_and_shrinks_as_its_formula_says(rng):
    card = xai.DataCard.from_bounds({"a": (0, 1000), "b": (50, 60), "c": ["x", "y"]})
    rows = priors.near_zero(card, 50_000, rng)
    assert (rows >= card.low).all() and (rows <= card.high).all()
    pull = rng.exponential(size=50_000) * rng.exponential(size=50_000)
    assert ks_2samp(rows[:, 0], rng.uniform(0, 1000, 50_000) / 10**pull).statistic < 0.015
    assert np.median(rows[:, 1]) < 52 and rows[:, 2].mean() == pytest.approx(0.5, abs=0.01)


def located(chance, budget, rng):
    asked = []

    def ask(rows):
        asked.append(len(rows))
        return np.column_stack([1 - chance(rows), chance(rows)])

    return priors.locate(ask, WIDE, budget, rng), sum(asked)


def test_the_steps_of_a_model_give_its_data_away(rng):
    def stairs(rows):
        return 0.3 + 0.04 * np.searchsorted(np.arange(600, 700, 10), rows[:, 0])

    pool, _ = located(stairs, 100_000, rng)
    assert np.mean(np.abs(pool[:, 0] - 650) < 70) > 0.9


def test_the_doubt_of_a_smooth_model_gives_its_data_away(rng):
    pool, _ = located(lambda rows: expit((rows[:, 0] - 700) / 20), 100_000, rng)
    assert np.median(pool[:, 0]) == pytest.approx(700, abs=90)


@pytest.mark.parametrize("budget", [0, 500, 3000, 30_000])
@pytest.mark.parametrize(
    "chance", [lambda r: 0.2 + 0.5 * (r[:, 0] > 9), lambda r: expit(r[:, 0] - 900)]
)
def test_locating_keeps_to_its_budget(chance, budget, rng):
    assert located(chance, budget, rng)[1] <= budget


def test_rounding_leaves_four_digits():
    rows = np.array([[123.456, -0.0123456], [999.99, 0.0]])
    assert priors.rounded(rows, WIDE).tolist() == [[123.5, -0.01235], [1000, 0]]
