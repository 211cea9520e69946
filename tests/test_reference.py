"""The reference is written from the docstrings, so they must be whole."""

import inspect
import re

import pytest

import xai_lib as xai


def members(name):
    thing = getattr(xai, name)
    yield name, thing
    for key in vars(thing) if inspect.isclass(thing) else ():
        member = getattr(thing, key, None)
        member = getattr(member, "fget", getattr(member, "func", member))
        if callable(member) and not key.startswith(("_", "set_")):
            yield f"{name}.{key}", member


PUBLIC = dict(pair for name in xai.__all__ for pair in members(name) if callable(pair[1]))


@pytest.mark.parametrize("name", PUBLIC)
def test_every_argument_and_result_is_described(name):
    text = PUBLIC[name].__doc__
    assert text
    arguments = set() if name == "Explanation" else set(inspect.signature(PUBLIC[name]).parameters)
    arguments = {word for word in arguments - {"self"} if not word.startswith("_")}
    assert {word for word in arguments if not re.search(rf"(`|:param ){word}\b", text)} == set()
    assert ":returns:" in text or not inspect.isfunction(getattr(xai, name, None))
