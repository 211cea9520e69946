import hashlib
import json
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest
from sklearn.datasets import _openml

import xai_lib as xai
from tests.conftest import serving
from xai_lib.files.paper_sets import PAPER_SETS, prepare

LABELS = {
    "higgs": ["0", "1"],
    "jannis": ["0", "1", "2", "3"],
    "miniboone": ["True", "False"],
    "jets": list("gqtwz"),
    "numerai": ["0", "1"],
}


def openml_files(name, address, rng):
    entry = PAPER_SETS[name]
    labels = LABELS[name]
    columns = [f"f{j}" for j in range(entry.n_features)]
    lines = ["@relation r", *(f"@attribute {column} numeric" for column in columns)]
    lines += [f"@attribute {entry.target} {{{','.join(labels)}}}", "@data"]
    lines += [",".join([*map(str, rng.random(len(columns))), label]) for label in labels * 10]
    arff = "\n".join(lines).encode()
    about = {"id": str(entry.openml_id), "name": name, "version": "1", "status": "active"}
    about |= {"format": "ARFF", "url": f"{address}/table", "description": ""}
    flags = {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    features = [
        {"index": str(j), "name": column, "is_target": str(column == entry.target).lower()}
        | {"data_type": "nominal" if column == entry.target else "numeric"}
        | flags
        for j, column in enumerate([*columns, entry.target])
    ]
    answers = {
        "data": {"data_set_description": about | {"md5_checksum": hashlib.md5(arff).hexdigest()}},
        "features": {"data_features": {"feature": features}},
        "qualities": {"data_qualities": {"quality": []}},
    }
    return {"/table": arff} | {
        f"/{kind}/{entry.openml_id}": json.dumps(body).encode() for kind, body in answers.items()
    }


@pytest.fixture
def openml(tmp_path, monkeypatch):
    """A server on loopback that answers as OpenML does, from the dict that this returns."""
    files = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in files else 503)
            self.end_headers()
            self.wfile.write(files.get(self.path, b""))

    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(HTTPServer(("127.0.0.1", 0), Handler)) as address:
        paths = {"_DATA_INFO": "data", "_DATA_FEATURES": "features", "_DATA_QUALITIES": "qualities"}
        for constant, path in paths.items():
            monkeypatch.setattr(_openml, constant, f"{address}/{path}/{{}}")
        yield address, files


@pytest.mark.parametrize("name", LABELS)
def test_a_set_is_fetched_once(name, openml, rng):
    address, files = openml
    files |= openml_files(name, address, rng)
    first = xai.load_paper_set(name)
    assert first.X.shape == (10 * len(LABELS[name]), PAPER_SETS[name].n_features)
    assert set(first.y) == {label.lower() for label in LABELS[name]} and not first.full
    files.clear()
    assert xai.load_paper_set(name).sha256 == first.sha256


@pytest.mark.filterwarnings("ignore:A network error")
def test_without_openml_the_message_says_what_to_do(openml):
    with pytest.raises(ConnectionError, match="--data higgs=FILE"):
        xai.load_paper_set("higgs")


def test_magic_has_the_papers_size():
    magic = xai.load_paper_set("magic")
    assert magic.X.shape == (13_376, 10) and magic.full


def test_preparation_by_hand():
    y = pd.Series(["a"] * 10 + ["b"] * 8 + ["rare"] * 2)
    _, kept = prepare(pd.DataFrame({"x": [*range(17), None, 18, 19]}), y)
    assert kept.value_counts().to_dict() == {"a": 7, "b": 7}
