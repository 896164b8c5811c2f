"""Code written for scikit-learn's AdaBoost, after changing the import."""

import numpy as np
import pytest
import sklearn.ensemble
from samples import may_end_any_way, numbers, same
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

from sturdyboost import AdaBoostClassifier


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "tree", [{"max_depth": 1}, {"max_depth": 2}, {"max_leaf_nodes": 3, "min_samples_leaf": 10}]
)
def test_it_fits_the_same_trees_and_votes(classes, tree):
    X, y = numbers(250, classes)
    weights = np.random.default_rng(0).uniform(1, 2, len(y))
    ours, theirs = (
        each(DecisionTreeClassifier(**tree), n_estimators=8, learning_rate=0.5).fit(X, y, weights)
        for each in (AdaBoostClassifier, sklearn.ensemble.AdaBoostClassifier)
    )
    np.testing.assert_allclose(ours.estimator_weights_, theirs.estimator_weights_, rtol=1e-5)
    np.testing.assert_allclose(ours.estimator_errors_, theirs.estimator_errors_, rtol=1e-5)
    same(list(ours.staged_predict(X)), list(theirs.staged_predict(X)))
    assert list(ours.staged_score(X, y)) == list(theirs.staged_score(X, y))
    assert ours.decision_function(X).shape == theirs.decision_function(X).shape


@may_end_any_way
def test_rounds_that_were_not_run_have_no_vote():
    model = AdaBoostClassifier(n_estimators=3).fit([[0], [0], [1], [1]], [0, 0, 1, 1])
    assert list(model.estimator_errors_) == [0, 1, 1]
    assert list(model.estimator_weights_ > 0) == [True, False, False]


@may_end_any_way
def test_the_trees_parameters_can_be_searched():
    X = np.random.default_rng(0).normal(size=(400, 2))
    model = AdaBoostClassifier(estimator=DecisionTreeClassifier(), n_estimators=10)
    search = GridSearchCV(model, {"estimator__max_depth": [1, 3]}, cv=2).fit(X, X.prod(axis=1) > 0)
    assert search.best_params_ == {"estimator__max_depth": 3}


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"estimator": LogisticRegression()}, "must be a DecisionTreeClassifier"),
        ({"estimator": DecisionTreeClassifier(criterion="entropy")}, "criterion='entropy' is not"),
        ({"estimator": DecisionTreeClassifier(min_samples_leaf=0.1)}, "min_samples_leaf"),
        ({"estimator": DecisionTreeClassifier(), "max_leaf_nodes": 7}, "set max_leaf_nodes on"),
    ],
)
def test_what_cannot_be_honoured_is_an_error(parameters, message):
    with pytest.raises(ValueError, match=message):
        AdaBoostClassifier(**parameters).fit(*numbers())
