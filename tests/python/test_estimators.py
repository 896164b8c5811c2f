"""The estimators as scikit-learn users meet them."""

import inspect
import pickle

import numpy as np
import pytest
from samples import (
    METHODS,
    booster,
    estimator,
    every_method,
    may_end_any_way,
    may_have_tiny_classes,
    numbers,
    people,
    same,
)
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import log_loss, recall_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import sturdyboost
from sturdyboost._base import ESTIMATORS
from sturdyboost.datasets import flip_labels, make_long_servedio, make_twonorm

WEIGHTS_ARE_NOT_COPIES = (
    "copies of a row are drawn, cross-validated and counted towards a leaf's least size one by "
    "one, and a weighted row as a whole"
)
EXCUSED = {
    f"check_sample_weight_equivalence_on_{kind}_data": WEIGHTS_ARE_NOT_COPIES
    for kind in ("dense", "sparse")
}


def test_every_method_has_a_public_estimator_with_an_example():
    assert sorted(ESTIMATORS) == sorted(METHODS)
    for each in ESTIMATORS.values():
        assert each.__name__ in sturdyboost.__all__
        assert ">>>" in each.__doc__
        for name in inspect.signature(each).parameters:
            assert f"\n{name} : " in each.__doc__


@every_method
@may_have_tiny_classes
def test_scikit_learns_checks_pass(method):
    check_estimator(
        clone(estimator(method, n_estimators=None)), expected_failed_checks=EXCUSED, on_skip=None
    )


@every_method
@pytest.mark.parametrize("classes", [2, 3])
def test_all_outputs_tell_one_story(method, classes):
    X, y = numbers(classes=classes)
    model = estimator(method).fit(X, y)
    probabilities = model.predict_proba(X)
    assert model.score(X, y) > 0.7
    same(model.predict(X), probabilities.argmax(axis=1))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    same(np.vstack([model.predict_proba(few) for few in np.split(X, 100)]), probabilities)
    margins = model.margins(X, y)
    decided = np.abs(margins) > 1e-9
    same(margins[decided] > 0, (model.predict(X) == y)[decided])

    stages = list(model.staged_predict_proba(X))
    assert len(stages) == model.n_estimators_
    np.testing.assert_allclose(stages[-1], probabilities, atol=1e-12)
    assert list(model.staged_score(X, y))[-1] == model.score(X, y)
    assert model.feature_importances_.sum() == pytest.approx(1)


@every_method
def test_files_and_pickles_keep_the_model_and_its_class(method, tmp_path):
    X, y = people()
    model = estimator(method, random_state=3).fit(X, y)
    model.save(tmp_path / "model.json")
    for copy in [sturdyboost.load(tmp_path / "model.json"), pickle.loads(pickle.dumps(model))]:
        assert type(copy) is type(model)
        assert copy._method() == method
        assert (copy.params_, copy.random_state) == (model.params_, 3)
        assert list(copy.feature_names_in_) == list(X.columns)
        same(copy.predict_proba(X), model.predict_proba(X))


def test_pipelines_and_grid_search_work_in_worker_processes():
    X, y = numbers()
    grid = {"logitboostclassifier__max_leaf_nodes": np.array([2, 4])}
    searches = [
        GridSearchCV(make_pipeline(StandardScaler(), booster()), grid, cv=2, n_jobs=jobs).fit(X, y)
        for jobs in (1, 2)
    ]
    same(*(search.cv_results_["mean_test_score"] for search in searches))
    assert searches[0].best_score_ > 0.75


@every_method
@pytest.mark.parametrize("classes", [2, 3])
def test_class_weight_multiplies_the_odds(method, classes, tmp_path):
    X, y = numbers(classes=classes)
    odds = estimator(method).fit(X, y).predict_proba(X) * [0.5, 4, 1][:classes]
    estimator(method, class_weight={0: 0.5, 1: 4}).fit(X, y).save(tmp_path / "model.json")
    weighted = sturdyboost.load(tmp_path / "model.json")
    np.testing.assert_allclose(weighted.predict_proba(X), odds / odds.sum(axis=1, keepdims=True))


