"""Explanations, and models run by ONNX Runtime."""

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
import scipy.sparse
from samples import (
    METHODS,
    booster,
    embeddings,
    estimator,
    may_end_any_way,
    may_meet_new_categories,
    numbers,
    people,
    same,
    shops,
)

from sturdyboost import SturdyBoostClassifier, SturdyBoostWarning


def run_onnx(model, X, **options):
    exported = model.to_onnx(**options)
    onnx.checker.check_model(exported, full_check=True)
    session = onnxruntime.InferenceSession(exported.SerializeToString())
    inputs = session.get_inputs()
    if [each.name for each in inputs] == ["X"]:
        feed = {"X": np.asarray(X, options.get("dtype", np.float32))}
    else:
        feed = {each.name: to_input(X[each.name.rstrip("_")], each.type) for each in inputs}
    return session.run(["label", "probabilities"], feed)


def to_input(column, kind):
    if kind == "tensor(string)":
        return column.fillna("").to_numpy(object)[:, None]
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp(0)).dt.total_seconds()
    return column.to_numpy(np.float64)[:, None]


def assert_onnx_agrees(model, X, **options):
    labels, probabilities = run_onnx(model, X, **options)
    expected = model.predict_proba(X)
    np.testing.assert_allclose(probabilities, expected, rtol=0, atol=1e-5)
    clear = np.diff(np.sort(expected)[:, -2:])[:, 0] > 1e-5
    assert labels[clear].tolist() == model.predict(X)[clear].tolist()


GATED = ["weightboost", "martingale", "mmm"]


@pytest.mark.parametrize("method", [*GATED, "adaboost:features"])
def test_other_models_are_refused(method):
    X, y = numbers()
    name, _, base = method.partition(":")
    model = estimator(name, **({"base": base} if base else {})).fit(X, y)
    for use in [model.to_onnx, lambda: model.explain(X)]:
        with pytest.raises(ValueError, match="sum of trees"):
            use()


@pytest.mark.parametrize("method", [method for method in METHODS if method not in GATED])
@pytest.mark.parametrize("classes", [2, 3])
@may_meet_new_categories
def test_a_sum_of_trees_is_explained_and_exported(method, classes):
    (X, y), (X_new, _) = people(), people(seed=1)
    y = np.where((X.income > 40_000) & (classes == 3), "rich", y)
    X_new.loc[::7, "city"] = "Atlantis"
    model = estimator(method).fit(X, y)
    contributions = model.explain(X_new)
    assert contributions.shape == ((300, 6) if classes == 2 else (300, 3, 6))
    np.testing.assert_allclose(
        contributions.sum(axis=-1), model.decision_function(X_new), atol=1e-9
    )
    assert_onnx_agrees(model, X_new)


@pytest.mark.parametrize(
    ("start", "step", "period"), [(1.7e9, 1, 200), (1.7e9, 1, 600), (48.85, 1e-6, 200)]
)
def test_an_export_warns_where_float32_would_merge_values(start, step, period):
    counts = np.arange(600)
    X = (start + step * counts)[:, None]
    model = booster(max_leaf_nodes=8).fit(X, counts % period < 100)
    with pytest.warns(SturdyBoostWarning, match="float32 is too coarse"):
        model.to_onnx()
    assert_onnx_agrees(model, X, dtype=np.float64)


def test_a_feature_that_no_tree_tests_contributes_nothing():
    X, y = numbers()
    X = scipy.sparse.hstack([X, scipy.sparse.csr_array((len(y), 50))])
    contributions = booster().fit(X, y).explain(X)
    assert np.abs(contributions).mean(axis=0).argmax() == 0
    assert not contributions[:, 4:-1].any()


@pytest.mark.parametrize("classes", [[-1, 1], [False, True], [0.5, 2.0]], ids=str)
def test_numbers_are_one_float32_matrix(classes):
    X, y = numbers(2000)
    # New values fall exactly half way between training values.
    model = booster().fit((X / 2).round(1) * 2, np.array(classes)[y])
    X[::5, 0], X[::7, 1], X[::11, 0] = np.nan, np.inf, -np.inf
    assert_onnx_agrees(model, X.round(1))
    assert_onnx_agrees(model, X.round(1).astype(np.float32))


def test_float64_keeps_values_apart_that_float32_merges():
    X = np.c_[[1e9, 1e9 + 1, np.inf, np.nan] * 30]
    assert_onnx_agrees(booster().fit(X, np.arange(120) % 4), X, dtype=np.float64)


@pytest.mark.filterwarnings("ignore:.*treated as an identifier")
def test_many_categories_an_identifier_and_awkward_names():
    random = np.random.default_rng(0)
    codes = random.integers(0, 400, (6000, 2))
    X = pd.DataFrame(codes, columns=["label", "Cast/1"]).map("c{}".format)
    X.insert(0, "id", X.index.map("row {}".format))
    model = booster(max_leaf_nodes=16).fit(X, (codes % 3).sum(axis=1) > 2)
    assert_onnx_agrees(model, X)


@may_end_any_way
def test_a_model_without_trees_is_exported():
    X = np.ones((40, 1))
    same(run_onnx(estimator("adaboost").fit(X, [7, 3] * 20), X)[0], np.full(40, 3))


@may_meet_new_categories
def test_public_data_agrees(shared_data):
    for path in sorted((shared_data / "tuning").glob("*.csv*"))[:3]:
        X = pd.read_csv(path).sample(frac=1, random_state=0)[:600]
        y = X.pop("label")
        assert_onnx_agrees(SturdyBoostClassifier().fit(X[::2], y[::2]), X)


@may_meet_new_categories
@pytest.mark.parametrize("classes", [2, 3])
def test_onnx_agrees_on_very_many_categories_and_on_wide_tables(classes):
    X, y = shops(3000, 400, classes)
    model = booster().fit(X, y)
    X.loc[:1, "shop"] = ["unseen", None]
    assert_onnx_agrees(model, X)
    X, y = embeddings(300, 210, classes)
    model = SturdyBoostClassifier().fit(X, y)
    X[0, :3] = [np.nan, np.inf, -1e30]
    assert_onnx_agrees(model, X)
