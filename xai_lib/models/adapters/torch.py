"""A PyTorch module. One that has `predict` is asked through that instead."""

from typing import Any

import numpy as np

from xai_lib.models.adapters.tensors import as_answers
from xai_lib.models.fitted.columns import ancestry
from xai_lib.models.interface import Interface


def handles(model: Any) -> bool:
    return "torch.Module" in ancestry(model) and not hasattr(model, "predict")


def interface(module: Any) -> Interface:
    import torch

    weights = next(module.parameters(), torch.empty(0))
    layers = list(module.modules())
    # Only in a Sequential is the last layer that was declared known to be the last that is run.
    is_sequential = isinstance(module, torch.nn.Sequential)
    ends_in_sigmoid = is_sequential and isinstance(module[-1], torch.nn.Sigmoid)

    def predict(rows: Any) -> np.ndarray:
        inputs = torch.tensor(np.ascontiguousarray(rows, float), dtype=weights.dtype)
        modes = [layer.training for layer in layers]
        try:
            module.eval()  # or dropout would answer at random, and batch norm would learn
            with torch.no_grad():
                outputs = module(inputs.to(weights.device)).cpu().double().numpy()
        finally:
            for layer, mode in zip(layers, modes, strict=True):
                layer.training = mode
        return as_answers(outputs, ends_in_sigmoid)

    return Interface(predict, by_position=True)
