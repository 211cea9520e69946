"""Follow a table's columns through scikit-learn's steps, and note what each step learnt of them.

A step that we do not know ends the trail: what later steps record is about other numbers.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri
from sklearn import preprocessing as steps
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from xai_lib.models.fitted.facts import Facts
from xai_lib.tables.feature import Value, plain


@dataclass(frozen=True)
class View:
    """What a step sees of a column: (x - shift) / scale.

    x is the column's value; or with `flags`, 1 for that category and 0 for others; or with `codes`,
    the category's position among them.
    """

    column: int
    shift: float = 0.0
    scale: float = 1.0
    flags: tuple[Value | None] | None = None
    codes: tuple[Value | None, ...] | None = None

    @property
    def is_value(self) -> bool:
        return self.flags is None and self.codes is None

    def undo(self, seen: Any) -> Any:
        return self.shift + self.scale * seen


Views = list[View | None]


class Trail:
    """`facts` are by the position of a column. `lost` are those that a step made unrecognisable."""

    def __init__(self) -> None:
        self.facts: dict[int, Facts] = defaultdict(Facts)
        self.found: dict[tuple[str, str], set[int]] = defaultdict(set)  # (what, where) -> columns
        self.lost: set[int] = set()

    def follow(self, step: Any, views: Views) -> Views:
        """The columns that a fitted transformer gives for these. None is one we cannot name."""
        if step in (None, "passthrough") or _does_nothing(step):
            return views
        if isinstance(step, Pipeline):
            for _, part in step.steps:
                views = self.follow(part, views)
            return views
        if not any(views):
            return []
        if isinstance(step, ColumnTransformer):
            return self._side_by_side(step, views)
        if isinstance(step, SimpleImputer):
            return self._imputed(step, views)
        if hasattr(step, "get_support"):
            return [views[j] for j in step.get_support(indices=True)]
        if (after := self._scaled(step, views) or self._encoded(step, views)) is None:
            self.lost |= {view.column for view in views if view}
        return after or []

    def note_moments(self, views: Views, means: Any, variances: Any, where: str) -> None:
        for view, mean, variance in zip(views, means, variances, strict=True):
            if view and view.flags:
                self._about(view, "shares of categories", where).shares[view.flags[0]] = view.undo(
                    mean
                )
            elif view and view.is_value and np.isfinite(mean):
                facts = self._about(view, "means and variances", where)
                facts.mean, facts.deviation = view.undo(mean), view.scale * np.sqrt(variance)

    def note_quantiles(self, views: Views, levels: Any, values: Any, what: str, where: str) -> None:
        """`values` has a row for each view."""
        for view, own in zip(views, values, strict=True):
            if view and view.is_value and np.isfinite(own := np.asarray(own, float)).all():
                self._about(view, what, where).quantiles.update(
                    zip(levels, view.undo(own), strict=True)
                )

    def note_categories(self, view: View | None, values: Sequence[Any], where: str) -> View | None:
        if not (view and view == View(view.column)):
            return None
        codes = tuple(None if pd.isna(value) else plain(value) for value in values)
        self._about(view, "categories", where).categories = [c for c in codes if c is not None]
        return replace(view, codes=codes)

    def _about(self, view: View, what: str, where: str) -> Facts:
        self.found[what, where].add(view.column)
        return self.facts[view.column]

    def _side_by_side(self, step: ColumnTransformer, views: Views) -> Views:
        positions = pd.DataFrame(
            [range(len(views))], columns=getattr(step, "feature_names_in_", None)
        )
        after: Views = []
        for name, part, columns in step.transformers_:
            if width := len(range(2**31)[step.output_indices_[name]]):
                chosen = np.ravel(_safe_indexing(positions, columns, axis=1))
                own = self.follow(part, [views[j] for j in chosen]) or [None] * width
                weight = (step.transformer_weights or {}).get(name, 1)
                after += [view and replace(view, scale=view.scale / weight) for view in own]
        return after

    def _imputed(self, step: SimpleImputer, views: Views) -> Views:
        filling, where = step.statistics_, "SimpleImputer"
        if step.strategy == "median":
            self.note_quantiles(views, [0.5], filling[:, None], "medians", where)
        for view, mean in zip(views, filling, strict=True):
            if step.strategy == "mean" and view and view.is_value and np.isfinite(mean):
                self._about(view, "means", where).mean = view.undo(mean)
        kept = [view for view, value in zip(views, filling, strict=True) if not pd.isna(value)]
        return kept + [None] * (len(step.indicator_.features_) if step.add_indicator else 0)

    def _scaled(self, step: Any, views: Views) -> Views | None:
        where, zero, one = type(step).__name__, np.zeros(len(views)), np.ones(len(views))
        if isinstance(step, steps.StandardScaler):
            if step.var_ is not None:
                self.note_moments(views, step.mean_, step.var_, where)
            shift, scale = (
                step.mean_ if step.with_mean else zero,
                step.scale_ if step.with_std else one,
            )
        elif isinstance(step, steps.MinMaxScaler):
            self.note_quantiles(
                views, [0, 1], np.c_[step.data_min_, step.data_max_], "ranges", where
            )
            shift, scale = -step.min_ / step.scale_, 1 / step.scale_
        elif isinstance(step, steps.MaxAbsScaler):
            self.note_quantiles(
                views, [0, 1], np.c_[-step.max_abs_, step.max_abs_], "greatest sizes", where
            )
            shift, scale = zero, step.scale_
        elif isinstance(step, steps.RobustScaler):
            shift, scale = (
                own if own is not None else d
                for own, d in ((step.center_, zero), (step.scale_, one))
            )
            if step.with_centering and step.with_scaling:
                self._note_robust(step, views)
        else:
            return None
        triples = zip(views, shift, scale, strict=True)
        return [
            v and replace(v, shift=v.undo(by), scale=v.scale * times) for v, by, times in triples
        ]

    def _note_robust(self, step: steps.RobustScaler, views: Views) -> None:
        """A median and the distance between two quantiles, read as those of a bell curve."""
        low, high = ndtri(np.clip(step.quantile_range, 0.05, 99.95) / 100)
        deviations = step.scale_ if step.unit_variance else step.scale_ / (high - low)
        for view, median, deviation in zip(views, step.center_, deviations, strict=True):
            if view and view.is_value:
                facts = self._about(view, "medians and spreads", "RobustScaler")
                facts.mean, facts.deviation = view.undo(median), view.scale * deviation

    def _encoded(self, step: Any, views: Views) -> Views | None:
        where = type(step).__name__
        if isinstance(step, steps.QuantileTransformer):
            self.note_quantiles(views, step.references_, step.quantiles_.T, "quantiles", where)
        if isinstance(step, steps.KBinsDiscretizer):
            for view, edges in zip(views, step.bin_edges_, strict=True):
                known = edges if step.strategy == "quantile" else edges[[0, -1]]
                self.note_quantiles(
                    [view], np.linspace(0, 1, len(known)), [known], "bin edges", where
                )
        if not isinstance(step, steps.OneHotEncoder | steps.OrdinalEncoder | steps.TargetEncoder):
            return None
        coded = [
            self.note_categories(*own, where) for own in zip(views, step.categories_, strict=True)
        ]
        merged = any(own is not None for own in getattr(step, "infrequent_categories_", ()))
        if merged or isinstance(step, steps.TargetEncoder) or not all(coded):
            return None
        if isinstance(step, steps.OrdinalEncoder):
            return coded
        dropped = [None] * len(coded) if step.drop_idx_ is None else step.drop_idx_
        return [
            View(view.column, flags=(value,))
            for view, left_out in zip(filter(None, coded), dropped, strict=True)
            for i, value in enumerate(view.codes or ())
            if i != left_out
        ]


def _does_nothing(step: Any) -> bool:
    """A fitted ColumnTransformer holds its "passthrough" as such a step."""
    return isinstance(step, steps.FunctionTransformer) and step.func is None
