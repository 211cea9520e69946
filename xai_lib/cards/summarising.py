"""From rows to a card's clusters. Within a cluster too, `min_count` individuals share each value.

A value that is too rare in a cluster is left out of it. The rows that have it, in all such clusters
together, give it one *scattered* share, which every cluster that does not list it is taken to have.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from xai_lib.cards.clusters import FACTORS, WIDE, normal_scores, ranked_clusters
from xai_lib.cards.summary import LEVELS, Shares, Spread, Summary, short, step_of
from xai_lib.tables.gate import Gate
from xai_lib.tables.rounding import Rounding, count_individuals, first_appearances

FEW_VALUES = 16  # a number with no more is described by shares, as a category is
CLUSTER_SIZE = 5  # times `min_count`, so that most of a cluster lies between its two tails
WELL_DESCRIBED = 0.98  # of a cluster's rows


class Summaries(NamedTuple):
    clusters: tuple[Summary, ...]
    scattered: tuple[Shares, ...]  # for each column


@dataclass(frozen=True, eq=False)
class _Cells:
    """One column, of one cluster or of all. The `keys` sort it. A pooled category is NaN too."""

    values: np.ndarray
    keys: np.ndarray
    missing: np.ndarray
    individuals: np.ndarray
    min_count: int
    by_shares: bool

    @cached_property
    def described(self) -> np.ndarray:
        """The known values that the cluster may speak of."""
        if not self.by_shares:
            present = ~np.isnan(self.values)
            return present & self.are_enough(present)
        values, counts = count_individuals(self.values, self.individuals)
        return np.isin(self.values, values[counts >= self.min_count])

    @property
    def is_well_described(self) -> bool:
        return bool((self.described | self.missing).mean() >= WELL_DESCRIBED)

    def part(self, rows: np.ndarray, keys: np.ndarray | None) -> "_Cells":
        """Without `keys`, the values sort themselves."""
        values = self.values[rows]
        keys = values if keys is None else keys
        return replace(
            self,
            values=values,
            keys=keys,
            missing=self.missing[rows],
            individuals=self.individuals[rows],
        )

    def are_enough(self, chosen: np.ndarray) -> bool:
        return len(set(self.individuals[chosen].tolist())) >= self.min_count

    def scores(self) -> np.ndarray:
        """The other cells get the mean, or the correlations would tell the rest of their rows."""
        kept = self.described | (self.missing & self.are_enough(self.missing))
        scores = np.zeros(len(kept))
        if kept.any():
            scores[kept] = normal_scores(self.keys[kept])
            scores[kept] -= scores[kept].mean()
        return scores


def summarise(
    codes: np.ndarray,
    missing: np.ndarray,
    individuals: np.ndarray,
    gate: Gate,
    rng: np.random.Generator,
) -> Summaries:
    """The `codes` are in the gate's schema, and `missing` marks the cells that had no value."""
    least_individuals = CLUSTER_SIZE * gate.min_count
    clusters = ranked_clusters(codes, gate.schema, rng, individuals, least_individuals)
    spreads = []  # by column, and within that by cluster; the scores too
    scores = []
    scattered = []
    for j, feature in enumerate(gate.schema.features):
        rounding = gate.roundings[j]
        is_few_numbers = not feature.is_discrete and len(pd.unique(codes[:, j])) <= FEW_VALUES
        values = rounding.nearest(codes[:, j]) if is_few_numbers else codes[:, j]
        by_shares = feature.is_discrete or is_few_numbers
        whole = _Cells(values, values, missing[:, j], individuals, gate.min_count, by_shares)
        parts = [
            whole.part(rows, None if is_few_numbers else keys[:, j]) for rows, keys in clusters
        ]
        if is_few_numbers and rounding.is_scale:  # quantiles will do too, and leave no row out
            parts = [replace(cells, by_shares=cells.is_well_described) for cells in parts]
        spreads.append(_spreads(whole, parts, rounding))
        scores.append([cells.scores() for cells in parts])
        listing = [cells for cells in parts if cells.by_shares and cells.described.any()]
        scattered.append(_scattered(listing))

    summaries = []
    for i, (rows, _) in enumerate(clusters):
        correlations, factors = _links(np.column_stack([column[i] for column in scores]))
        cluster_spreads = tuple(column[i] for column in spreads)
        summaries.append(Summary(len(rows), cluster_spreads, correlations, factors))
    return Summaries(tuple(summaries), tuple(scattered))


