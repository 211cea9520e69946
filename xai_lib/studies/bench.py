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
from xai_lib.cards import priors
from xai_lib.cards.card import DataCard
from xai_lib.files.paper_sets import Prepared
from xai_lib.models.teacher import Teacher
from xai_lib.papers import deepred as decompositional
from xai_lib.papers import network_to_tree as couplings
from xai_lib.papers.ann_dt import ann_dt
from xai_lib.papers.kt_bee import kt_bee
from xai_lib.papers.kt_gan import kt_gan
from xai_lib.papers.trepan import trepan
from xai_lib.studies import eclaire, peers, rivals, tuning
from xai_lib.studies.cells import Cell, current_name
from xai_lib.studies.trials import TEACHERS, TO_CONVERGENCE, TRAINING, Contest, cart, held_out_share
from xai_lib.surrogate.asking.balancing import class_weights
from xai_lib.surrogate.explaining import explain

MAX_LEAVES = 16
SEEDS = (0, 1, 2)
UNIFORM_ROWS = 20_000
SYNTHETIC_ROWS = 2_000
SMALL_HIVE: dict[str, Any] = {"scouts": 5, "followers": 20, "iterations": 20}

Method = Callable[..., Any]  # of a teacher and a contest; those on a curve also take a budget


def _cart(teacher: Any, c: Contest, max_leaves: int = MAX_LEAVES) -> Any:
    return cart(c.X_train, teacher.predict(c.X_train), max_leaves)


def _uniform(teacher: Any, c: Contest) -> Any:
    X = c.bounds.uniform_rows(UNIFORM_ROWS, np.random.default_rng(c.seed))
    return cart(X, teacher.predict(X), MAX_LEAVES)


def _synthesised(method: Any, **settings: Any) -> Method:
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


def explained(knowledge: Callable[[Contest], Any], tests: Any = "single") -> Method:
    def fit(teacher: Any, c: Contest, max_leaves: int = MAX_LEAVES, **budget: Any) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return explain(teacher, knowledge(c), max_leaves, c.seed, tests=tests, **budget).tree

    return fit


def _tuned(rival: tuning.Rival) -> Method:
    def fit(teacher: Any, c: Contest, max_leaves: int = MAX_LEAVES, **budget: Any) -> Any:
        return tuning.tuned(rival, tuning.Entry(teacher, c.X_train, max_leaves, c.seed, **budget))

    return fit


def _with_shares(c: Contest) -> DataCard:
    shares = c.said.value_counts(normalize=True).reindex(c.teacher.classes_, fill_value=0)
    return replace(c.bounds, class_shares=shares.to_dict())


