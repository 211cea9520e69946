"""A reader's own model, from a file or a module."""

import runpy
import sys
import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

import joblib
from sklearn.exceptions import InconsistentVersionWarning

from xai_lib.migrations.pickles import load_from_any_release
from xai_lib.notices.notice import Notice, Refusal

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

    It also opens this library's classifiers and trees as earlier releases pickled them.

    :param source: The file or the function.
    :param trust: The names of further types that a .skops file may hold.
    :returns: The model, ready for `explain`.
    """
    if str(Path.cwd()) not in sys.path:  # a pickle may refer to the reader's own modules too
        sys.path.append(str(Path.cwd()))
    loader = _loader(str(source), trust)
    if loader is None:
        raise ValueError(f"{source} should be a .skops, .joblib or .pkl file, or module:function.")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InconsistentVersionWarning)
        try:
            model = loader()
        except Refusal:
            raise
        except Exception as error:  # loading runs the model's own code
            cause = " ".join(f"{type(error).__name__}: {error} {_version_advice(caught)}".split())
            raise ValueError(f"{source} cannot be loaded. {cause}") from None
    others = [
        warning.message for warning in caught if warning.category is not InconsistentVersionWarning
    ]
    for message in filter(None, [*others, _version_advice(caught)]):
        warnings.warn(message, stacklevel=2)
    return model


def _loader(source: str, trust: Sequence[str]) -> Callable[[], Any] | None:
    path = Path(source).expanduser()
    if path.suffix.lower() == ".skops":
        return lambda: _from_skops(path, trust)
    if path.suffix.lower() in (".joblib", ".pkl", ".pickle"):
        return lambda: load_from_any_release(lambda: joblib.load(path))
    module, _, name = source.rpartition(":")
    if module.endswith(".py"):
        return lambda: runpy.run_path(module)[name]
    return (lambda: attrgetter(name)(import_module(module))) if module else None


def _from_skops(path: Path, trust: Sequence[str]) -> Any:
    from skops import io

    unvetted = io.get_untrusted_types(file=path)
    refused = [name for name in unvetted if name not in {*PLAIN_TYPES, *trust}]
    if refused:
        flags = " ".join(f"--trust {name}" for name in refused)
        figures = {"file": str(path), "types": refused, "flags": flags}
        raise Refusal(Notice("unvetted types", figures=figures))
    return load_from_any_release(lambda: io.load(path, trusted=unvetted))


def _version_advice(caught: list[warnings.WarningMessage]) -> str:
    """scikit-learn warns as it loads, and the model may then fail in any way at all."""
    for warning in caught:
        mismatch = warning.message
        if isinstance(mismatch, InconsistentVersionWarning):
            needed = mismatch.original_sklearn_version
            return (
                f"The model was saved with scikit-learn {needed}, and this is "
                f"{mismatch.current_sklearn_version}. Run: pip install scikit-learn=={needed}"
            )
    return ""
