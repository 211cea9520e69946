"""What all three learners promise."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import xai_lib as xai

LEARNERS = [xai.ID3Classifier, xai.AssistantClassifier, xai.GrowingNetworkClassifier]
pytestmark = pytest.mark.filterwarnings("ignore:ID3 gives every distinct value")


@parametrize_with_checks([learner() for learner in LEARNERS])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("learner", LEARNERS)
class TestEveryLearner:
    def test_works_in_a_pipeline(self, learner, zoo):
        folds = KFold(5, shuffle=True, random_state=0)
        assert cross_val_score(make_pipeline(learner()), *zoo, cv=folds).mean() > 0.8

    def test_matches_columns_by_name(self, learner, loans):
        X, y = loans
        model = learner().fit(X, y)
        assert (model.predict(X[X.columns[::-1]]) == model.predict(X)).all()
        with pytest.raises(ValueError, match="income"):
            model.predict(X.drop(columns="income"))

    @pytest.mark.parametrize("labels", [[3, 1], [True, False], ["<b>", "é"]])
    def test_keeps_the_users_labels(self, learner, labels):
        X = pd.DataFrame({"colour": ["red", "blue"] * 5})
        answers = learner().fit(X, labels * 5).predict(X).tolist()
        assert answers == labels * 5 and type(answers[0]) is type(labels[0])

    @pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
    def test_column_types_do_not_matter(self, learner, backend, loans):
        X, y = loans
        other = X.convert_dtypes(dtype_backend=backend).astype({"job": "category"})
        assert (learner().fit(other, y).predict(other) == learner().fit(X, y).predict(X)).all()

    def test_answers_for_missing_and_unseen_values(self, learner, loans):
        X, y = loans
        odd = X[:20].assign(job="astronaut", income=np.nan)
        assert set(learner().fit(X, y).predict(odd)) <= set(y)

    def test_survives_pickling(self, learner, loans):
        model = learner().fit(*loans)
        assert (
            pickle.loads(pickle.dumps(model)).predict(loans[0]) == model.predict(loans[0])
        ).all()
