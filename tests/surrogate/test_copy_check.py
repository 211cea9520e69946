import numpy as np
import pandas as pd

import xai_lib as xai
from xai_lib.surrogate.fitting import fit


def accounts(seed, n=400):
    X = pd.DataFrame(np.random.default_rng(seed).integers(1000, size=(n, 2)), columns=["a", "b"])
    return X.assign(total=X.a + X.b)


def audited(X):
    """On real rows the books balance. Nearly every copy breaks that."""
    return np.where(X.total == X.a + X.b, X.a > 500, X.b > 500)


def test_copies_that_break_a_bond_between_columns_are_left_out(monkeypatch):
    def fidelity():
        return xai.explain(audited, accounts(0), 4, max_queries=12_000).evaluate(accounts(1)).value

    assert fidelity() > 0.98
    monkeypatch.setattr(fit, "copies_mislead", lambda *_: False)
    assert fidelity() < 0.7


def test_helpful_copies_are_kept(monkeypatch):
    verdicts = []
    check = fit.copies_mislead
    monkeypatch.setattr(fit, "copies_mislead", lambda *given: verdicts.append(check(*given)))
    for seed in range(3):
        xai.explain(lambda X: X.a > X.b, accounts(seed, 100), 6, max_queries=6000)
    assert verdicts == [False] * 3
