from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import xai_lib as xai

NAMES = ['a <b> & "c"', "</script>", "$x$ größe", "年齢と収入の比率", "a very long name " * 5]
BOXES = """() => [...document.querySelectorAll('.node')].map(
    node => [...node.querySelectorAll('rect:first-of-type, text')].map(
        part => part.getBoundingClientRect().toJSON()))"""


def awkward_tree(n_leaves, n_classes, rng):
    X = pd.DataFrame(rng.random((600, len(NAMES))), columns=NAMES)
    y = [f"<class {i}>" for i in rng.integers(n_classes, size=600)]
    model = DecisionTreeClassifier(max_leaf_nodes=max(n_leaves, 2), random_state=0).fit(X, y)
    return xai.Tree.from_sklearn(model).cut(0 if n_leaves == 1 else 99)


def test_names_stay_text(rng):
    svg = ElementTree.fromstring(awkward_tree(60, 3, rng).to_svg())
    words = "".join(svg.itertext())
    assert all(name in words for name in [*NAMES[:4], "<class 2>"])
    assert not [part for part in svg.iter() if part.tag.endswith(("script", "}b"))]


@pytest.mark.parametrize(("n_leaves", "n_classes"), [(1, 2), (8, 3), (60, 20)])
def test_nothing_overlaps_or_spills(n_leaves, n_classes, page, rng):
    page.set_content(awkward_tree(n_leaves, n_classes, rng).to_svg())
    cards, whole = page.evaluate(BOXES), page.locator("svg").bounding_box()
    assert len(cards) == 2 * n_leaves - 1
    for frame, *texts in cards:
        assert all(frame["left"] <= t["left"] and t["right"] <= frame["right"] for t in texts)
        assert frame["right"] <= whole["x"] + whole["width"]
        assert frame["bottom"] <= whole["y"] + whole["height"]
    for (a, *_), (b, *_) in combinations(cards, 2):
        corner = np.maximum([a["left"], a["top"]], [b["left"], b["top"]])
        assert (corner >= np.minimum([a["right"], a["bottom"]], [b["right"], b["bottom"]])).any()
