"""What the adapters of networks share: a table's way in, and the last layer's way out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.probabilities import as_probabilities


def as_input(values: pd.Series | pd.DataFrame, type_name: str, shape: Sequence[Any]) -> np.ndarray:
    """As a network's input of this type, in Keras's spelling or in ONNX's."""
    name = type_name.removeprefix("tensor(").removesuffix(")")
    array = values.to_numpy({"float": "float32", "string": "object"}.get(name, name))
    return array.reshape(len(array), -1) if len(shape) > 1 else array


def as_answers(outputs: np.ndarray, ends_in_sigmoid: bool) -> np.ndarray:
    """Several outputs score the classes. One is a number, or after a sigmoid a probability."""
    if outputs.size == len(outputs) and not ends_in_sigmoid:
        return outputs.ravel()
    return as_probabilities(outputs)
