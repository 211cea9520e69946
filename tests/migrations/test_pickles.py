"""Models that earlier releases pickled. With each are the answers and the text that it gave."""

import pickle
import sys
from pathlib import Path

import joblib
import pytest

import xai_lib as xai
from xai_lib.migrations.pickles import MOVED_MODULES

SAVED = Path(__file__).parents[1] / "saved"


@pytest.fixture
def rows(loans):
    return loans[0][120:220]


def test_the_first_release(rows):
    models = xai.load_model(SAVED / "pickle-1.pkl")
    assert set(models) == {"id3", "assistant", "growing", "tree"}
    for model, answers, _ in models.values():
        assert model.predict(rows).tolist() == answers
    for name in ("id3", "growing"):
        model, _, text = models[name]
        assert str(getattr(model, "tree_", model)) == text


def test_the_second_release_by_compressed_joblib(rows):
    models = xai.load_model(SAVED / "pickle-2.joblib")["models"]
    assert set(models) == {"id3", "assistant", "growing", "pipeline", "tree", "numbers", "teacher"}
    for model, answers, text in models.values():
        assert model.predict(rows).tolist() == answers
        assert text is None or str(getattr(model, "tree_", model)) == text


def test_a_card_keeps_its_one_hot_columns(rng):
    card = xai.load_model(SAVED / "pickle-2.joblib")["card"]
    assert card.one_hot[0].columns == [1, 2, 3, 4] and card.min_count is None
    assert card.uniform_rows(50, rng).iloc[:, 1:].sum(axis=1).max() == 1


def test_a_growing_network_by_skops(rows):
    """skops could not save a tree, nor anything that held one."""
    trust = [
        "xai_lib.networks.growing.GrowingNetworkClassifier",
        "xai_lib.tables.feature.Feature",
        "xai_lib.tables.schema.Schema",
    ]
    with pytest.raises(ValueError, match="trust="):
        xai.load_model(SAVED / "pickle-2.skops", trust[1:])
    _, answers, _ = xai.load_model(SAVED / "pickle-2.joblib")["models"]["growing"]
    assert xai.load_model(SAVED / "pickle-2.skops", trust).predict(rows).tolist() == answers


def test_once_saved_again_a_model_needs_no_migration(rows, tmp_path):
    model, answers, _ = xai.load_model(SAVED / "pickle-2.joblib")["models"]["pipeline"]
    joblib.dump(model, tmp_path / "new.joblib")
    assert joblib.load(tmp_path / "new.joblib").predict(rows).tolist() == answers


def test_the_old_names_do_not_stay(tmp_path):
    whole = (SAVED / "pickle-1.pkl").read_bytes()
    xai.load_model(SAVED / "pickle-1.pkl")
    (tmp_path / "cut.pkl").write_bytes(whole[: len(whole) // 2])
    with pytest.raises(ValueError, match="cannot be loaded"):
        xai.load_model(tmp_path / "cut.pkl")
    assert not MOVED_MODULES.keys() & sys.modules.keys()
    with pytest.raises(ModuleNotFoundError):
        pickle.loads(whole)
