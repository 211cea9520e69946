"""A data card says what a table's columns hold. It has no rows."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_count
from xai_lib.cards.describing import describe
from xai_lib.cards.from_model import Reading
from xai_lib.cards.summarising import Shares
from xai_lib.cards.summary import Spread, Summary
from xai_lib.storage import dump_document, open_document, write_whole
from xai_lib.tables.cautions import cautions
from xai_lib.tables.feature import Feature, Value, in_order, plain
from xai_lib.tables.frames import as_table
from xai_lib.tables.gate import MIN_COUNT
from xai_lib.tables.one_hot import OneHot, one_hot_sets, settled
from xai_lib.tables.schema import Schema

VERSION = 3


@dataclass(frozen=True, eq=False)
class DataCard:
    """Each column's name and kind, with its least and its greatest encoded value.

    A card from data also has `clusters`, which say where within those bounds the rows lie. One
    from a model may have them too, and lists what was `found` there.
    The `schema` holds the former, and `low` and `high` the latter. `class_shares` says how often
    the model gives each answer, if that is known. Each of `one_hot` is a set of 0/1 columns that
    encode one category.

    At least `min_count` individuals share every value on the card; it is None if nobody counted.
    For each column, `pooled` is the share of the rows whose category is too rare to be listed, and
    `scattered` has the shares of the values that are too rare within some clusters.
    """

    schema: Schema
    low: np.ndarray
    high: np.ndarray
    clusters: tuple[Summary, ...] = ()
    class_shares: Mapping[Value, float] | None = None
    found: tuple[str, ...] = ()
    one_hot: tuple[OneHot, ...] = ()
    min_count: int | None = None
    pooled: tuple[float, ...] = ()
    scattered: tuple[Shares, ...] = ()

    def __post_init__(self) -> None:
        if not len(self.schema):
            raise ValueError("A data card needs at least one column.")
        for feature, low, high in zip(self.schema.features, self.low, self.high, strict=True):
            if not np.isfinite(float(high) - float(low)):
                raise ValueError(f"The bounds of {feature.name!r} must be finite.")
            if low > high:
                raise ValueError(
                    f"The bounds of {feature.name!r} are reversed: {feature.spell(low)} is above "
                    f"{feature.spell(high)}. Write the lower bound first."
                )

        shares = np.array(list(self.class_shares.values()) if self.class_shares else [1], float)
        if not (np.isfinite(shares).all() and shares.min() >= 0 and shares.sum() > 0):
            raise ValueError("Class shares must be numbers of 0 or more, and not all 0.")

    @classmethod
    def from_data(
        cls,
        X: Any,
        random_state: int | np.random.Generator | None = 0,
        *,
        min_count: int = MIN_COUNT,
        groups: Any = None,
    ) -> "DataCard":
        """Quantiles, shares and rank correlations for up to 16 clusters of at least 50 rows.

        Identifiers are withheld, rare categories are pooled, and numbers are rounded.

        :param X: The table.
        :param random_state: A seed or a generator.
        :param min_count: No value that fewer individuals share is on the card. Lower it for public
            data.
        :param groups: Whom each row belongs to, or the name of the column that says so. By default
            such a column is looked for.
        :returns: A `DataCard`.
        """
        require_count("min_count", min_count, 1)
        for caution in cautions(as_table(X)):
            warnings.warn(caution, stacklevel=2)
        found = describe(X, groups, min_count, np.random.default_rng(random_state))
        return cls(
            found.schema,
            found.low,
            found.high,
            found.clusters,
            one_hot=found.one_hot,
            min_count=min_count,
            pooled=found.pooled,
            scattered=found.scattered,
        )

    @classmethod
    def from_bounds(
        cls,
        bounds: Mapping[Any, Any] | Sequence[Any],
        class_shares: Mapping[Any, float] | None = None,
    ) -> "DataCard":
        """A card from `bounds` such as `{"age": (18, 90), "job": ["student", "retired"]}`.

        A tuple is a range of numbers or dates; a list or a set holds categories. For a model that
        takes arrays, pass the same things in a list, without names. `class_shares`, if known, says
        how often the model gives each answer on real rows: `{"yes": 0.2, "no": 0.8}`.
        """
        if isinstance(bounds, pd.DataFrame | str):
            raise TypeError("from_bounds takes a dict such as {'age': (18, 90)}, not rows or text.")
        named = isinstance(bounds, Mapping)
        if not isinstance(bounds, Mapping):
            bounds = {f"x{j}": bound for j, bound in enumerate(bounds)}
        columns = [_column(str(name), bound) for name, bound in bounds.items()]
        low, high = np.array([ends for _, ends in columns]).reshape(-1, 2).T
        labelled = (own.labelled(label) for label, (own, _) in zip(bounds, columns, strict=True))
        schema = Schema(tuple(labelled), named)
        if class_shares is not None:
            class_shares = {plain(label): float(share) for label, share in class_shares.items()}
        return cls(schema, low, high, class_shares=class_shares)

    @classmethod
    def from_model(
        cls,
        model: Any,
        bounds: "Mapping[Any, Any] | Sequence[Any] | DataCard | None" = None,
        random_state: int | np.random.Generator | None = 0,
    ) -> "DataCard":
        """What a fitted model records of its training data. The card's `found` says what that was.

        It reads scalers, encoders and imputers, the thresholds and node counts of trees, and a
        network's first layer if that normalises. `bounds` are as `from_bounds` takes them, or a
        card; a dict may leave columns out. If the model records too little, the error says which
        columns need bounds.

        :param model: A fitted model or Pipeline.
        :param random_state: A seed or a generator.
        :returns: A `DataCard`.
        """
        given = (
            bounds if bounds is None or isinstance(bounds, DataCard) else cls.from_bounds(bounds)
        )
        reading = Reading(model, given.schema if given else None)
        names = reading.names or [f"x{j}" for j in range(reading.width)]
        columns = [
            _column(name, reading.bounds_of(j))
            if (i := reading.given.get(j)) is None or given is None
            else (_named(given.schema, i, name), (given.low[i], given.high[i]))
            for j, name in enumerate(names)
        ]
        low, high = np.array([ends for _, ends in columns]).T
        named = bool(reading.names or (given and given.schema.named))
        schema = Schema(tuple(feature for feature, _ in columns), named)
        clusters = reading.clusters(schema, low, high, np.random.default_rng(random_state))
        return cls(
            schema, low, high, clusters, given.class_shares if given else None, reading.found
        )

    @classmethod
    def from_extremes(cls, X: Any) -> "DataCard":
        """The bounds of the table `X`, and which of its 0/1 columns encode one category.

        The extremes are exact and every category is listed, as the papers' methods need. For
        private rows, use `from_data`.
        """
        schema = Schema.infer(X)
        codes = schema.encode(X)
        low, high = np.nan_to_num([np.fmin.reduce(codes), np.fmax.reduce(codes)])
        for j, feature in enumerate(schema.features):
            if feature.is_discrete:
                low[j], high[j] = _all_categories(feature)
        return cls(schema, low, high, one_hot=tuple(one_hot_sets(as_table(X))))

    @property
    def reveals(self) -> str:
        """What whoever gets the card can learn from it, in a sentence or two."""
        if self.min_count is not None:
            return (
                "No rows, no identifier, and no category or exact number that fewer than "
                f"{self.min_count} individuals share. It does tell what large groups are like."
            )
        if self.clusters:
            return "No rows. But it may name rare categories, and its numbers may be real values."
        return "Names, categories and bounds."

    def with_scattered_values(self) -> "DataCard":
        """The card to draw rows from: each cluster gets the scattered values that it lacks."""

        def completed(cluster: Summary) -> Summary:
            has_order = [feature.kind != "category" for feature in self.schema.features]
            spreads = map(Spread.with_scattered, cluster.spreads, self.scattered, has_order)
            return replace(cluster, spreads=tuple(spreads))

        if not self.scattered:
            return self
        return replace(self, clusters=tuple(map(completed, self.clusters)), scattered=())

    @property
    def discrete(self) -> np.ndarray:
        """For each column, whether it holds categories or booleans."""
        return np.array([feature.is_discrete for feature in self.schema.features])

    @property
    def free(self) -> np.ndarray:
        """The positions of the numbers and dates that are not constant."""
        return np.flatnonzero(~self.discrete & (self.low < self.high))

    @property
    def whole(self) -> np.ndarray:
        """Which columns are rounded on their way to the model."""
        return np.array([feature.is_whole for feature in self.schema.features])

    def place(self, positions: np.ndarray) -> np.ndarray:
        """These `positions` in the unit cube as encoded rows. Categories get equal stretches."""
        discrete = self.discrete
        codes = positions * (self.high - self.low + discrete)
        codes += self.low
        codes[:, discrete] = np.floor(codes[:, discrete])
        return np.minimum(codes, self.high, out=codes)

    def as_rows(self, codes: np.ndarray) -> pd.DataFrame:
        """Made-up `codes` as rows that the model could have met."""
        return self.schema.restore(settled(codes, self.one_hot))

    def uniform_codes(self, n_rows: int, rng: np.random.Generator) -> np.ndarray:
        """As `uniform_rows` with these `n_rows` and this `rng`, but still encoded."""
        return self.place(rng.random((n_rows, len(self.schema))))

    def uniform_rows(self, n_rows: int, rng: np.random.Generator) -> pd.DataFrame:
        """A table of `n_rows` rows, drawn evenly from inside the bounds by the generator `rng`."""
        return self.as_rows(self.uniform_codes(n_rows, rng))

    def save(self, path: str | Path) -> None:
        """Write the card to `path` as JSON, for its owner to read before handing it over."""
        features = self.schema.features
        body = {
            "reveals": self.reveals,
            "min_count": self.min_count,
            **({"found": self.found} if self.found else {}),
            "schema": self.schema.to_dict(leaving_out="has_gaps"),  # the clusters say that
            "bounds": {
                feature.name: feature.save_values(np.array([low, high]))
                for feature, low, high in zip(features, self.low, self.high, strict=True)
                if not feature.is_discrete
            },
            "one_hot": [own._asdict() for own in self.one_hot],
            "class_shares": [list(pair) for pair in (self.class_shares or {}).items()],
            "clusters": [cluster.to_dict(self.schema) for cluster in self.clusters],
            "pooled": {
                f.name: share for f, share in zip(features, self.pooled, strict=False) if share
            },
            "scattered": {
                feature.name: Spread(
                    0.0, np.array([*shares]), np.array([*shares.values()])
                ).to_dict(feature)
                for feature, shares in zip(features, self.scattered, strict=False)
                if shares
            },
        }
        write_whole(Path(path), dump_document("data card", VERSION, body, readable=True) + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "DataCard":
        """The card that was saved at `path`."""
        with open_document(Path(path).read_bytes(), "data card", VERSION) as saved:
            schema = Schema.from_dict(saved["schema"])
            bounds = [
                _all_categories(f)
                if f.is_discrete
                else f.encode(pd.Series(saved["bounds"][f.name]))
                for f in schema.features
            ]
            low, high = np.array(bounds, dtype=float).T
            clusters = tuple(Summary.from_dict(cluster, schema) for cluster in saved["clusters"])
            shares, found = dict(saved["class_shares"]) or None, map(str, saved.get("found", ()))
            one_hot = [OneHot(**own) for own in saved.get("one_hot", ())]
            settled(low[None], one_hot)  # fails if they are not this card's columns
            card = cls(schema, low, high, clusters, shares, tuple(found), tuple(one_hot))
            if saved["version"] < 3 or saved["min_count"] is None:
                return card
            return replace(
                card,
                min_count=int(saved["min_count"]),
                pooled=tuple(float(saved["pooled"].get(name, 0)) for name in schema.names),
                scattered=tuple(
                    _shares(saved["scattered"].get(f.name), f) for f in schema.features
                ),
            )


def _shares(saved: dict[str, Any] | None, feature: Feature) -> Shares:
    if saved is None:
        return {}
    values = Spread.from_dict(saved, feature).values
    return dict(zip(values.tolist(), map(float, saved["shares"]), strict=True))


def _named(schema: Schema, position: int, name: str) -> Feature:
    """A column keeps the user's name for it, if it has one."""
    feature = schema.features[position]
    return feature if schema.named else replace(feature, name=name)


