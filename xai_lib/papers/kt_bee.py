"""KT-Bee (Chungnoy, Tanantong and Songmuang 2024, section 3.1.2). A solution is a whole table."""

from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import joblib
import numpy as np

from xai_lib.arguments import require_choice, require_count, require_share
from xai_lib.cards.card import DataCard
from xai_lib.papers.kt_bee_repair import Repair, repaired_values
from xai_lib.papers.kt_synthesis import Judge, Round, Synthesis, Watcher, synthesise

Fitness = Literal["inverse", "share"]

# Equation 2 takes the logarithm of a match that may be 0. Clipped as in scikit-learn's log_loss,
# each mismatch costs this much.
MISMATCH_LOSS = -np.log(np.finfo(float).eps)


def kt_bee(
    model: Any,
    card: DataCard,
    n_rows: int,
    *,
    scouts: int = 20,
    followers: int = 100,
    k: int = 10,
    iterations: int = 100,
    copy_after: int = 10,
    copy_probability: float = 0.5,
    fitness: Fitness = "inverse",
    repair: Repair = "regression",
    classes: Any = None,
    random_state: int | np.random.Generator | None = None,
    progress: bool = True,
    watch: Watcher | None = None,
) -> Synthesis:
    """Search for `n_rows` rows, an equal number for each class, that the model puts in that class.

    `scouts`, `followers`, `k` and `iterations` default to the paper's settings. It leaves the next
    four open. After `copy_after` rounds, a follower starts from the best table so far with chance
    `copy_probability`. `fitness` is 1 / loss ("inverse") or the "share" of matching rows. `repair`
    is a least-squares "regression" on the k neighbours, or their "mean".

    `classes` defaults to the model's `classes_`, or else to its answers on random rows.
    `watch(label, round, rows)` is called with the best table after each round.

    :param model: A fitted classifier, a `Teacher`, or a function from rows to classes.
    :param card: A `DataCard`, of which only the bounds are used.
    :param random_state: A seed or a generator.
    :param progress: Whether to show a progress bar.
    :returns: A `Synthesis`.
    """
    hive = Hive(scouts, followers, k, iterations, copy_after, copy_probability, fitness, repair)
    return synthesise(
        hive.search,
        iterations,
        model,
        card,
        n_rows,
        classes=classes,
        random_state=random_state,
        progress=progress,
        watch=watch,
    )


@dataclass(frozen=True)
class Solution:
    """A table, and whether the teacher puts each row in the wanted class."""

    rows: np.ndarray
    matches: np.ndarray

    @property
    def n_wrong(self) -> int:
        return len(self.matches) - int(np.count_nonzero(self.matches))


class Proposal(NamedTuple):
    """For the `rejected` rows of one parent's table, a row of new `values` for each feature."""

    parent: int
    features: np.ndarray
    rejected: np.ndarray
    values: np.ndarray

    def judged(self, judge: Judge) -> np.ndarray:
        """For each feature, the rows that its new value alone mends."""
        trials = np.tile(self.rejected, (len(self.features), 1, 1))
        trials[np.arange(len(self.features)), :, self.features] = self.values
        return judge(trials.reshape(-1, self.rejected.shape[1])).reshape(self.values.shape)


