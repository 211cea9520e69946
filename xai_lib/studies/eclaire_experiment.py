"""The experiment of Zarlenga, Shams and Jamnik (2021), with the settings in their repository."""

from typing import Any

from xai_lib.papers.eclaire import eclaire
from xai_lib.studies.trials import Trial, cart

SEEDS = range(5)
TEACHERS = {"magic_whole": "eclaire_magic", "miniboone_whole": "eclaire_miniboone"}
METHODS = ("eclaire_published", "cart_published")
# Their least leaf is 50 of MAGIC's training rows, and a share of MiniBooNE's. Their tree of the
# network's labels has this many rules.
SETTINGS = {
    "magic_whole": {"min_leaf_share": 50 / 15_216, "max_leaves": 58},
    "miniboone_whole": {"min_leaf_share": 0.0008, "max_leaves": 151},
}


def student(dataset: str, method: str, teacher: Any, trial: Trial) -> Any:
    settings = SETTINGS[dataset]
    X = trial.X_train
    if method == "cart_published":
        return cart(X, teacher.predict(X), int(settings["max_leaves"]))
    return eclaire(teacher, X, min_leaf_share=settings["min_leaf_share"], max_rules=10**6)