def _spreads(whole: _Cells, parts: list[_Cells], rounding: Rounding) -> list[Spread]:
    """One column's, in each cluster. What a cluster cannot say, it takes from a larger group."""
    step = step_of(whole.values[whole.described])
    with_few_gaps = [cells for cells in parts if not cells.are_enough(cells.missing)]
    together = _joined(with_few_gaps or parts)
    usual_gaps = together.missing.mean() * together.are_enough(together.missing)

    def spread(cells: _Cells) -> Spread:
        missing = usual_gaps if cells in with_few_gaps else cells.missing.mean()
        if missing == 1 or not whole.described.any():
            return Spread(1.0, np.empty(0), np.empty(0))
        cells = cells if cells.described.any() else whole
        if cells.by_shares:
            return Spread.by_shares(
                missing, cells.values[cells.described], cells.keys[cells.described]
            )
        return Spread(short(missing), _quantiles(cells, rounding), step=step)

    return list(map(spread, parts))


def _quantiles(cells: _Cells, rounding: Rounding) -> np.ndarray:
    """A cluster's tails are a few people's values. Each becomes a straight line with their mean."""
    values = cells.values[cells.described].clip(rounding.public[0], rounding.public[-1])
    order = np.argsort(values, kind="stable")
    values = values[order]
    individuals = cells.individuals[cells.described][order]
    for step in (1, -1):  # from below, and then from above
        newcomers = first_appearances(individuals[::step])
        n_rows = newcomers[cells.min_count - 1] + 1
        tail = values[::step][:n_rows]
        mean = tail[newcomers[: cells.min_count]].mean()
        tail[:] = np.linspace(2 * mean - tail[-1], tail[-1], n_rows)
    return rounding.nearest(np.quantile(values, LEVELS, method="nearest"))


def _scattered(listing: list[_Cells]) -> Shares:
    """Each value's share of the known values in the clusters that do not list it."""
    if not listing:
        return {}
    left_out = np.concatenate(
        [np.where(cells.described, np.nan, cells.values) for cells in listing]
    )
    values, counts = count_individuals(left_out, _joined(listing).individuals)
    values = values[counts >= listing[0].min_count]
    n_left_out = pd.Series(left_out).value_counts()[values].to_numpy()
    n_present = sum(
        ~np.isin(values, cells.values[cells.described]) * np.count_nonzero(~np.isnan(cells.values))
        for cells in listing
    )
    return dict(zip(values.tolist(), map(short, n_left_out / n_present), strict=True))


def _joined(parts: list[_Cells]) -> _Cells:
    columns = [(cells.values, cells.keys, cells.missing, cells.individuals) for cells in parts]
    values, keys, missing, individuals = map(np.concatenate, zip(*columns, strict=True))
    return _Cells(values, keys, missing, individuals, parts[0].min_count, parts[0].by_shares)


def _links(scores: np.ndarray) -> tuple[np.ndarray | None, np.ndarray | None]:
    """The correlations, or for a wide table the factors.

    Ties narrow a column's scores and weaken its correlations. Dividing by variances undoes that.
    """
    n_rows, n_columns = scores.shape
    variances = scores.var(axis=0).clip(0.05)
    if n_columns > WIDE:
        _, sizes, axes = randomized_svd(scores, min(FACTORS, n_rows), random_state=0)
        factors = axes.T * sizes / np.sqrt(n_rows) / variances[:, None]
        lengths = np.linalg.norm(factors, axis=1).clip(1)
        return None, _to_two_decimals(factors / lengths[:, None])
    correlations = scores.T @ scores / n_rows / np.outer(variances, variances)
    np.fill_diagonal(correlations, 1)
    return _to_two_decimals(correlations.clip(-1, 1)), None


def _to_two_decimals(numbers: np.ndarray) -> np.ndarray:
    return numbers.round(2) + 0.0  # which turns −0 into 0