RIVALS: dict[str, tuning.Rival] = {
    "cart_tuned": rivals.cart_tuned,
    "cart_queries": rivals.cart_queries,
    "distilled": rivals.distilled,
    "trepan": partial(rivals.asking, trepan),
    "ann_dt": partial(rivals.asking, ann_dt),
    "deepred": partial(rivals.opening, decompositional.deepred),
    "eclaire": partial(rivals.opening, decompositional.eclaire),
    "trustee": peers.trustee,
    "contree": peers.contree,
    "streed": peers.streed,
    "licketysplit": peers.licketysplit,
    "figs": peers.figs,
}
METHODS: dict[str, Method] = {
    "cart": _cart,
    **{name: _tuned(rival) for name, rival in RIVALS.items()},
    "relabelled": _relabelled,
    "neurons": lambda _, c: couplings.tree_from_neurons(c.teacher).prune(MAX_LEAVES),
    "artificial": _artificial,
    "uniform": _uniform,
    "kt_bee": _synthesised(kt_bee, **SMALL_HIVE),
    "kt_gan": _synthesised(kt_gan),
    "near_zero": _near_zero,
    "near_zero_balanced": partial(_near_zero, balanced=True),
    "explain_bounds": explained(lambda c: c.bounds),
    "explain_shares": explained(_with_shares),
    "explain_card": explained(lambda c: DataCard.from_data(c.X_train, c.seed)),
    "explain_rows": explained(lambda c: c.X_train),
    "explain_pairs": explained(lambda c: c.X_train, "pairs"),
}
TITLES = {
    "explain_pairs": "explain, pairs",
    "explain_rows": "explain, rows",
    "cart": "CART",
    "cart_tuned": "CART, tuned",
    "cart_queries": "CART, our queries",
    "distilled": "distilled tree",
    "trepan": "TREPAN",
    "ann_dt": "ANN-DT",
    "deepred": "DeepRED",
    "eclaire": "ECLAIRE",
    "trustee": "Trustee",
    "contree": "ConTree",
    "streed": "STreeD",
    "licketysplit": "LicketySPLIT",
    "figs": "FIGS",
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
NEED_LAYERS = ("deepred", "eclaire")
# On networks, some methods also run with fewer leaves or fewer queries, to draw curves.
FEWER_LEAVES = dict.fromkeys(["cart_tuned", "trepan", "explain_rows", "explain_pairs"], (4, 8))
FEWER_QUERIES = dict.fromkeys(["cart_queries", "ann_dt", "explain_rows"], (15_000, 40_000))

_contest = lru_cache(maxsize=2)(Contest.set_up)  # neighbouring cells share their teacher


def training(teacher: str) -> dict[str, Any]:
    return TRAINING[teacher] | {"held_out": held_out_share(teacher)}


def settings(method: str, dataset: str = "") -> dict[str, Any]:
    """A cell's `size` and `rows`, if it has them, replace the budgets of leaves and of queries."""
    if method in eclaire.METHODS:
        return eclaire.SETTINGS[dataset]
    tries = rivals.TRIES | peers.TRIES
    own: dict[str, dict[str, Any]] = {
        "kt_bee": SMALL_HIVE | {"n_rows": SYNTHETIC_ROWS},
        "kt_gan": {"n_rows": SYNTHETIC_ROWS},
        "artificial": {"n_rows": SYNTHETIC_ROWS},
        **dict.fromkeys(["uniform", "near_zero", "near_zero_balanced"], {"n_rows": UNIFORM_ROWS}),
        **{name: {"seconds": tuning.SECONDS, "tries": tries[name]} for name in RIVALS},
    }
    if method.startswith("explain"):
        own[method] = {"max_depth": "auto", "max_queries": tuning.MAX_QUERIES}
    return {"max_leaves": MAX_LEAVES} | own.get(method, {})


def scores(cell: Cell, table: Prepared) -> dict[str, Any]:
    """`own_seconds` is processor time, the teacher's aside. No rules within budget, no fidelity."""
    contest = _contest(table, cell.teacher, cell.seed, TO_CONVERGENCE)
    teacher, started = Teacher(contest.teacher), time.process_time()
    if cell.method in eclaire.METHODS:
        student = eclaire.student(cell.dataset, cell.method, teacher, contest)
    else:
        budgets = {"max_leaves": cell.size, "max_queries": cell.rows}
        budgets = {name: int(value) for name, value in budgets.items() if value}
        student = METHODS[cell.method](teacher, contest, **budgets)
    found: dict[str, Any] = {
        "majority": contest.majority,
        "queries": teacher.queries,
        "own_seconds": round(time.process_time() - started - teacher.seconds, 2),
        "teacher_seconds": round(teacher.seconds, 2),
    }
    if isinstance(student, tuning.Tuned):
        found |= student._asdict()
        student = found.pop("student")
    if peer := peers.PACKAGES.get(cell.method):
        found["peer_version"] = version(peer)
    if student is None:
        return {"fidelity": None} | found
    return {"fidelity": contest.fidelity(student)} | tuning.size_of(student) | found


def installed_methods() -> list[str]:
    return [name for name in METHODS if find_spec(peers.PACKAGES.get(name, "xai_lib"))]


def entrants(teacher: str) -> list[str]:
    """Only the growing network has neurons, and only an MLP has layers."""
    if teacher == "growing":
        return list(ON_THE_GROWING_NETWORK)
    unfit = ("neurons",) if teacher == "MLP" else ("neurons", *NEED_LAYERS)
    return [name for name in METHODS if name not in unfit]


def plan(
    datasets: Iterable[str], methods: Iterable[str] = METHODS, seeds: Iterable[int] | None = None
) -> list[Cell]:
    """The growing network is a fourth teacher. A whole table is for ECLAIRE's own experiment."""
    for method in (methods := list(map(current_name, methods))):
        require_choice("A method", method, tuple(METHODS))
    datasets, seeds = list(datasets), seeds and list(seeds)
    whole = [name for name in datasets if name in eclaire.TEACHERS]
    cut = [name for name in datasets if name not in whole]
    cells = []
    for seed, name, teacher in product(seeds or SEEDS, cut, [*TEACHERS, "growing"]):
        for method in (method for method in methods if method in entrants(teacher)):
            cells.append(cell := Cell(name, teacher, method, seed))
            if teacher == "MLP":
                cells += [replace(cell, size=n) for n in FEWER_LEAVES.get(method, ())]
                cells += [replace(cell, rows=n) for n in FEWER_QUERIES.get(method, ())]
    return cells + [
        Cell(name, eclaire.TEACHERS[name], method, seed)
        for seed, name, method in product(seeds or eclaire.SEEDS, whole, eclaire.METHODS)
    ]
