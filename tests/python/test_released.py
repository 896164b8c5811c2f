"""What each release wrote still opens whole. tests/released holds its files, which never change."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import may_meet_new_categories

import sturdyboost
from sturdyboost.datasets import make_twonorm

RELEASED = Path(__file__).parents[1] / "released"


def every(pattern):
    paths = sorted(RELEASED.glob(f"*/{pattern}"))
    assert paths
    return pytest.mark.parametrize("path", paths, ids=lambda path: str(path.relative_to(RELEASED)))


@every("estimators/*.pickle")
@may_meet_new_categories
def test_a_pickled_estimator_predicts_the_same_and_can_be_kept_again(path):
    model = pickle.loads(path.read_bytes())
    rows, expected = pd.read_csv(path.parent / "rows.csv"), pd.read_csv(path.with_suffix(".csv"))
    assert model._method() == path.stem
    assert list(model.classes_) == list(expected.columns)
    for each in [model, pickle.loads(pickle.dumps(model))]:
        assert each.get_params().keys() == type(model)().get_params().keys()
        np.testing.assert_allclose(each.predict_proba(rows), expected, rtol=0, atol=1e-12)


@every("audit.pickle")
def test_a_pickled_audit_gives_the_same_sheet(path):
    audit = pickle.loads(path.read_bytes())
    expected = pd.read_csv(path.with_suffix(".csv"), index_col="row", keep_default_na=False)
    pd.testing.assert_frame_equal(audit.to_frame()[expected.columns], expected, check_dtype=False)
    assert audit.verdict in repr(audit)
    assert audit.expected_errors[-1] == pytest.approx(expected.p_wrong.sum())


@every("journal.jsonl")
def test_a_study_resumes_from_its_journal(path, tmp_path):
    earlier = pickle.loads((path.parent / "study.pickle").read_bytes())
    resumed = sturdyboost.study(
        {"twonorm": make_twonorm(200, 4)},
        ["adaboost", "logitboost"],
        noise=[0.1],
        repeats=1,
        tune=False,
        journal=shutil.copy(path, tmp_path),
    )
    # The results hold each cell's seconds, which no second run would repeat.
    assert resumed.results == earlier.results
