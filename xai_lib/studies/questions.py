"""Every position in the game of questions on a small table, for the figure that a reader plays."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from xai_lib.show.colours import class_colour
from xai_lib.tables.labels import encode_labels
from xai_lib.tables.schema import Schema
from xai_lib.trees.impurity import entropy, information_gain


def question_states(X: Any, y: Any) -> dict[str, Any]:
    """Each group of rows that questions can reach, with each question's gain and answers there."""
    schema = Schema.infer(X)
    classes, labels = encode_labels(y)
    columns = schema.encode(X).T
    groups = [np.arange(len(labels))]
    numbers: dict[bytes, int] = {}

    def number_of(rows: np.ndarray) -> int:
        if rows.tobytes() not in numbers:
            numbers[rows.tobytes()] = len(groups)
            groups.append(rows)
        return numbers[rows.tobytes()]

    def questions_for(rows: np.ndarray) -> Iterator[list[Any]]:
        for j, column in enumerate(columns[:, rows]):
            values = np.unique(column)
            if len(values) > 1:
                spell = schema.features[j].spell
                answers = [[spell(value), number_of(rows[column == value])] for value in values]
                yield [j, round(information_gain(column, labels[rows]), 3), answers]

    states = []
    for rows in groups:  # the list grows as new groups are met
        bits = entropy(labels[rows])
        questions = list(questions_for(rows)) if bits else []
        counts = np.bincount(labels[rows], minlength=len(classes)).tolist()
        states.append({"counts": counts, "bits": round(bits, 2), "questions": questions})
    return {
        "features": schema.names,
        "classes": list(map(str, classes)),
        "colours": [class_colour(i) for i in range(len(classes))],
        "states": states,
    }
