"""`explain` against Trustee, on a million rows, and in ECLAIRE's setting. Needs `trustee`."""

import time

import numpy as np
import pandas as pd
from timing import best_seconds, peak_gigabytes

import xai_lib as xai
from xai_lib.files.bench_sets import load_bench_set
from xai_lib.studies import peers
from xai_lib.studies.trials import Trial, cart, eclaire_trial, new_teacher
from xai_lib.studies.tuning import Entry


def against_trustee() -> None:
    """Our time includes the teacher's. Trustee has its defaults, and looks its answers up."""
    trial = Trial.set_up(load_bench_set("magic"), "MLP", 0)
    ours = best_seconds(lambda: xai.explain(trial.teacher, trial.X_train))
    theirs = best_seconds(lambda: next(peers.trustee(Entry(trial.teacher, trial.X_train, 16, 0))))
    print(f"MAGIC: {ours:.1f} s, {ours / theirs:.2f} times Trustee's time")


def a_million_rows(rng: np.random.Generator) -> None:
    X = pd.DataFrame(rng.standard_normal((1_000_000, 50))).add_prefix("x")
    y = X.to_numpy() @ 0.8 ** np.arange(50) + X["x0"] * X["x1"] > 0
    teacher = xai.Teacher(new_teacher("boosting", 0).fit(X[:20_000], y[:20_000]))
    started = time.perf_counter()
    xai.explain(teacher, X)
    seconds = time.perf_counter() - started - teacher.seconds
    print(f"1,000,000 rows of 50: {seconds:.0f} s, and a peak of {peak_gigabytes():.1f} GB")


def on_long_trained_networks() -> None:
    runs = []
    for seed in range(3):
        trial = eclaire_trial(seed, epochs=200)
        for leaves in (6, 8, 12, 16, 24):
            ours = xai.explain(trial.teacher, trial.X_train, leaves, seed)
            greedy = cart(trial.X_train, trial.train_answers, leaves)
            runs.append((leaves, trial.fidelity(ours), trial.fidelity(greedy)))
    scores = pd.DataFrame(runs, columns=["leaves", "explain", "CART"]).groupby("leaves")
    print("Fidelity to networks of 200 epochs:", scores.agg(["mean", "std"]).round(3), sep="\n")


if __name__ == "__main__":
    against_trustee()
    a_million_rows(np.random.default_rng(0))
    on_long_trained_networks()
