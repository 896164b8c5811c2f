"""Models in the tools that scikit-learn users keep and explain theirs with."""

import pickle

import matplotlib.pyplot as plt
import numpy as np
import polars as pl
import pytest
import scipy.sparse
import shap
import skops.io
from samples import booster, estimator, every_method, numbers, people, same

import sturdyboost


@every_method
def test_skops_keeps_a_model_and_needs_to_trust_only_three_types(method):
    X, y = people(100)
    model = estimator(method).fit(X, y)
    trusted = [type(model), sturdyboost.Finding, "sturdyboost._core.Model"]
    copy = skops.io.loads(skops.io.dumps(model), trusted=trusted)
    assert copy.get_params() == model.get_params()
    same(copy.predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_every_pickle_protocol_keeps_a_model(protocol):
    X, y = numbers()
    model = booster().fit(X, y)
    same(pickle.loads(pickle.dumps(model, protocol)).predict_proba(X), model.predict_proba(X))


@pytest.mark.parametrize("classes", [2, 3])
def test_shap_gets_each_value_beside_its_contribution(classes):
    X, y = people()
    model = booster().fit(X, np.where((X.income > 40_000) & (classes == 3), "rich", y))
    shuffled = X.iloc[::-1, ::-1].assign(extra=1)
    explanation = model.shap_explanation(shuffled)
    assert explanation.feature_names == list(X.columns)
    assert explanation.instance_names == list(shuffled.index)
    same(explanation.data[:, 1].astype(float), shuffled.income.to_numpy())
    np.testing.assert_allclose(
        explanation.values.sum(axis=1) + explanation.base_values, model.decision_function(shuffled)
    )

    of_one_class = explanation if classes == 2 else explanation[:, :, "rich"]
    for axes in [
        lambda: shap.plots.waterfall(of_one_class[0], show=False),
        lambda: shap.plots.bar(of_one_class, show=False),
        lambda: shap.plots.beeswarm(of_one_class, show=False),
    ]:
        assert any("income" in label.get_text() for label in axes().get_yticklabels())
        plt.close("all")


@pytest.mark.parametrize("convert", [np.asarray, scipy.sparse.csr_array, pl.from_numpy])
def test_shap_gets_the_values_of_any_table(convert):
    X, y = numbers()
    same(booster().fit(convert(X), y).shap_explanation(convert(X)).data, X)
