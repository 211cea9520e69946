import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from xai_lib.notices.notice import Caution, Notice
from xai_lib.tables.cautions import cautions, features_and_labels

TABLE = pd.DataFrame({"id": range(30), "land": "NA", "note": np.nan, "label": ["x", None] * 15})


def test_cautions_are_records_that_json_holds():
    notices = cautions(TABLE)
    assert notices == [
        Notice("few rows", figures={"n_rows": 30}),
        Notice("identifier columns", ("id",)),
        Notice("constant columns", ("land",)),
        Notice("empty columns", ("note",)),
    ]
    assert json.loads(json.dumps(asdict(notices[0])))["figures"] == {"n_rows": 30}
    assert notices[1].in_words("report") == "This looks like an identifier: 'id'."


def test_what_a_tree_leaves_out_is_said():
    with pytest.warns(Caution) as caught:
        X, y = features_and_labels(TABLE, "label")
    assert list(X) == ["land", "note"] and len(y) == 15
    identifiers, unlabelled, one_label = (warning.message.notice for warning in caught.list[-3:])
    assert "--keep" in identifiers.in_words("command") and "--" not in identifiers.in_words()
    assert unlabelled.in_words() == "Rows with no 'label' are left out: 15 of 30."
    assert one_label.in_words() == "Every row has the class x, so the tree is one leaf."
