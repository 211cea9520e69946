"""What was released remains. The verdicts need the built book: see `tests/build/test_site.py`."""

import json

import pytest

from tests.released import record


def released(name):
    return json.loads((record.HERE / f"{name}.json").read_text())


@pytest.mark.parametrize("kind", ["commands", "chapters"])
def test_every_flag_and_notebook_parameter_remains(kind):
    now = getattr(record, kind)()
    assert all(set(names) <= set(now[owner]) for owner, names in released(kind).items())
