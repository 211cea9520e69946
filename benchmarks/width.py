"""What ten times the columns cost: a data card's time and bytes, and the reading of a file."""

import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import xai_lib as xai

ROWS = 2_000


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    times = []
    for _ in range(2):
        started = time.process_time()
        work(*arguments)
        times.append(time.process_time() - started)
    return min(times)


def card_cost(table: pd.DataFrame, path: Path) -> np.ndarray:
    taken = seconds(lambda: xai.DataCard.from_data(table).save(path))
    return np.array([taken, path.stat().st_size])


def main(folder: Path, rng: np.random.Generator) -> None:
    numbers = pd.DataFrame(rng.normal(size=(ROWS, 2_000)).round(3)).add_prefix("c")
    text = pd.DataFrame(rng.choice(list("abcde"), (ROWS, 500))).add_prefix("c")
    for kind, table in {"numbers": numbers, "text": text}.items():
        width = table.shape[1]
        few = card_cost(table.iloc[:, : width // 10], folder / "c.json")
        many = card_cost(table, folder / "c.json")
        slower, larger = many / few
        print(
            f"A card of {width:,} columns of {kind} ({many[0]:.1f} s, {many[1] / 1e6:.1f} MB): "
            f"{slower:.1f} times the time and {larger:.1f} times the bytes of a tenth of them"
        )
        cells = table.to_numpy().ravel()[:1_000_000]
        times = []
        for n_columns in (2_000, 10):
            shaped = pd.DataFrame(cells.reshape(-1, n_columns)).add_prefix("c")
            shaped.to_csv(folder / "t.csv", index=False)
            times.append(seconds(xai.read_table, folder / "t.csv"))
        print(f"A million cells in 2,000 columns: {times[0] / times[1]:.1f} times as long as in 10")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        main(Path(folder), np.random.default_rng(0))
