"""TREPAN, ANN-DT and ECLAIRE against `explain`, on MAGIC and ECLAIRE's network."""

from functools import partial

from timing import best_seconds

import xai_lib as xai
from xai_lib.studies.trials import eclaire_trial

if __name__ == "__main__":
    trial = eclaire_trial(seed=0, epochs=50)
    seconds = {
        method.__name__: best_seconds(partial(method, trial.teacher, trial.X_train), 2)
        for method in (xai.explain, xai.trepan, xai.ann_dt, xai.eclaire)
    }
    for name, taken in seconds.items():
        print(f"{name}: {taken:.1f} s, {taken / seconds['explain']:.2f} times explain's")
