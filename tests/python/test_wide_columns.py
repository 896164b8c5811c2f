"""Vectors, wide matrices, and columns with very many categories."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from made_up_texts import messages
from samples import booster, embeddings, may_meet_new_categories, same, shops
from sklearn.feature_extraction.text import TfidfVectorizer

import sturdyboost
from sturdyboost import SturdyBoostClassifier
from sturdyboost.datasets import flip_labels


def as_column(matrix):
    return pd.DataFrame({"image": list(matrix)})


@pytest.mark.parametrize("width", [6, 48])
def test_vectors_from_every_library_give_one_model(width, tmp_path):
    matrix, y = embeddings(400, width)
    model = SturdyBoostClassifier().fit(as_column(matrix)[:300], y[:300])
    assert model.score(as_column(matrix)[300:], y[300:]) > 0.9
    assert model.explain(as_column(matrix)).shape == (400, 3, 2)
    expected = model.predict_proba(as_column(matrix))
    lists = {"image": matrix.tolist()}
    fixed = pa.FixedSizeListArray.from_arrays(matrix.ravel(), width)
    for table in [
        pd.DataFrame(lists),
        pl.DataFrame(lists),
        pl.DataFrame({"image": matrix}),
        pa.table({"image": fixed}),
        pa.table(lists).to_pandas(types_mapper=pd.ArrowDtype),
    ]:
        same(SturdyBoostClassifier().fit(table[:300], y[:300]).predict_proba(table), expected)
    for name in ["model.json", "model.sturdy"]:
        model.save(tmp_path / name)
        same(sturdyboost.load(tmp_path / name).predict_proba(as_column(matrix)), expected)


def test_classes_that_no_plane_parts_are_found_by_their_neighbours():
    random = np.random.default_rng(0)
    signs = random.choice([-1, 1], (1000, 2))
    X = as_column(signs @ random.normal(size=(2, 40)) + random.normal(size=(1000, 40)))
    y = signs.prod(axis=1)
    assert (
        SturdyBoostClassifier().fit(X[:700], flip_labels(y[:700], 0.1)).score(X[700:], y[700:])
        > 0.97
    )


def test_missing_vectors_are_allowed_and_other_lengths_refused():
    matrix, y = embeddings(200, 40)
    rows = [None, [], [np.nan] * 40, [np.inf] * 40, *matrix[4:].tolist()]
    model = SturdyBoostClassifier().fit(as_column(rows), y)
    chances = model.predict_proba(as_column(rows))
    assert np.isfinite(chances).all()
    same(model.predict_proba(as_column([None])), chances[:1])
    with pytest.raises(ValueError, match="vectors of 40 numbers in training"):
        model.predict(as_column(matrix[:, :39]))
    with pytest.raises(ValueError, match="list of 40 numbers in row 3 but of 2 in row 200"):
        model.fit(as_column([*rows[:-1], [1.0, 2.0]]), y)
    with pytest.raises(ValueError, match="holds lists, but not of numbers"):
        model.fit(as_column([["a"]] * 200), y)


def test_a_wide_matrix_gets_a_linear_model_unless_trees_add_to_it():
    X, y = embeddings(900, 210)
    model = SturdyBoostClassifier().fit(X[:600], flip_labels(y[:600], 0.2))
    assert model.score(X[600:], y[600:]) > 0.9
    assert '"trees":[]' in model._fitted.to_json()
    np.testing.assert_allclose(model.explain(X).sum(axis=2), model.decision_function(X), atol=1e-9)
    stepped = (np.abs(X[:, 0]) > 1) | (X[:, 1] > 0.3)
    model = SturdyBoostClassifier(n_estimators=40).fit(X[:600], stepped[:600])
    assert model.score(X[600:], stepped[600:]) > 0.9


def test_a_sparse_matrix_gives_the_model_of_its_dense_twin():
    texts, y = messages(600)
    X = TfidfVectorizer().fit_transform(texts.message)
    model = SturdyBoostClassifier().fit(X[:400], flip_labels(y[:400], 0.2))
    assert model.score(X[400:], y[400:]) > 0.95
    twin = SturdyBoostClassifier().fit(X[:400].toarray(), flip_labels(y[:400], 0.2))
    same(twin.predict_proba(scipy.sparse.csc_array(X)), model.predict_proba(X.toarray()))


@may_meet_new_categories
@pytest.mark.parametrize("make", [booster, SturdyBoostClassifier])
@pytest.mark.parametrize("classes", [2, 4])
def test_thousands_of_categories_are_told_apart(make, classes):
    X, y = shops(12_000, 1000, classes)
    assert make().fit(X[:9000], y[:9000]).score(X[9000:], y[9000:]) > 0.97


def test_a_label_does_not_leak_into_the_score_of_its_own_category():
    X, _ = shops(4000, 1000)
    y = np.random.default_rng(0).integers(0, 2, 4000)
    found = sturdyboost.audit(X, y)
    assert np.mean(found.held_out_proba.argmax(axis=1) == y) < 0.53
    assert [finding.kind for finding in found.findings] == ["no_signal"]


def test_an_address_that_one_row_has_stays_out_of_the_model():
    X, y = shops(900, 400)
    X["shop"] += "@mail.example.org"
    kept = booster().fit(X, y)._fitted.to_json()
    counts = X.shop.value_counts()
    assert [f'"{shop}"' in kept for shop in counts.index] == list(counts > 1)
