"""KT-GAN's two networks and their training step, in JAX. Sizes follow CT-GAN (Xu et al. 2019)."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

NOISE = 128  # random numbers that the generator makes a row from
WIDTH = 256  # of a hidden layer
ADAM = optax.chain(optax.add_decayed_weights(1e-6), optax.adam(2e-4, b1=0.5, b2=0.9))

Layers = list[dict[str, Any]]


class Learner(NamedTuple):
    layers: Layers
    adam: Any

    def descend(self, gradient: Layers) -> "Learner":
        steps, adam = ADAM.update(gradient, self.adam, self.layers)
        return Learner(optax.apply_updates(self.layers, steps), adam)


def new_generator(n_columns: int, rng: np.random.Generator) -> Learner:
    norm = {"scale": jnp.ones(WIDTH, "float32"), "shift": jnp.zeros(WIDTH, "float32")}
    blocks = [_linear(NOISE + i * WIDTH, WIDTH, rng) | norm for i in range(2)]
    layers = [*blocks, _linear(NOISE + 2 * WIDTH, n_columns, rng)]
    return Learner(layers, ADAM.init(layers))


def new_discriminator(n_columns: int, rng: np.random.Generator) -> Learner:
    layers = [_linear(n_columns, WIDTH, rng), _linear(WIDTH, WIDTH, rng), _linear(WIDTH, 1, rng)]
    return Learner(layers, ADAM.init(layers))


@jax.jit
def generate(layers: Layers, x: jax.Array) -> jax.Array:
    """Noise becomes points of the unit cube, which the card stretches to the bounds."""
    *blocks, last = layers
    for block in blocks:
        hidden = x @ block["weights"] + block["bias"]
        hidden = (hidden - hidden.mean(axis=0)) / jnp.sqrt(hidden.var(axis=0) + 1e-5)
        x = jnp.hstack([jax.nn.relu(hidden * block["scale"] + block["shift"]), x])
    return jax.nn.sigmoid(x @ last["weights"] + last["bias"])


def match_loss(layers: Layers, points: jax.Array, matches: Any) -> jax.Array:
    """Equation 1, where p(y) is the discriminator's chance that the teacher's answer matches."""
    *hidden, last = layers
    x = 2 * points - 1
    for layer in hidden:
        x = jax.nn.leaky_relu(x @ layer["weights"] + layer["bias"], 0.2)
    log_odds = (x @ last["weights"] + last["bias"])[:, 0]
    return optax.sigmoid_binary_cross_entropy(log_odds, matches).mean()


@jax.jit
def train_step(
    generator: Learner, discriminator: Learner, points: Any, matches: Any, noise: Any
) -> tuple[Learner, Learner, jax.Array]:
    """The discriminator learns which rows matched; the generator learns to please it."""
    discriminator_loss, gradient = jax.value_and_grad(match_loss)(
        discriminator.layers, points, matches
    )
    discriminator = discriminator.descend(gradient)

    def loss_if_all_should_match(layers: Layers) -> jax.Array:
        return match_loss(discriminator.layers, generate(layers, noise), jnp.ones(len(noise)))

    generator_loss, gradient = jax.value_and_grad(loss_if_all_should_match)(generator.layers)
    losses = jnp.array([generator_loss, discriminator_loss])
    return generator.descend(gradient), discriminator, losses


def _linear(n_in: int, n_out: int, rng: np.random.Generator) -> dict[str, Any]:
    """Started as PyTorch starts a linear layer."""
    values = jnp.asarray(rng.uniform(-1, 1, (n_in + 1, n_out)) / np.sqrt(n_in), "float32")
    return {"weights": values[1:], "bias": values[0]}
