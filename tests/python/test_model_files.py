"""A model file of every format version still loads, and predicts what it did when it was written.

tests/model_files has a folder for each version. Its files are never changed: when the format gets
a new version, run this module to add that version's folder.
"""

import json
import pickle
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import booster, estimator, may_meet_new_categories, numbers, people

import sturdyboost

KEPT = Path(__file__).parents[1] / "model_files"


def current_version():
    return json.loads(booster(n_estimators=1).fit(*numbers())._model.to_json())["version"]


@pytest.mark.parametrize(
    "path",
    sorted([*KEPT.glob("*/*.json"), *KEPT.glob("*/*.sturdy")]),
    ids=lambda path: str(path.relative_to(KEPT)),
)
@may_meet_new_categories
def test_a_kept_model_predicts_the_same(path):
    model = sturdyboost.load(path)
    expected = pd.read_csv(path.with_suffix(".csv"))
    assert list(expected.columns) == list(model.classes_)
    rows = pd.read_csv(path.parent / "rows.csv")
    np.testing.assert_allclose(model.predict_proba(rows), expected, rtol=0, atol=1e-12)


@pytest.mark.parametrize("name", ["summaries.json", "summaries.sturdy"])
def test_a_kept_model_of_text_and_vectors_predicts_the_same(name):
    folder = KEPT / "version2" / "summaries"
    rows = pd.read_json(folder / "rows.jsonl", lines=True, precise_float=True)
    chances = sturdyboost.load(folder / name).predict_proba(rows)
    np.testing.assert_allclose(chances[:, 1], rows.chance, rtol=0, atol=1e-12)


def test_the_current_version_has_kept_models():
    assert list(KEPT.glob(f"version{current_version()}/*.json"))
    assert list(KEPT.glob(f"version{current_version()}/*.sturdy"))


def test_the_compact_form_is_laid_out_as_the_manual_says(tmp_path):
    model = booster().fit(*people())
    model.save(tmp_path / "model.sturdy")
    file = (tmp_path / "model.sturdy").read_bytes()
    assert file[:8] == b"\x89SBM\r\n\x1a\n"
    assert int.from_bytes(file[-4:], "little") == zlib.crc32(file[:-4])
    end = 16 + int.from_bytes(file[8:16], "little")
    header, as_json = json.loads(file[16:end]), json.loads(model._model.to_json())
    place, trees = header.pop("arrays")["values"], as_json.pop("trees")
    assert header == as_json
    values = np.frombuffer(file[end + place["offset"] :][: place["bytes"]], place["type"])
    assert values.tolist() == [value for tree in trees for value in tree["values"]]
    assert file in pickle.dumps(model)


def keep_current_version():
    folder = KEPT / f"version{current_version()}"
    folder.mkdir()
    X, y = people()
    rows = people(20, seed=1)[0].replace({"city": {"Lima": "Atlantis"}})
    rows.to_csv(folder / "rows.csv", index=False)
    three_classes = np.where(X.income > 60_000, "rich", y)
    small = {"n_estimators": 4}
    models = {
        "sturdy": estimator("sturdy", n_estimators=2, max_leaf_nodes=3, folds=2).fit(
            X, three_classes
        ),
        "adaboost": estimator("adaboost", **small).fit(X, y),
        "weightboost": estimator("weightboost", **small).fit(X, y),
        "martingale": estimator("martingale", **small).fit(X, y),
        "features": estimator("adaboost", base="features", **small).fit(X[["age", "member"]], y),
    }
    for name, model in models.items():
        model.save(folder / f"{name}.json")
        model.save(folder / f"{name}.sturdy")
        expected = pd.DataFrame(model.predict_proba(rows), columns=model.classes_)
        expected.to_csv(folder / f"{name}.csv", index=False)


if __name__ == "__main__":
    keep_current_version()
