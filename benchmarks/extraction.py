"""TREPAN, ANN-DT and ECLAIRE against `explain`, on MAGIC and ECLAIRE's network."""

from functools import partial

from timing import best_seconds

import xai_lib as xai
from xai_lib.studies.trials import eclaire_contest

if __name__ == "__main__":
    contest = eclaire_contest(seed=0, epochs=50)
    seconds = {
        method.__name__: best_seconds(partial(method, contest.teacher, contest.X_train), 2)
        for method in (xai.explain, xai.trepan, xai.ann_dt, xai.eclaire)
    }
    for name, own in seconds.items():
        print(f"{name}: {own:.1f} s, {own / seconds['explain']:.2f} times explain's")
