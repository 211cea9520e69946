"""KT-GAN (Chungnoy, Tanantong and Songmuang 2024, section 3.1.1): one generator for each class."""

from collections.abc import Generator
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np

from xai_lib.arguments import require_count
from xai_lib.cards.card import DataCard
from xai_lib.papers.kt_synthesis import Judge, Round, Synthesis, Watcher, synthesise


def kt_gan(
    model: Any,
    card: DataCard,
    n_rows: int,
    *,
    epochs: int = 100,
    batch_size: int = 500,
    remember_start: bool = True,
    classes: Any = None,
    random_state: int | np.random.Generator | None = None,
    progress: bool = True,
    watch: Watcher | None = None,
) -> Synthesis:
    """Train generators to make `n_rows` rows, an equal number for each of the model's classes.

    A discriminator learns where the teacher's answer matches, from the generator's latest table
    and, with `remember_start`, from the first random one. Without that memory it can forget that a
    rare class exists at all. The paper leaves this open.

    `classes` defaults to the model's `classes_`, or else to its answers on random rows.
    `watch(label, round, rows)` is called with each round's table. The first round is the paper's
    random table, and one more follows each epoch.

    :param model: A fitted classifier, a `Teacher`, or a function from rows to classes.
    :param card: A `DataCard`, of which only the bounds are used.
    :param epochs: How many tables each generator makes while it learns.
    :param batch_size: The rows in one step of training.
    :param random_state: A seed or a generator.
    :param progress: Whether to show a progress bar.
    :returns: A `Synthesis`.
    """
    require_count("epochs", epochs, 1)
    require_count("batch_size", batch_size, 2)
    if not (find_spec("jax") and find_spec("optax")):
        raise ImportError("kt_gan needs JAX and Optax. Install them with: pip install jax optax")
    return synthesise(
        partial(train, epochs=epochs, batch_size=batch_size, remember_start=remember_start),
        epochs + 1,
        model,
        card,
        n_rows,
        classes=classes,
        random_state=random_state,
        progress=progress,
        watch=watch,
    )


def train(
    judge: Judge,
    card: DataCard,
    n_rows: int,
    rng: np.random.Generator,
    epochs: int,
    batch_size: int,
    remember_start: bool,
) -> Generator[Round, None, None]:
    """Steps (i) to (vii) for one class."""
    from xai_lib.papers import kt_gan_networks  # JAX is slow to import, and is an extra

    def noise() -> np.ndarray:
        return rng.standard_normal((batch_size, kt_gan_networks.NOISE), dtype=np.float32)

    def judged(points: np.ndarray, **losses: float) -> Round:
        rows = card.place(points)
        return Round(rows, judge(rows), losses)

    generator = kt_gan_networks.new_generator(len(card.schema), rng)
    discriminator = kt_gan_networks.new_discriminator(len(card.schema), rng)
    points = rng.random((n_rows, len(card.schema)))
    latest = judged(points)
    yield latest
    memory = [(points, latest.matches)] if remember_start else []
    for _ in range(epochs):
        tables, verdicts = zip(*memory, (points, latest.matches), strict=True)
        seen = np.concatenate(tables, dtype="float32")
        matches = np.concatenate(verdicts, dtype="float32")
        order = rng.permutation(len(seen))
        losses = []
        for step in range(max(n_rows // batch_size, 1)):
            batch = order[step * batch_size : (step + 1) * batch_size]
            generator, discriminator, loss = kt_gan_networks.train_step(
                generator, discriminator, seen[batch], matches[batch], noise()
            )
            losses.append(loss)
        batches = [
            kt_gan_networks.generate(generator.layers, noise())
            for _ in range(0, n_rows, batch_size)
        ]
        points = np.concatenate(batches, dtype=float)[:n_rows]
        loss, discriminator_loss = np.mean(losses, axis=0).tolist()
        latest = judged(points, loss=loss, discriminator_loss=discriminator_loss)
        yield latest
