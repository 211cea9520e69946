import numpy as np
import pytest

from xai_lib.publish import exercises
from xai_lib.publish.answers import call_in_words, mismatch


@pytest.mark.parametrize(
    ("answer", "expected", "advice"),
    [
        (..., 2, "Replace the"),
        (3, 2, "too high"),
        ([1], [1, 2], "2 numbers"),
        ({"a", "b"}, {"a"}, "b should not"),
    ],
)
def test_a_check_says_what_is_wrong(answer, expected, advice):
    with pytest.raises(exercises.NotYet, match=advice):
        exercises.check(answer, expected, "")


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        (lambda values: ..., "Replace the"),
        (lambda values: sum(values) / len(values), r"\(\[\]\) led to ZeroDivisionError.*No values"),
        (lambda values: values[0], r"\(\[1, 3\]\) gave 1\. Add them"),
        (lambda values: float("nan"), "gave nan"),
    ],
)
def test_a_functions_check_shows_the_input_and_a_hint(function, advice):
    both = exercises.case([1, 3], gives=2, hint="Add them.")
    with pytest.raises(exercises.NotYet, match=advice):
        exercises.check_function(function, both, exercises.case([], gives=0, hint="No values."))


def test_an_input_is_shown_as_it_was_typed_and_a_large_one_by_its_shape():
    shown = call_in_words("f", [("a", {0: np.float64(1.5)}), np.zeros((50, 2)), np.ones(2), max])
    assert shown == "f(('a', {0: 1.5}), <50 × 2 values>, [1.0, 1.0], max)"


@pytest.mark.parametrize(
    ("given", "expected", "advice"),
    [
        ({"a": [1.0005, " Yes", None]}, {"a": [1, "yes", None]}, ""),
        (["b", "a"], {"a", "b"}, ""),
        (["a", "a"], {"a"}, "Your answer repeats itself."),
        (["a"], {"a", "b"}, "Your answer lacks 1 of 2."),
        ({"a": [1, -2]}, {"a": [1, 2]}, "−2 is too low."),
        ({"b": 1}, {"a": 1}, "It is not {'b': 1}."),
        ([1], [1, 2], "It is not [1]."),
        ("1", 1, "It is not '1'."),
        (10**400, 1.0, "It is far too high."),
    ],
    ids=lambda value: type(value).__name__,  # a set's text differs from one process to the next
)
def test_the_first_fault_of_an_answer_is_named(given, expected, advice):
    assert mismatch(given, expected, within=1e-3) == advice
