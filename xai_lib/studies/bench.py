"""Part IV's bench: every method, with the same teachers, rows and leaf budget."""

import time
import warnings
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from importlib.metadata import version
from importlib.util import find_spec
from itertools import product
from typing import Any

import numpy as np

from xai_lib.arguments import require_choice
from xai_lib.extraction import couplings
from xai_lib.networks.teacher import Teacher
from xai_lib.studies import peers
from xai_lib.studies.cells import Cell, current_name
from xai_lib.studies.contest import TEACHERS, Contest, cart
from xai_lib.surrogate.explaining import explain
from xai_lib.surrogate.queries import class_weights
from xai_lib.synthesis import priors
from xai_lib.synthesis.bee import kt_bee
from xai_lib.synthesis.gan import kt_gan
from xai_lib.tables.card import DataCard
from xai_lib.tables.paper_sets import Prepared

MAX_LEAVES = 16
SEEDS = (0, 1, 2)
UNIFORM_ROWS = 20_000
SYNTHETIC_ROWS = 2_000
SMALL_HIVE: dict[str, Any] = {"scouts": 5, "followers": 20, "iterations": 20}


def _cart(teacher: Any, c: Contest) -> Any:
    return cart(c.X_train, teacher.predict(c.X_train), MAX_LEAVES)


def _uniform(teacher: Any, c: Contest) -> Any:
    X = c.bounds.uniform_rows(UNIFORM_ROWS, np.random.default_rng(c.seed))
    return cart(X, teacher.predict(X), MAX_LEAVES)


def _synthesised(method: Any, **settings: Any) -> Callable[[Any, Contest], Any]:
    def fit(teacher: Any, c: Contest) -> Any:
        made = method(
            teacher, c.bounds, SYNTHETIC_ROWS, **settings, random_state=c.seed, progress=False
        )
        return cart(made.X, made.y, MAX_LEAVES)

    return fit


def _relabelled(teacher: Any, c: Contest) -> Any:
    return couplings.tree_from_relabelled(teacher, c.X_train).prune(MAX_LEAVES)


def _artificial(teacher: Any, c: Contest) -> Any:
    tree = couplings.tree_from_artificial(teacher, c.bounds, SYNTHETIC_ROWS, random_state=c.seed)
    return tree.prune(MAX_LEAVES)


def _near_zero(teacher: Any, c: Contest, balanced: bool = False) -> Any:
    X = c.bounds.schema.restore(
        priors.near_zero(c.bounds, UNIFORM_ROWS, np.random.default_rng(c.seed))
    )
    answers = teacher.predict(X)
    return cart(X, answers, MAX_LEAVES, class_weights(answers, None) if balanced else None)


def _explained(knowledge: Callable[[Contest], Any]) -> Callable[[Any, Contest], Any]:
    def fit(teacher: Any, c: Contest) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return explain(teacher, knowledge(c), MAX_LEAVES, c.seed).tree

    return fit


def _with_shares(c: Contest) -> DataCard:
    shares = c.said.value_counts(normalize=True).reindex(c.teacher.classes_, fill_value=0)
    return replace(c.bounds, class_shares=shares.to_dict())


METHODS: dict[str, Callable[[Any, Contest], Any]] = {
    "cart": _cart,
    "trustee": lambda teacher, c: peers.trustee(teacher, c.X_train, MAX_LEAVES, c.seed),
    "contree": lambda teacher, c: peers.contree(teacher, c.X_train, MAX_LEAVES, c.seed),
    "relabelled": _relabelled,
    "neurons": lambda _, c: couplings.tree_from_neurons(c.teacher).prune(MAX_LEAVES),
    "artificial": _artificial,
    "uniform": _uniform,
    "kt_bee": _synthesised(kt_bee, **SMALL_HIVE),
    "kt_gan": _synthesised(kt_gan),
    "near_zero": _near_zero,
    "near_zero_balanced": partial(_near_zero, balanced=True),
    "explain_bounds": _explained(lambda c: c.bounds),
    "explain_shares": _explained(_with_shares),
    "explain_card": _explained(lambda c: DataCard.from_data(c.X_train, c.seed)),
    "explain_rows": _explained(lambda c: c.X_train),
}
TITLES = {
    "explain_rows": "explain, rows",
    "cart": "CART",
    "trustee": "Trustee",
    "contree": "ConTree",
    "relabelled": "1992, relabelled",
    "neurons": "1992, neurons",
    "explain_card": "explain, card",
    "explain_shares": "explain, bounds and shares",
    "explain_bounds": "explain, bounds",
    "near_zero_balanced": "near zero, balanced",
    "near_zero": "near zero",
    "uniform": "uniform",
    "kt_bee": "KT-Bee",
    "kt_gan": "KT-GAN",
    "artificial": "1992, artificial",
}
ON_THE_GROWING_NETWORK = ("neurons", "relabelled", "artificial", "cart", "explain_rows")

_contest = lru_cache(maxsize=2)(Contest.set_up)  # neighbouring cells share their teacher


def settings(method: str) -> dict[str, Any]:
    own: dict[str, dict[str, Any]] = {
        "kt_bee": SMALL_HIVE | {"n_rows": SYNTHETIC_ROWS},
        "kt_gan": {"n_rows": SYNTHETIC_ROWS},
        "artificial": {"n_rows": SYNTHETIC_ROWS},
        "uniform": {"n_rows": UNIFORM_ROWS},
        "contree": {"time_limit": peers.CONTREE_SECONDS},
    }
    own |= {name: {"max_depth": "auto"} for name in METHODS if name.startswith("explain")}
    return {"max_leaves": MAX_LEAVES} | own.get(method, {})


def scores(cell: Cell, table: Prepared) -> dict[str, Any]:
    """`own_seconds` is processor time, the teacher's aside."""
    contest = _contest(table, cell.teacher, cell.seed)
    teacher, started = Teacher(contest.teacher), time.process_time()
    student = METHODS[cell.method](teacher, contest)
    seconds = time.process_time() - started - teacher.seconds
    leaves = student.n_leaves if hasattr(student, "n_leaves") else student[-1].get_n_leaves()
    found = {
        "fidelity": contest.fidelity(student),
        "majority": contest.majority,
        "leaves": int(leaves),
        "queries": teacher.queries,
        "own_seconds": round(seconds, 2),
    }
    if cell.method.startswith("explain"):
        found["depth"] = student.depth
    if peer := peers.PACKAGES.get(cell.method):
        return found | {"peer_version": version(peer)}
    return found


def installed_methods() -> list[str]:
    return [name for name in METHODS if find_spec(peers.PACKAGES.get(name, "xai_lib"))]


def plan(
    datasets: Iterable[str], methods: Iterable[str] = METHODS, seeds: Iterable[int] = SEEDS
) -> list[Cell]:
    """Only the growing network has neurons, so it is a fourth teacher for the 1992 couplings."""
    for method in (methods := list(map(current_name, methods))):
        require_choice("A method", method, tuple(METHODS))
    return [
        Cell(name, teacher, method, seed)
        for seed, name, teacher, method in product(seeds, datasets, [*TEACHERS, "growing"], methods)
        if (method in ON_THE_GROWING_NETWORK if teacher == "growing" else method != "neurons")
    ]
