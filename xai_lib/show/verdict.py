"""The first screen of a report: how far to trust the tree, and where not to, in plain words."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pandas as pd

from xai_lib.phrases import share_in_words, some_of
from xai_lib.surrogate.measuring.fidelity import NAME_A_FOCUS, Fidelity
from xai_lib.surrogate.remarks import EVALUATE, LOWER_MIN_COUNT

if TYPE_CHECKING:
    from xai_lib.surrogate.explanation import Explanation

WEAK_RULE = 0.75  # a rule with less fidelity than this
# Of the way from the usual answer to a perfect copy, at the low end of the interval.
GRADES = {0.8: "A close copy", 0.5: "A fair summary", 0.0: "A rough sketch"}


class Verdict(NamedTuple):
    headline: str
    cautions: list[str]


def of(result: "Explanation") -> Verdict:
    """Advice on how to call the library is for whoever ran it, and is left out."""
    notes = [note.replace(EVALUATE, "").replace(NAME_A_FOCUS, "") for note in result.warnings]
    notes = [note.replace(LOWER_MIN_COUNT, "") for note in notes]
    rules, changed = result.rules, result.omitted.query("changed > 0 or rows == 0")
    if (weak := weak_rules(result.fidelity)).any():
        numbers = some_of([str(number) for number in rules.index[weak]])
        share = share_in_words(rules["coverage"][weak].sum())
        notes.append(
            f"Do not rely on the rules marked weak ({numbers}). They cover {share} of the rows."
        )
    if len(changed):
        names = some_of([str(name) for name in changed.index])
        notes.append(f"The model also uses {names}, which the tree does not show.")
    return Verdict(_headline(result.fidelity), [note.strip() for note in notes])


def weak_rules(fidelity: Fidelity) -> pd.Series:
    rules = fidelity.by_rule
    return rules["mae"] > fidelity.constant_mae if "mae" in rules else rules["fidelity"] < WEAK_RULE


def _headline(fidelity: Fidelity) -> str:
    if np.isnan(fidelity.value):
        return "Nothing to explain"
    if fidelity.rows == "synthetic":
        return "Not yet checked on real cases"
    gained = (fidelity.interval[0] - fidelity.majority) / max(1 - fidelity.majority, 1e-9)
    if fidelity.focus is not None:
        gained = np.min([fidelity.precision_interval[0], fidelity.recall_interval[0]])
    return next((words for least, words in GRADES.items() if gained > least), "Not to be relied on")
