"""A data card says what a table's columns hold. It has no rows."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from xai_lib.arguments import require_count
from xai_lib.cards import saving
from xai_lib.cards.bounds import extremes_of, typed_bounds
from xai_lib.cards.describing import describe
from xai_lib.cards.from_model import recorded_in
from xai_lib.cards.summary import Shares, Spread, Summary
from xai_lib.migrations.pickles import card_attributes
from xai_lib.notices.notice import Caution
from xai_lib.storage import dump_document, open_document, write_whole
from xai_lib.tables.cautions import cautions
from xai_lib.tables.feature import Value, plain
from xai_lib.tables.frames import as_table
from xai_lib.tables.gate import MIN_COUNT
from xai_lib.tables.one_hot import OneHot, settled
from xai_lib.tables.schema import Schema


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
        for notice in cautions(as_table(X)):
            warnings.warn(Caution(notice), stacklevel=2)
        return cls(**describe(X, groups, min_count, np.random.default_rng(random_state)))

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
        fields = typed_bounds(bounds)
        if class_shares is not None:
            fields["class_shares"] = {
                plain(label): float(share) for label, share in class_shares.items()
            }
        return cls(**fields)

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
        if bounds is not None and not isinstance(bounds, DataCard):
            bounds = cls.from_bounds(bounds)
        return cls(**recorded_in(model, bounds, np.random.default_rng(random_state)))

    @classmethod
    def from_extremes(cls, X: Any) -> "DataCard":
        """The bounds of the table `X`, and which of its 0/1 columns encode one category.

        The extremes are exact and every category is listed, as the papers' methods need. For
        private rows, use `from_data`.
        """
        return cls(**extremes_of(X))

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
        text = dump_document(saving.KIND, saving.VERSION, saving.to_dict(self), readable=True)
        write_whole(Path(path), text + "\n")

    @classmethod
    def load(cls, path: str | Path) -> "DataCard":
        """The card that was saved at `path`."""
        with open_document(Path(path).read_bytes(), saving.KIND, saving.VERSION) as saved:
            return cls(**saving.from_dict(saved))

    def __setstate__(self, pickled: dict[str, Any]) -> None:
        vars(self).update(card_attributes(pickled))