def _all_categories(feature: Feature) -> tuple[float, float]:
    return 0.0, max(len(feature.categories) - 1.0, 0.0)


def _column(name: str, bound: Any) -> tuple[Feature, tuple[float, float]]:
    if isinstance(bound, list | set | frozenset):
        feature = _categories(name, bound)
        return feature, _all_categories(feature)
    if isinstance(bound, tuple | np.ndarray) and len(bound) == 2:
        if all(
            isinstance(end, Real) and not isinstance(end, bool | np.timedelta64) for end in bound
        ):
            return Feature(name, "number"), (float(bound[0]), float(bound[1]))
        if (feature := Feature.infer(name, pd.Series(list(bound)))).kind in ("date", "duration"):
            feature = feature if feature.zone else Feature(name, feature.kind)
            low, high = feature.encode(pd.Series(list(bound)))
            return feature, (low, high)
    raise ValueError(
        f"The bounds of {name!r} should be a tuple of two numbers, dates or durations, such as "
        f"(0, 1), or a list of categories, not {bound!r}."
    )


def _categories(name: str, listed: list[Any] | set[Any] | frozenset[Any]) -> Feature:
    values = pd.Series(listed if isinstance(listed, list) else in_order(listed), dtype=object)
    if values.empty or values.isna().any():
        raise ValueError(f"The categories of {name!r} are empty, or one of them is missing.")
    feature = Feature.infer(name, values)
    if feature.kind == "boolean" and values.nunique() == 2:
        return Feature(name, "boolean", (False, True))
    two_numbers = feature.kind == "number" and len(values) == 2 and set(values) != {0, 1}
    if two_numbers and isinstance(listed, list):
        warnings.warn(
            f"{name!r} is read as two categories, {listed}. For a range write the tuple "
            f"{tuple(listed)}; for two categories without this warning, a set.",
            stacklevel=2,
        )
    return Feature(name, "category").with_categories(values)
