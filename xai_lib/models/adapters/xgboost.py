"""XGBoost's bare booster. Its classifier and its regressor are scikit-learn estimators."""

import json
from typing import Any

import numpy as np

from xai_lib.models.adapters.boosters import booster_interface
from xai_lib.models.fitted.columns import ancestry
from xai_lib.models.interface import Interface

WHAT_AN_OBJECTIVE_GIVES = {
    "binary:logistic": "probabilities",
    "multi:softprob": "probabilities",
    "binary:logitraw": "log-odds",
    "binary:hinge": "classes",
    "multi:softmax": "classes",
}


def handles(model: Any) -> bool:
    return "xgboost.Booster" in ancestry(model)


def interface(booster: Any) -> Interface:
    from xgboost import DMatrix

    objective = json.loads(booster.save_config())["learner"]["objective"]["name"]
    gives = WHAT_AN_OBJECTIVE_GIVES.get(objective, "numbers")

    def predict(rows: Any) -> np.ndarray:
        answers = booster.predict(DMatrix(rows, enable_categorical=True))
        return answers.astype(int) if gives == "classes" else answers

    return booster_interface(predict, booster.feature_names, booster.num_features(), gives)
