"""Rows and columns that have names are never paired by position without a word."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from samples import booster, numbers, same

import sturdyboost
from sturdyboost import SturdyBoostWarning
from sturdyboost.datasets import flip_labels


@pytest.fixture(scope="module")
def data():
    X, y = numbers()
    index = pd.Index([f"r{row}" for row in range(len(y))], name="key")
    labels = np.array(["no", "yes"])[flip_labels(y, 0.1)]
    return pd.DataFrame(X, index, list("abcd")), pd.Series(labels, index)


@pytest.fixture(scope="module")
def model(data):
    return booster().fit(*data)


@pytest.mark.parametrize(
    "use",
    [
        lambda model, X, y: booster().fit(X, y),
        lambda model, X, y: booster().fit(X, y.to_numpy(), 1.0 + (y == "no")),
        lambda model, X, y: booster().fit(X, y.to_numpy(), groups=y),
        lambda model, X, y: booster().fit(X, y.to_numpy(), X_val=X, y_val=y),
        lambda model, X, y: model.score(X, y),
        lambda model, X, y: list(model.staged_score(X, y)),
        lambda model, X, y: model.margins(X, y),
        lambda model, X, y: model.audit(X, y),
        lambda model, X, y: sturdyboost.audit(X, y, n_estimators=2),
        lambda model, X, y: sturdyboost.audit(None, y, probabilities=model.predict_frame(X)),
        lambda model, X, y: sturdyboost.study({"a": (X, y)}, ["adaboost"], repeats=1, tune=False),
    ],
)
def test_different_indexes_are_pointed_out(use, model, data):
    X, y = data
    with pytest.warns(SturdyBoostWarning) as caught:
        use(model, X, y[::-1])
    assert [each.filename for each in caught if "indexes" in str(each.message)] == [__file__]


def test_results_keep_the_index(model, data):
    X, y = data
    for audit in [model.audit(X, y), sturdyboost.audit(X, y.to_numpy(), n_estimators=10)]:
        sheet = audit.to_frame()
        assert sheet.index.equals(X.index[audit.ranking])
        same(sheet.row.to_numpy(), audit.ranking)
    predicted = model.predict_frame(X)
    assert predicted.index.equals(X.index)
    assert list(predicted.prediction) == list(model.predict(X))
    same(predicted[["p_no", "p_yes"]].to_numpy(), model.predict_proba(X))


def test_probabilities_are_matched_to_classes_by_name(model, data):
    X, y = data
    chances = model.predict_proba(X)
    expected = sturdyboost.audit(None, y, probabilities=chances).p_wrong
    swapped = {"yes": chances[:, 1], "no": chances[:, 0]}
    for frame in [
        pd.DataFrame(swapped, X.index),
        pl.DataFrame(swapped),
        model.predict_frame(X).iloc[:, ::-1],
        pd.DataFrame(chances, X.index),
    ]:
        same(sturdyboost.audit(None, y, probabilities=frame).p_wrong, expected)
    with pytest.warns(SturdyBoostWarning, match="in order: Yes for no, No for yes"):
        sturdyboost.audit(None, y, probabilities=pl.DataFrame(swapped).rename(str.title))


def test_matching_named_columns_by_position_is_pointed_out(model, data):
    X, y = data
    with pytest.warns(SturdyBoostWarning, match="X does not have valid feature names"):
        same(model.predict(X.to_numpy()), model.predict(X))
    with pytest.warns(SturdyBoostWarning, match="fitted without feature names"):
        booster().fit(X.to_numpy(), y).predict(X)
    booster().fit(X.set_axis(range(4), axis=1), y).predict(X.to_numpy())
