"""Training data on which boosting libraries have failed their users."""

import enum

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from samples import (
    booster,
    estimator,
    every_method,
    may_end_any_way,
    may_have_tiny_classes,
    numbers,
    people,
    same,
)

import sturdyboost


def assert_sound(model, X, path):
    probabilities = model.predict_proba(X)
    for values in [probabilities, model.decision_function(X), model.feature_importances_]:
        assert np.isfinite(values).all()
    model.save(path)
    same(sturdyboost.load(path).predict_proba(X), probabilities)


@every_method
@pytest.mark.parametrize("case", ["perfect", "no edge", "constant"])
def test_degenerate_data_gives_a_usable_model(method, case, tmp_path):
    y = np.arange(80) % 2
    x = {"perfect": y, "no edge": np.arange(80) // 40, "constant": np.ones(80)}[case]
    X = x.reshape(-1, 1)
    model = estimator(method).fit(X, y)
    assert_sound(model, X, tmp_path / "model.json")
    if case == "perfect":
        assert model.score(X, y) == 1
    else:
        np.testing.assert_allclose(model.predict_proba(X), 0.5, atol=0.1)


@pytest.mark.parametrize(("x", "status"), [([0, 1] * 20, "perfect"), ([1] * 40, "no_edge")])
@may_end_any_way
def test_a_model_says_why_training_stopped(x, status):
    assert estimator("adaboost").fit(np.c_[x], [0, 1] * 20).status_ == status


@pytest.mark.parametrize("method", ["gentleboost", "adaboost-reg"])
@may_end_any_way
def test_short_steps_go_on_until_the_model_is_perfect(method):
    for seed in range(20):
        X, y = numbers(30, seed=seed)
        model = estimator(method, n_estimators=200, max_leaf_nodes=4).fit(X, y)
        assert model.status_ != "stalled"
        assert model.status_ != "perfect" or model.score(X, y) == 1


@every_method
@pytest.mark.parametrize("extreme", [{"learning_rate": 3}, {"n_estimators": 3001}])
@pytest.mark.parametrize("classes", [2, 3])
def test_long_or_bold_training_stays_finite(method, extreme, classes, tmp_path):
    X, y = numbers(45, classes)
    X[:, :2] += np.outer(y, [2, -2])
    known = estimator(method).get_params()
    model = estimator(method, **{name: extreme[name] for name in extreme.keys() & known.keys()})
    assert_sound(model.fit(X, y), X, tmp_path / "model.json")


@every_method
@pytest.mark.parametrize(("rows", "weight"), [(10, 0), (1, 1), (3, 1)])
@may_have_tiny_classes
def test_a_class_with_almost_no_rows_keeps_its_column(method, rows, weight):
    X, y = numbers()
    y[:rows] = -5
    model = estimator(method).fit(X, y, np.where(y == -5, weight, 1))
    assert list(model.classes_) == [-5, 0, 1]
    assert model.predict_proba(X).shape == (len(y), 3)
    assert model.score(X[rows:], y[rows:]) > 0.7


@pytest.mark.parametrize(
    ("y", "weights", "message"),
    [
        ([1] * 40, None, "only one class, '1'"),
        ([0, 1] * 20, [1, -1] * 20, "weight of row 2 is -1"),
        ([0, 1] * 20, [1, np.nan] * 20, r"weight of row 2 is missing \(NaN\)"),
        ([0, 1] * 20, [0] * 40, "all weights are zero"),
        ([0, 1] * 20, ["light", "heavy"] * 20, "sample_weight cannot be text"),
        (np.linspace(0, 1, 40), None, "continuous measurement"),
        ([f"id{i}" for i in range(40)], None, "looks like an identifier"),
        (["yes", "no", "Yes ", "no"] * 10, None, "'keep_similar_labels' .* 'Yes ' and 'yes'"),
        ([1, "1", 0, 0] * 10, None, "both as text and as a value"),
    ],
)
def test_unusable_labels_and_weights_name_the_cause(y, weights, message):
    with pytest.raises(ValueError, match=message):
        booster().fit(numbers(40)[0], y, weights)


def test_no_rows_is_an_error():
    X, y = people()
    with pytest.raises(ValueError, match="no rows"):
        booster().fit(X[:0], y[:0])


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA, ""])
def test_missing_labels_are_counted_and_can_be_dropped(missing):
    X, y = people()
    holed = [missing if row in (2, 7) else label for row, label in enumerate(y)]
    with pytest.raises(ValueError, match=r"'drop_unlabelled' .* 2 rows \(rows 3, 8\)"):
        booster().fit(X, holed)
    without = booster().fit(X.drop([2, 7]), np.delete(y, [2, 7]))
    with pytest.warns(sturdyboost.SturdyBoostWarning, match="2 rows have no label"):
        dropping = booster(drop_unlabelled=True).fit(X, holed)
    same(dropping.predict_proba(X), without.predict_proba(X))


@pytest.mark.parametrize(
    "classes",
    [
        ["no", "yes"],
        ["007", "1e3"],
        ["10", "9"],
        [False, True],
        [-1, 1],
        [3, 20, 100],
        [2**62, 2**62 + 1],
        [0.5, 2.0],
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "container", [list, np.array, pd.Series, pd.Categorical, pl.Series, pa.array]
)
def test_labels_come_back_as_given(classes, container, tmp_path):
    given = classes[::-1] * 30
    X = np.c_[np.arange(len(given)) % len(classes)]
    model = booster().fit(X, container(given))
    model.save(tmp_path / "model.json")
    for each in [model, sturdyboost.load(tmp_path / "model.json")]:
        assert repr(each.classes_.tolist()) == repr(classes)
        assert repr(each.predict(X).tolist()) == repr(given)
        assert repr(list(each.staged_predict(X))[-1].tolist()) == repr(given)
        assert (each.margins(X, container(given)) > 0).all()


def test_labels_may_be_any_objects():
    y = list(enum.Enum("Colour", "RED GREEN")) * 30
    X = np.c_[np.arange(60) % 2]
    assert booster().fit(X, y).predict(X).tolist() == y


@pytest.mark.parametrize(
    "values",
    [
        [1.0, np.nextafter(1, 2)],
        [0.0, 5e-324],
        [1e300, 1.7e308],
        [1e308, np.inf],
        [-np.inf, -1e308],
        [np.inf, np.nan],
    ],
    ids=str,
)
def test_extreme_values_are_still_told_apart(values, tmp_path):
    X, y = np.c_[values * 30], [0, 1] * 30
    model = booster().fit(X, y)
    assert model.score(X, y) == 1
    assert_sound(model, X, tmp_path / "model.json")


def test_an_identifier_is_left_out_with_a_note():
    X, y = people()
    with pytest.warns(sturdyboost.SturdyBoostWarning, match="'id' .* identifier"):
        model = booster().fit(X.assign(id=[f"p{row}" for row in X.index]), y)
    same(model.predict_proba(X), booster().fit(X, y).predict_proba(X))
