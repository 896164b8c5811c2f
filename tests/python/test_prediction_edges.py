"""A row's prediction depends on its values alone, and bad input gets a clear error."""

import json

import numpy as np
import pandas as pd
import pytest
from samples import booster, may_end_any_way, numbers, people, same

import sturdyboost


@pytest.fixture(scope="module")
def model():
    return booster().fit(*people())


def test_columns_are_matched_by_name(model):
    X, _ = people(seed=1)
    shuffled = X[X.columns[::-1]].assign(extra=[[] for _ in X.index])
    same(model.predict_proba(shuffled), model.predict_proba(X))
    with pytest.raises(ValueError, match="lacks the column 'city'"):
        model.predict(X.drop(columns="city"))
    with pytest.raises(ValueError, match="lacks the columns 'age', "):
        model.predict(X.rename(columns=str.upper))


def test_a_row_alone_is_predicted_as_in_its_batch(model):
    X, _ = people(40, seed=1)
    together = model.predict_proba(X)
    for row, record in enumerate(X.astype(object).where(X.notna(), None).to_dict("records")):
        alone = pd.DataFrame([record]).astype({"city": "category"})
        same(model.predict_proba(alone)[0], together[row])
    assert model.predict_proba(X[:0]).shape == (0, 2)


@pytest.mark.parametrize(
    ("texts", "as_read"),
    [(["007", "12"], [7, 12]), (["007", ""], [7.0, np.nan]), (["true", "FALSE"], [True, False])],
)
def test_a_batch_of_text_that_was_read_as_another_type_matches_by_value(texts, as_read):
    codes = pd.DataFrame({"code": ["007", "12", "A1", "true", "FALSE", ""] * 30})
    model = booster().fit(codes, np.arange(180) % 6)
    same(*(model.predict_proba(pd.DataFrame({"code": each})) for each in (texts, as_read)))


def test_an_unseen_category_goes_the_way_of_a_missing_one(model):
    X, _ = people(seed=1)
    with pytest.warns(sturdyboost.SturdyBoostWarning, match="'city' has 'Atlantis' on row 1"):
        unseen = model.predict_proba(X.assign(city="Atlantis"))
    same(unseen, model.predict_proba(X.assign(city=None)))


def test_a_value_that_was_never_missing_goes_with_the_greater_weight():
    X = np.c_[np.arange(100.0)]
    for cut, expected in [(30, True), (70, False)]:
        stump = booster(n_estimators=1, max_leaf_nodes=2, learning_rate=1).fit(X, X[:, 0] > cut)
        assert stump.predict([[np.nan]]) == [expected]


@may_end_any_way
def test_a_tie_goes_to_the_first_class():
    model = booster().fit(np.ones((40, 1)), ["b", "a"] * 20)
    assert model.predict_proba([[1]]).tolist() == [[0.5, 0.5]]
    assert model.predict([[1]]) == ["a"]


@pytest.mark.parametrize(
    ("shape", "message"),
    [
        ((4,), "Expected 2D"),
        ((2, 3), "X has 3 features"),
        ((2, 4, 1), "dim 3"),
        ((0, 4), "0 sample"),
    ],
)
def test_an_array_of_the_wrong_shape_is_refused(shape, message):
    with pytest.raises(ValueError, match=message):
        booster().fit(*numbers()).predict(np.zeros(shape))


def edited(text, change):
    file = json.loads(text)
    change(file)
    return json.dumps(file)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: edited(text, lambda file: file.update(version=99)),
        lambda text: edited(text, lambda file: file["features"].pop()),
        lambda text: edited(text, lambda file: file["trees"][0]["values"].pop()),
        lambda text: edited(text, lambda file: file["summary"].update(method="nonesuch")),
        lambda text: edited(text, lambda file: file["label"].update(type="integer")),
    ],
)
def test_a_spoiled_model_file_is_refused_by_name(model, spoil, tmp_path):
    path = tmp_path / "spoiled.json"
    model.save(path)
    path.write_text(spoil(path.read_text()))
    with pytest.raises(ValueError, match=r"spoiled\.json"):
        sturdyboost.load(path)


def test_any_text_survives_a_model_file(tmp_path):
    texts = ['say "hi"', "back\\slash", "<b>é😀</b>", "=1+1", "two\nlines"]
    X, y = pd.DataFrame(dict.fromkeys(texts, texts * 30)), texts * 30
    booster().fit(X, y).save(tmp_path / "model.json")
    assert sturdyboost.load(tmp_path / "model.json").predict(X).tolist() == y
