"""A reader's own model, from a file or a module, and a table file made ready for it."""

import pickle
import runpy
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from sklearn.exceptions import InconsistentVersionWarning

from xai_lib.cards.card import DataCard
from xai_lib.files.grid import key
from xai_lib.files.reading import read_table
from xai_lib.models.teacher import Teacher

# skops refuses any type that it has not vetted. These come with ordinary pipelines and run no code
# of the file's. skops holds back the trees because a forged one can crash Python.
PLAIN_TYPES = {
    "collections.OrderedDict",
    "numpy.dtype",
    "sklearn.calibration._CalibratedClassifier",
    "sklearn.calibration._SigmoidCalibration",
    "sklearn.calibration._TemperatureScaling",
    *(
        f"sklearn.metrics._dist_metrics.{metric}Distance64"
        for metric in ("Euclidean", "Manhattan", "Minkowski", "Chebyshev")
    ),
    "sklearn.neighbors._ball_tree.BallTree",
    "sklearn.neighbors._kd_tree.KDTree",
    "sklearn.compose._column_transformer.make_column_selector",
    "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
    "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
    "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
    "sklearn.tree._tree.Tree",
}


def load_model(source: str | Path, trust: Sequence[str] = ()) -> Any:
    """A .skops, .joblib or .pkl file, or `module:function`. All but the first run code.

    :param source: The file or the function.
    :param trust: The names of further types that a .skops file may hold.
    :returns: The model, ready for `explain`.
    """
    if str(Path.cwd()) not in sys.path:  # a pickle may refer to the reader's own modules too
        sys.path.append(str(Path.cwd()))
    if not (loader := _loader(str(source), trust)):
        raise ValueError(f"{source} should be a .skops, .joblib or .pkl file, or module:function.")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InconsistentVersionWarning)
        try:
            model = loader()
        except Exception as error:  # loading runs the model's own code
            cause = " ".join(f"{type(error).__name__}: {error} {_version_advice(caught)}".split())
            raise ValueError(f"{source} cannot be loaded. {cause}") from None
    others = [own.message for own in caught if own.category is not InconsistentVersionWarning]
    for message in filter(None, [*others, _version_advice(caught)]):
        warnings.warn(message, stacklevel=2)
    return model


def load_knowledge(path: str | Path, model: Any, **reading: Any) -> DataCard | pd.DataFrame:
    """A card, or a table whose names and categories are spelt as the model learnt them.

    :param path: A card's JSON file, or a table's file.
    :param model: The model that is to be explained, or a tuple of several.
    :param reading: Options for `read_table`.
    :returns: A `DataCard`, or a pandas table.
    """
    if Path(path).suffix.lower() == ".json":
        return DataCard.load(Path(path).expanduser())
    names, categories = [], defaultdict[str, list[Any]](list)
    for own in model if isinstance(model, tuple) else [model]:
        names += (teacher := Teacher(own)).interface.names or []
        for name, known in teacher.known_categories([]).items():
            categories[name] += [value for value in known.values if value not in categories[name]]
    table = read_table(path, categories=dict(categories), **reading)
    spelt = {key(name): name for name in names if name not in table}
    return table.rename(columns=lambda name: spelt.get(key(name), name))


def _loader(source: str, trust: Sequence[str]) -> Callable[[], Any] | None:
    path, (module, _, name) = Path(source).expanduser(), source.rpartition(":")
    if path.suffix.lower() == ".skops":
        return lambda: _from_skops(path, trust)
    if path.suffix.lower() in (".joblib", ".pkl", ".pickle"):
        return lambda: joblib.load(path)
    if module.endswith(".py"):
        return lambda: runpy.run_path(module)[name]
    return (lambda: attrgetter(name)(import_module(module))) if module else None


def _from_skops(path: Path, trust: Sequence[str]) -> Any:
    from skops import io

    unknown = io.get_untrusted_types(file=path)
    if refused := [name for name in unknown if name not in {*PLAIN_TYPES, *trust}]:
        raise pickle.UnpicklingError(
            f"It holds types that skops has not vetted. If you trust the file, add: "
            f"{' '.join(f'--trust {name}' for name in refused)}"
        )
    return io.load(path, trusted=unknown)


def _version_advice(caught: list[warnings.WarningMessage]) -> str:
    """scikit-learn warns as it loads, and the model may then fail in any way at all."""
    for warning in caught:
        if isinstance(found := warning.message, InconsistentVersionWarning):
            needed = found.original_sklearn_version
            return (
                f"The model was saved with scikit-learn {needed}, and this is "
                f"{found.current_sklearn_version}. Run: pip install scikit-learn=={needed}"
            )
    return ""
