import numpy as np
import pandas as pd
import pytest

import xai_lib as xai
from xai_lib.cards import copulas
from xai_lib.cards.copulas import from_clusters


def drawn(card, rng):
    return card.schema.restore(copulas.from_clusters(card, 20_000, rng))


@pytest.mark.parametrize("n_rows", [99, 400, 5000])
def test_clusters_are_few_and_large(n_rows, rng):
    sizes = [c.n_rows for c in xai.DataCard.from_data(rng.lognormal(size=(n_rows, 3))).clusters]
    assert sum(sizes) == n_rows and len(sizes) <= 16 and min(sizes) >= 50


def test_a_saved_card_keeps_shares_quantiles_and_gaps(loans, rng, tmp_path):
    X = loans[0].assign(debt=loans[0]["age"] * rng.lognormal(0, 0.3, 600))
    xai.DataCard.from_data(X).save(tmp_path / "card.json")
    made = drawn(xai.DataCard.load(tmp_path / "card.json"), rng)
    assert made.isna().mean().tolist() == pytest.approx(X.isna().mean().tolist(), abs=0.015)
    assert (made["job"] == "NA").mean() == pytest.approx((X["job"] == "NA").mean(), abs=0.015)
    assert made["income"].median() == pytest.approx(X["income"].median(), rel=0.03)
    assert made["since"].between(X["since"].min(), X["since"].max()).all()
    ours, theirs = (rows["age"].corr(rows["debt"], "spearman") for rows in (made, X))
    assert ours == pytest.approx(theirs, abs=0.05)


def test_an_identifier_is_withheld(loans, tmp_path):
    with pytest.warns(UserWarning, match="identifier"):
        card = xai.DataCard.from_data(loans[0].assign(email=[f"u{i}@mail" for i in range(600)]))
    card.save(tmp_path / "card.json")
    assert "@mail" not in (tmp_path / "card.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("bounds", "cause"),
    [({"age": (90, 18)}, "'age' are reversed"), ({"age": (0, np.inf)}, "finite"), ({}, "column")],
)
def test_bad_bounds_are_named(bounds, cause):
    with pytest.raises(ValueError, match=cause):
        xai.DataCard.from_bounds(bounds)


def test_too_many_columns_or_categories_are_refused(rng):
    with pytest.raises(ValueError, match="limit is 2,000"):
        xai.DataCard.from_data(np.zeros((5, 2001)))
    with pytest.raises(ValueError, match="limit is 10,000"):
        xai.DataCard.from_data(pd.DataFrame({"word": np.arange(40_000).astype(str)[::2].repeat(2)}))


@pytest.mark.filterwarnings("ignore")
def test_a_wide_card_is_small_and_keeps_its_correlations(rng, tmp_path):
    sizes = []
    for width in (40, 400):
        X = rng.normal(size=(300, 1)) + 0.5 * rng.normal(size=(300, width))  # correlated by 0.8
        xai.DataCard.from_data(X).save(tmp_path / "card.json")
        sizes.append((tmp_path / "card.json").stat().st_size)
    assert sizes[1] < 15 * sizes[0]
    made = from_clusters(xai.DataCard.load(tmp_path / "card.json"), 2000, rng)
    assert np.corrcoef(made.T).mean() == pytest.approx(0.8, abs=0.06)
