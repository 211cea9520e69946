"""An ONNX Runtime session: a network, or a classifier that was converted."""

from typing import Any

import numpy as np
import pandas as pd

from xai_lib.models.adapters.tensors import as_answers, as_input
from xai_lib.models.fitted.columns import ancestry
from xai_lib.models.interface import Interface
from xai_lib.models.probabilities import as_probabilities
from xai_lib.tables.frames import as_table


def handles(model: Any) -> bool:
    return "onnxruntime.InferenceSession" in ancestry(model)


def interface(session: Any) -> Interface:
    inputs = session.get_inputs()
    outputs = session.get_outputs()
    # A converted classifier gives its label and then its probabilities, as a dict or a row.
    gives_label = outputs[0].type in ("tensor(int64)", "tensor(string)")
    label_of_column: dict[int, Any] = {}

    def predict(rows: Any) -> np.ndarray:
        answers = _run(session, rows, outputs[0].name)
        return answers if gives_label else as_answers(answers, ends_in_sigmoid=False)

    def probabilities(rows: Any) -> pd.DataFrame:
        scores = _run(session, rows, outputs[1].name)
        if scores.dtype == object:
            return pd.DataFrame(scores.tolist())
        # A row does not name its classes, so learn each from the rows where it wins.
        label_of_column.update(zip(scores.argmax(axis=1), predict(rows).ravel(), strict=True))
        numbered = all(j == label for j, label in label_of_column.items())
        labels = [j if numbered else label_of_column.get(j) for j in range(scores.shape[1])]
        return pd.DataFrame(as_probabilities(scores), columns=labels)

    predict_proba = probabilities if gives_label and len(outputs) > 1 else None
    if len(inputs) > 1:
        return Interface(predict, predict_proba, [given.name for given in inputs], len(inputs))
    n_columns = _fixed(inputs[0].shape[-1])
    return Interface(predict, predict_proba, n_columns=n_columns, by_position=True)


def _run(session: Any, rows: Any, output: str) -> np.ndarray:
    """Where the size of a batch is fixed, the last row fills up the last batch."""
    inputs = session.get_inputs()
    table = as_table(rows)
    size = _fixed(inputs[0].shape[0]) or len(table)
    parts = []
    for start in range(0, len(table), size):
        batch = table.iloc[np.arange(start, start + size).clip(max=len(table) - 1)]
        pieces = [column for _, column in batch.items()] if len(inputs) > 1 else [batch]
        fed = {
            given.name: as_input(piece, given.type, given.shape)
            for given, piece in zip(inputs, pieces, strict=True)
        }
        parts.append(np.asarray(session.run([output], fed)[0]))
    return np.concatenate(parts)[: len(table)]


def _fixed(dimension: Any) -> int | None:
    """A dimension that may vary is a name, or None."""
    return dimension if isinstance(dimension, int) else None
