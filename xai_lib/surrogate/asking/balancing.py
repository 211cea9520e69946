"""Made-up rows come in whatever class shares chance gives. Weights bring them to better ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.outputs import Output
from xai_lib.tables.feature import plain

MOST_BOOST = 30  # how much commoner a rare class may be made
Shares = Mapping[Any, float] | None


def class_weights(answers: np.ndarray, shares: Shares) -> np.ndarray:
    """A weight for each row that brings the classes to these shares, or else to equal ones."""
    positions, found = pd.factorize(answers)
    labels = [plain(label) for label in found]
    wanted = np.ones(len(labels))
    if shares:
        if unlisted := [label for label in labels if label not in shares]:
            raise ValueError(
                f"The model answers {unlisted[0]!r}, which class_shares does not list."
            )
        wanted = np.array([shares[label] for label in labels]).clip(1e-9)
    counts = np.bincount(positions)
    weights = wanted / counts
    return weights.clip(max=MOST_BOOST * weights[counts.argmax()])[positions]


def balanced(answers: np.ndarray, output: Output, shares: Shares, balance: float) -> np.ndarray:
    """Known `shares` are met in full. Equal ones are met to the power of `balance`."""
    if not shares:
        return class_weights(answers, None) ** balance
    if output.focus in shares:
        in_focus = shares[output.focus]
        shares = {output.focus: in_focus, output.rest: sum(shares.values()) - in_focus}
    return class_weights(answers, shares)