@dataclass(frozen=True)
class Hive:
    scouts: int
    followers: int
    k: int
    iterations: int
    copy_after: int
    copy_probability: float
    fitness: Fitness
    repair: Repair

    def __post_init__(self) -> None:
        for name in ("scouts", "followers", "k", "iterations"):
            require_count(name, getattr(self, name), 1)
        require_count("copy_after", self.copy_after, 0)
        require_share("copy_probability", self.copy_probability)
        require_choice("fitness", self.fitness, ("inverse", "share"))
        require_choice("repair", self.repair, ("regression", "mean"))

    def search(
        self, judge: Judge, card: DataCard, n_rows: int, rng: np.random.Generator
    ) -> Generator[Round, None, None]:
        """Steps 2 to 4 for one class. Yields the best table after each round."""
        free = card.low < card.high  # a constant feature is never chosen
        weights = free * 1.0
        kept: list[Solution] = []
        for number in range(1, self.iterations + 1):
            pool = self.scout(judge, card, n_rows, rng) + kept
            best = min(kept + pool, key=lambda solution: solution.n_wrong)
            n_tables = self.scouts
            if best.n_wrong:
                parents, features = self.choose(pool, weights, number, rng)
                n_wrong, child = self.follow(pool, parents, features, judge, card)
                before = self.fitness_of([pool[parent].n_wrong for parent in parents], n_rows)
                gains = self.fitness_of(n_wrong, n_rows) - before  # equation 5
                weights = reweigh(weights, features, gains, free)
                best = child if child.n_wrong < best.n_wrong else best
                n_tables += self.followers
            yield _round(best, n_tables, weights, card)
            if not best.n_wrong:
                return
            kept = [best]

    def scout(
        self, judge: Judge, card: DataCard, n_rows: int, rng: np.random.Generator
    ) -> list[Solution]:
        """Step 2: each scout draws a table at random."""
        rows = card.uniform_codes(self.scouts * n_rows, rng)
        return list(map(Solution, np.split(rows, self.scouts), np.split(judge(rows), self.scouts)))

    def choose(
        self, pool: list[Solution], weights: np.ndarray, number: int, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each follower's table (equation 4, or step 4's copy) and feature (equation 7)."""
        scouts = pool[: self.scouts]
        fitness = self.fitness_of([scout.n_wrong for scout in scouts], len(pool[0].rows))
        chances = fitness / fitness.sum() if fitness.any() else None
        parents = rng.choice(self.scouts, self.followers, p=chances)
        if number > max(self.copy_after, 1):  # the first round has nothing to copy
            parents[rng.random(self.followers) < self.copy_probability] = self.scouts
        return parents, rng.choice(len(weights), self.followers, p=weights / weights.sum())

    def follow(
        self,
        pool: list[Solution],
        parents: np.ndarray,
        features: np.ndarray,
        judge: Judge,
        card: DataCard,
    ) -> tuple[np.ndarray, Solution]:
        """Step 3: the mismatches that each follower leaves, and the first of the best new tables.

        Followers of one parent share its neighbours, and those that also share a feature make the
        same table. The teacher is asked only about the rows that changed.
        """
        n_wrong = np.array([pool[parent].n_wrong for parent in parents])
        changes = {}
        for proposal in self.repairs(pool, parents, features, card):
            mended = proposal.judged(judge)
            for i, feature in enumerate(proposal.features):
                n_wrong[(parents == proposal.parent) & (features == feature)] -= mended[i].sum()
                changes[proposal.parent, feature] = proposal.values[i], mended[i]
        winner = n_wrong.argmin()
        parent = parents[winner]
        feature = features[winner]
        rows = pool[parent].rows.copy()
        matches = pool[parent].matches.copy()
        if matches.any():
            wrong = np.flatnonzero(~matches)
            rows[wrong, feature], matches[wrong] = changes[parent, feature]
        return n_wrong, Solution(rows, matches)

    def repairs(
        self, pool: list[Solution], parents: np.ndarray, features: np.ndarray, card: DataCard
    ) -> Iterator[Proposal]:
        """New values for each parent's rejected rows, in the features that its followers chose."""

        def repair(parent: int) -> Proposal:
            table = pool[parent]
            chosen = np.unique(features[parents == parent])
            accepted = table.rows[table.matches]
            rejected = table.rows[~table.matches]
            values = repaired_values(rejected, accepted, chosen, card, self.k, self.repair)
            return Proposal(parent, chosen, rejected, values)

        with_accepted_rows = [parent for parent in np.unique(parents) if pool[parent].matches.any()]
        with ThreadPoolExecutor(min(joblib.cpu_count(), 4)) as threads:  # beside the teacher
            yield from threads.map(repair, with_accepted_rows)

    def fitness_of(self, n_wrong: Any, n_rows: int) -> np.ndarray:
        """Equation 3. A perfect table counts as half a mismatch, to keep the weights finite."""
        if self.fitness == "share":
            return 1 - np.asarray(n_wrong) / n_rows
        return 1 / (MISMATCH_LOSS * np.maximum(n_wrong, 0.5) / n_rows)


def reweigh(
    weights: np.ndarray, features: np.ndarray, gains: np.ndarray, free: np.ndarray
) -> np.ndarray:
    """Equation 6, follower by follower. If every weight reaches 0, all start again at 1."""
    weights = weights.copy()
    for feature, gain in zip(features, gains, strict=True):
        weights[feature] = max(0.0, weights[feature] + gain)
    return weights if weights.any() else free * 1.0


def _round(best: Solution, n_tables: int, weights: np.ndarray, card: DataCard) -> Round:
    notes = {
        "loss": MISMATCH_LOSS * best.n_wrong / len(best.rows),
        "rows_in_paper": n_tables * len(best.rows),  # it asks about every row of every table
    }
    for name, weight in zip(card.schema.names, weights, strict=True):
        notes[f"weight {name}"] = weight
    return Round(best.rows, best.matches, notes)
