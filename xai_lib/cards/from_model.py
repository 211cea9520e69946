"""Put together all that a model records, and what the user adds, as the parts of a data card."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from xai_lib.cards.summarising import summarise
from xai_lib.cards.summary import Summary
from xai_lib.models.fitted import reconstruction
from xai_lib.models.fitted.columns import ancestry, names_in
from xai_lib.models.fitted.estimators import read_estimator, width_of
from xai_lib.models.fitted.facts import Facts
from xai_lib.models.fitted.pipelines import Trail, View, Views
from xai_lib.models.fitted.reconstruction import Scale
from xai_lib.phrases import some_of
from xai_lib.tables.cautions import refuse_width
from xai_lib.tables.gate import Gate
from xai_lib.tables.schema import Schema, suggestion

MOST_ROWS, MOST_CELLS = 5_000, 1_000_000  # that are rebuilt from node counts
NOTHING = (
    "The model records nothing about its data that we can read. Pass some rows, or bounds: "
    'DataCard.from_bounds({"age": (18, 90), "job": ["student", "retired"]}).'
)


class Reading:
    """`names` is None for a model that takes its columns by position.

    `given` maps its columns to their positions among those that the user has bounds for.
    """

    def __init__(self, model: Any, bounded: Schema | None) -> None:
        if "sklearn.BaseEstimator" in ancestry(model):
            check_is_fitted(model, msg="The model is not fitted yet. Call its fit first.")
        self.names, self.trail = names_in(model), Trail()
        self.width = len(self.names or ()) or width_of(model) or len(bounded or ())
        refuse_width(self.width)
        last, views = self._last_step(model, [View(j) for j in range(self.width)])
        self.trees, self.views = read_estimator(last, views, self.trail)
        self.scales = reconstruction.scales_of(self.trees, len(self.views)) if self.trees else []
        self.cut: dict[int, list[int]] = defaultdict(list)  # column -> its views that trees see
        for i, (view, scale) in enumerate(zip(self.views, self.scales, strict=False)):
            if view and len(scale.thresholds):
                self.cut[view.column].append(i)
                self.trail.found["thresholds and node counts", type(last).__name__].add(view.column)
        self.given = {  # an encoder's codes must not be taken for a range of numbers
            j: i
            for j, i in (self._matched(bounded) if bounded else {}).items()
            if bounded and (bounded.features[i].is_discrete or not self.trail.facts[j].categories)
        }
        self._require_bounds()

    @property
    def found(self) -> tuple[str, ...]:
        return tuple(
            f"the {what} of {len(columns)} column{'s' * (len(columns) > 1)}, in its {where}"
            for (what, where), columns in self.trail.found.items()
        )

    def bounds_of(self, j: int) -> Any:
        """As `from_bounds` takes them, or None. A column that the model never reads is all 0."""
        facts = self.trail.facts[j]
        if facts.categories:
            return set(facts.categories)
        if j in self.cut and not {0, 1} <= set(facts.quantiles):
            return reconstruction.likely_range(self._raw(self.cut[j][0]))
        return facts.likely_range() or (None if j in self.trail.lost else (0, 0))

    def clusters(
        self, schema: Schema, low: np.ndarray, high: np.ndarray, rng: np.random.Generator
    ) -> tuple[Summary, ...]:
        """No cluster, if the model says no more than bounds do. Only trees tell of correlations."""
        facts = [self.trail.facts[j] for j in range(self.width)]
        spreads = tuple(map(Facts.spread, facts, schema.features, low, high))
        if not self.cut:
            says_where = any(own.says_where for own in facts)
            return (Summary(1, spreads),) if says_where else ()
        n_rows = min(MOST_ROWS, max(200, MOST_CELLS // len(self.views)))
        scales = list(map(self._first_guess, self.views, self.scales))
        places = reconstruction.places_like(self.trees, scales, n_rows, rng)
        codes = np.column_stack([spread.values_at(rng.random(n_rows)) for spread in spreads])
        for j, feature in enumerate(schema.features):
            if j not in self.cut:
                continue
            view, i = self._view(j), self.cut[j][0]
            if view.flags:
                codes[:, j] = feature.encode(self._flagged(j, places, scales, rng))
            elif view.codes:
                at = reconstruction.values_at(places[:, i], self._raw(i), 0, len(view.codes) - 1)
                known = pd.Series(view.codes, dtype=object)
                codes[:, j] = feature.encode(known[at.round().astype(int)])
            elif not feature.is_discrete:
                codes[:, j] = reconstruction.values_at(places[:, i], self._raw(i), low[j], high[j])
        each_row = np.arange(n_rows)
        gate = Gate.of(schema, codes, each_row, 1)  # the rows are made up
        return summarise(codes, np.isnan(codes), each_row, gate, rng).clusters

    def _matched(self, bounded: Schema) -> dict[int, int]:
        if not (self.names and bounded.named):
            if len(bounded) != self.width:
                raise ValueError(
                    f"The model's {self.width} columns are matched by position, and there are "
                    f"bounds for {len(bounded)}."
                )
            return {j: j for j in range(self.width)}
        positions, given = {name: j for j, name in enumerate(self.names)}, {}
        for i, name in enumerate(bounded.names):
            # LightGBM writes an underscore for each space in a name.
            if (j := positions.get(name, positions.get(name.replace(" ", "_")))) is None:
                raise ValueError(f"The model has no column {name!r}.{suggestion(name, self.names)}")
            given[j] = i
        return given

    def _require_bounds(self) -> None:
        if not (self.found or self.given):
            raise ValueError(NOTHING)
        lacking = [j for j in range(self.width) if j not in self.given and not self.bounds_of(j)]
        if lacking:
            names = [repr(self.names[j]) if self.names else f"column {j}" for j in lacking]
            example = f"{{{names[0]}: (low, high)}}" if self.names else "[(low, high), ...]"
            raise ValueError(
                f"The model does not record the range of {some_of(names)}. Add bounds: "
                f"DataCard.from_model(model, bounds={example})."
            )

    def _last_step(self, model: Any, views: Views) -> tuple[Any, Views]:
        for wrapped in ("best_estimator_", "regressor_"):
            if hasattr(model, wrapped):
                return self._last_step(getattr(model, wrapped), views)
        if not isinstance(model, Pipeline):
            return model, views
        for _, step in model.steps[:-1]:
            views = self.trail.follow(step, views)
        return self._last_step(model.steps[-1][1], views)

    def _view(self, j: int) -> View:
        view = self.views[self.cut[j][0]]
        assert view is not None
        return view

    def _raw(self, i: int) -> Scale:
        """In the column's own units."""
        view, scale = self.views[i], self.scales[i]
        return scale._replace(thresholds=view.undo(scale.thresholds)) if view else scale

    def _first_guess(self, view: View | None, scale: Scale) -> Scale:
        """Each of k categories starts in one row of k."""
        if not (view and view.flags):
            return scale
        share = 1 / (len(self.trail.facts[view.column].categories) + 1)
        return scale._replace(places=1 - share + 1e-6 * scale.places)

    def _flagged(
        self, j: int, places: np.ndarray, scales: list[Scale], rng: np.random.Generator
    ) -> pd.Series:
        """Of the categories whose flag is up, the rarest: its flag is the least likely by chance.

        Where none is up, it is one that no tree asks about, or else any, by its share.
        """
        asked = [view.flags[0] for i in self.cut[j] if (view := self.views[i]) and view.flags]
        others = [value for value in self.trail.facts[j].categories if value not in asked]
        up = places[:, self.cut[j]] > [scales[i].places[0] for i in self.cut[j]]
        counts = up.sum(axis=0) + 1
        instead = rng.choice(len(asked), len(places), p=counts / counts.sum())
        if others:
            instead = len(asked) + rng.integers(len(others), size=len(places))
        chosen = np.where(up.any(axis=1), (up / counts).argmax(axis=1), instead)
        return pd.Series([*asked, *others], dtype=object)[chosen]
