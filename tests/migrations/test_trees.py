"""Old trees keep their nodes and their predictions, and are worded as new ones are."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

import xai_lib as xai

SAVED = Path(__file__).parents[1] / "saved"


def document(name):
    return json.loads((SAVED / f"tree-{name}.json").read_bytes())


def load(saved):
    return xai.Tree.from_json(json.dumps(saved))


class PickledAs:
    """It pickles as a call of the function that every release's trees name."""

    def __init__(self, tree, *fields):
        self.function, _ = tree.__reduce__()
        self.fields = fields

    def __reduce__(self):
        return self.function, self.fields


@pytest.mark.parametrize("name", ["id3", "assistant", "explain"])
def test_version_1_keeps_every_node(name):
    old = document(f"1-{name}")
    new = json.loads(load(old).to_json())
    assert "merge_rules" not in new
    for before, after in zip(old["nodes"], new["nodes"], strict=True):
        assert after["stats"] == before["counts"]
        assert after.get("override") == before.get("estimate")
        assert after.get("otherwise") == before.get("otherwise")
        assert after.get("test", {}).items() >= before.get("test", {}).items()


@pytest.mark.parametrize("name", ["assistant", "explain"])
def test_version_1_reads_as_it_did_but_for_naming_unseen_categories(name):
    text = f"{load(document(f'1-{name}'))}\n".replace("missing or unseen", "missing")
    assert text == (SAVED / f"tree-1-{name}.txt").read_text("utf-8")


def test_a_request_for_the_old_wording_is_dropped(loans):
    saved = document("2-assistant")
    tree = load(saved | {"merge_rules": False})
    assert tree.to_json() == load(saved).to_json()
    assert tree.to_rules() == load(saved).to_rules()
    assert tree.predict(loans[0][:40]).tolist() == document("2-answers")["assistant"]


def test_a_pickle_of_the_first_edition():
    saved = document("1-assistant")
    tree = load(saved)
    pickled = pickle.dumps(PickledAs(tree, saved["nodes"], tree.schema, tree.classes))
    assert b"xai_lib.trees.tree" in pickled and b"_unpickle" in pickled
    assert pickle.loads(pickled).to_json() == tree.to_json()


@pytest.mark.parametrize("name", ["id3", "weighted", "numbers", "scores"])
def test_a_pickle_that_holds_a_target_and_a_choice_of_wording(name, loans):
    saved = document(f"2-{name}")
    tree = load(saved)
    fields = saved["nodes"], tree.schema, tree.classes, tree.root.target, False
    loaded = pickle.loads(pickle.dumps(PickledAs(tree, *fields)))
    assert loaded.root.target == tree.root.target
    assert np.array_equal(loaded.predict(loans[0][:40]), document("2-answers")[name])
