"""From rows to a card's clusters. Within a cluster too, `min_count` individuals share each value.

A value that is too rare in a cluster is left out of it. The rows that have it, in all such clusters
together, give it one *scattered* share, which every cluster that does not list it is taken to have.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils.extmath import randomized_svd

from xai_lib.tables.clusters import FACTORS, WIDE, normal_scores, ranked_clusters
from xai_lib.tables.gate import Gate
from xai_lib.tables.rounding import Rounding, count_individuals, tails
from xai_lib.tables.summary import LEVELS, Spread, Summary, short, step_of

FEW_VALUES = 16  # a number with no more is described by shares, as a category is
CLUSTER_SIZE = 5  # times `min_count`, so that most of a cluster lies between its two tails

Shares = dict[float, float]  # of encoded values


class Summaries(NamedTuple):
    clusters: tuple[Summary, ...]
    scattered: tuple[Shares, ...]  # for each column


@dataclass(frozen=True, eq=False)
class _Cells:
    """One column of one cluster. The `keys` sort it. A pooled category's value is NaN too."""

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
            return ~np.isnan(self.values) & self.are_enough(~np.isnan(self.values))
        values, counts = count_individuals(self.values, self.individuals)
        return np.isin(self.values, values[counts >= self.min_count])

    def are_enough(self, chosen: np.ndarray) -> bool:
        return len(pd.unique(self.individuals[chosen])) >= self.min_count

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
    min_count = gate.min_count
    clusters = ranked_clusters(codes, gate.schema, rng, individuals, CLUSTER_SIZE * min_count)
    spreads, scores, scattered = [], [], []
    for j, feature in enumerate(gate.schema.features):
        rounding = gate.roundings[j]
        by_shares = feature.is_discrete or len(pd.unique(codes[:, j])) <= FEW_VALUES
        parts = []
        for rows, all_keys in clusters:
            values, keys = codes[rows, j], all_keys[:, j]
            if by_shares and not feature.is_discrete:
                values = keys = rounding.nearest(values)
            parts.append(
                _Cells(values, keys, missing[rows, j], individuals[rows], min_count, by_shares)
            )
        spreads.append(_spreads(parts, rounding))
        scores.append([cells.scores() for cells in parts])
        scattered.append(_scattered(parts) if by_shares else {})
    summaries = [
        Summary(len(rows), cluster_spreads, *_links(np.column_stack(cluster_scores)))
        for (rows, _), cluster_spreads, cluster_scores in zip(
            clusters, zip(*spreads, strict=True), zip(*scores, strict=True), strict=True
        )
    ]
    return Summaries(tuple(summaries), tuple(scattered))


def _spreads(parts: list[_Cells], rounding: Rounding) -> list[Spread]:
    """One column's, in each cluster. One that can list nothing gets that of the whole table."""
    whole = _joined(parts)
    step = step_of(whole.values[whole.described])
    thin = [cells for cells in parts if not cells.are_enough(cells.missing)]
    few_gaps = _joined(thin) if thin else whole
    usual_gaps = few_gaps.missing.mean() * few_gaps.are_enough(few_gaps.missing)

    def spread(cells: _Cells) -> Spread:
        missing = usual_gaps if cells in thin else cells.missing.mean()
        if not cells.described.any() and (missing < 1 and cells.by_shares):
            values = whole.values[whole.described]
            return Spread.by_shares(missing, values, values)
        if cells.by_shares or not (len(rounding.public) and missing < 1):
            known = cells.described & cells.by_shares
            return Spread.by_shares(missing, cells.values[known], cells.keys[known])
        quantiles = _quantiles(cells if cells.described.any() else whole)
        return Spread(short(missing), rounding.nearest(quantiles), step=step)

    return list(map(spread, parts))


def _quantiles(cells: _Cells) -> np.ndarray:
    """With the cluster's own tails cut off."""
    ends = tails(cells.values, cells.individuals, cells.min_count)
    return np.quantile(cells.values[cells.described], LEVELS, method="nearest").clip(*sorted(ends))


def _scattered(parts: list[_Cells]) -> Shares:
    """Each value's share of the known values in the clusters that do not list it."""
    listing = [cells for cells in parts if cells.described.any()]
    if not listing:
        return {}
    left_out = np.concatenate([np.where(c.described, np.nan, c.values) for c in listing])
    values, counts = count_individuals(left_out, _joined(listing).individuals)
    values = values[counts >= parts[0].min_count]
    n_left_out = pd.Series(left_out).value_counts()[values].to_numpy()
    n_known = sum(
        ~np.isin(values, cells.values[cells.described]) * np.count_nonzero(~np.isnan(cells.values))
        for cells in listing
    )
    return dict(zip(values.tolist(), map(short, n_left_out / n_known), strict=True))


def _joined(parts: list[_Cells]) -> _Cells:
    columns = [(cells.values, cells.keys, cells.missing, cells.individuals) for cells in parts]
    values, keys, missing, individuals = map(np.concatenate, zip(*columns, strict=True))
    return _Cells(values, keys, missing, individuals, parts[0].min_count, parts[0].by_shares)


def _links(scores: np.ndarray) -> tuple[np.ndarray | None, np.ndarray | None]:
    """Ties narrow a column's scores and weaken its correlations. Variances undo that."""
    n_rows, n_columns = scores.shape
    variances = scores.var(axis=0).clip(0.05)
    if n_columns > WIDE:
        _, sizes, axes = randomized_svd(scores, min(FACTORS, n_rows), random_state=0)
        factors = axes.T * sizes / np.sqrt(n_rows) / variances[:, None]
        return None, (factors / np.linalg.norm(factors, axis=1).clip(1)[:, None]).round(2) + 0.0
    correlations = scores.T @ scores / n_rows / np.outer(variances, variances)
    np.fill_diagonal(correlations, 1)
    return correlations.clip(-1, 1).round(2) + 0.0, None