def test_balanced_weights_find_more_of_a_rare_class():
    X, y = numbers(4000)
    rare = (y == 0) | (np.arange(len(y)) < 120)
    plain, balanced = (booster(class_weight=w).fit(X[rare], y[rare]) for w in (None, "balanced"))
    assert recall_score(y, balanced.predict(X)) > recall_score(y, plain.predict(X)) + 0.15


def test_a_validation_set_stops_training_at_its_best_round():
    (X, y), (X_val, y_val) = people(), people(seed=1)
    y, y_val = flip_labels(y, 0.25), flip_labels(y_val, 0.25, random_state=1)
    model = booster(n_estimators=1000, n_iter_no_change=10)
    losses = [
        log_loss(y_val, p)
        for p in clone(model).set_params(n_estimators=150).fit(X, y).staged_predict_proba(X_val)
    ]
    model.fit(X, y, X_val=X_val[X.columns[::-1]], y_val=y_val)
    assert model.status_ == "early_stopped"
    assert model.n_estimators_ == np.argmin(losses[: model.n_estimators_ + 10]) + 1
    with pytest.raises(ValueError, match="both X_val and y_val"):
        model.fit(X, y, X_val=X_val)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_estimators": 0}, "'n_estimators' must be .* got 0"),
        ({"max_leaf_nodes": 2.5}, "'max_leaf_nodes' must be .* got 2.5"),
        ({"max_leaf_nodes": 10**30}, "'max_leaf_nodes' must be"),
        ({"learning_rate": np.nan}, "'learning_rate' must be"),
        ({"subsample": [0.5]}, "subsample must be a number"),
        ({"class_weight": {0: 0}}, "weight of class '0' must be finite and above 0"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"n_jobs": 10**12}, "n_jobs"),
        ({"random_state": -1}, "random_state must be"),
    ],
)
def test_a_bad_parameter_is_named_as_the_user_gave_it(parameters, message):
    with pytest.raises(ValueError, match=message):
        booster(**parameters).fit(*numbers())


@may_end_any_way
@pytest.mark.filterwarnings("ignore:Peeling would have removed")
def test_a_value_that_equals_a_default_is_still_honoured():
    X, y = numbers(2000)
    leaves = booster(n_estimators=1, max_depth=6, max_leaf_nodes=31).fit(X, y).decision_function(X)
    assert len(set(leaves)) <= 31
    thresholds = [
        estimator(method, threshold=threshold).fit(X, y).params_["threshold"]
        for method in ("margin-peeling", "wm-peeling")
        for threshold in (0.0, 0.5)
    ]
    assert thresholds == [0, 0.5, 0, 0.5]


def test_an_unfitted_estimator_says_so(tmp_path):
    for use in [lambda model: model.save(tmp_path / "m"), lambda model: model.explain([[1.0]])]:
        with pytest.raises(NotFittedError):
            use(booster())


def test_a_stalled_run_warns_at_the_callers_line():
    X, y = make_long_servedio()
    model = sturdyboost.RobustBoostClassifier(epsilon=0.05, max_leaf_nodes=2, n_estimators=1000)
    with pytest.warns(ConvergenceWarning) as caught:
        model.fit(X, flip_labels(y, 0.1))
    assert (model.status_, caught[0].filename) == ("stalled", __file__)


def test_peeling_reports_the_rows_that_it_removed():
    X, y = make_twonorm(600, 4)
    noisy = flip_labels(y, 0.1)
    removed = estimator("margin-peeling", max_leaf_nodes=2).fit(X, noisy).removed_rows_
    assert (noisy != y)[removed].mean() > 2 * (noisy != y).mean()
    with pytest.raises(ValueError, match="criterion must be 'margin' or 'misclassification'"):
        sturdyboost.PeelingClassifier(criterion="gini").fit(X, y)
