import numpy as np
import pandas as pd
import pytest

import xai_lib as xai


def literal_network(X, y, rate, unit):
    neurons = []
    classes = []
    for x, label in zip(X / np.abs(X).max(axis=0), y, strict=True):
        x = x / np.linalg.norm(x) if unit else x
        winner = np.argmin([np.linalg.norm(x - w) for w in neurons]) if neurons else None
        if neurons and classes[winner] == label:
            moved = neurons[winner] + rate * (x - neurons[winner])
            neurons[winner] = moved / np.linalg.norm(moved) if unit else moved
        else:
            neurons.append(x)
            classes.append(label)
    return np.array(neurons), classes


@pytest.mark.parametrize("normalise", ["columns", "rows"])
@pytest.mark.parametrize("rate", [0, 0.2, 1])
def test_agrees_with_the_literal_algorithm(normalise, rate, rng):
    X = rng.normal(size=(200, 3)) * [1, 50, 0.01]
    y = (X[:, 0] * X[:, 1] > 0).astype(int)
    network = xai.GrowingNetworkClassifier(rate, normalise).fit(X, y)
    neurons, classes = literal_network(X, y, rate, normalise == "rows")
    ours = network.prototypes_.to_numpy() / np.abs(X).max(axis=0)
    if normalise == "rows":
        ours /= np.linalg.norm(ours, axis=1, keepdims=True)
    assert ours == pytest.approx(neurons) and network.prototype_classes_.tolist() == classes


def test_prototypes_are_in_the_users_units():
    network = xai.GrowingNetworkClassifier(0.2).fit(
        pd.DataFrame({"kg": [50, 100, 60]}), list("aba")
    )
    assert network.prototypes_["kg"].tolist() == pytest.approx([52, 100])


def test_batches_give_the_same_network(rng):
    X = np.vstack([[1, 1], rng.random((199, 2))])
    y = rng.integers(3, size=200)
    stepped = xai.GrowingNetworkClassifier()
    for part in np.array_split(np.arange(200), 7):
        stepped.partial_fit(X[part], y[part])
    whole = xai.GrowingNetworkClassifier().fit(X, y)
    assert stepped.prototypes_.to_numpy() == pytest.approx(whole.prototypes_.to_numpy())


def test_the_couplings_learn_from_what_they_should(rng):
    X = pd.DataFrame({"x": np.linspace(0, 10, 200)})
    network = xai.GrowingNetworkClassifier().fit(X, rng.random(200) < X["x"] / 10)
    assert xai.tree_from_neurons(network).root.n_rows == len(network.prototypes_)
    relabelled = xai.tree_from_relabelled(network, X)
    assert relabelled.root.counts.tolist() == np.bincount(network.predict(X)).tolist()
    card = xai.DataCard.from_extremes(X)
    artificial = xai.tree_from_artificial(lambda rows: rows["x"] > 4, card, random_state=0)
    assert np.mean(artificial.predict(X) == (X["x"] > 4)) > 0.98
