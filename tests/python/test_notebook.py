"""Results show themselves in a notebook, where the user's text stays text."""

import subprocess
import sys

import numpy as np
import pytest
from samples import booster, people
from selenium.webdriver.common.by import By

import sturdyboost
from sturdyboost.datasets import flip_labels

MARKUP = '<img src=x onerror="document.title=1">'


@pytest.fixture
def show(browser, tmp_path):
    def open_in_a_cell(result):
        notebook = tmp_path / "notebook.html"
        notebook.write_text(f"<meta charset=utf-8><h1>Notebook</h1>{result._repr_html_()}")
        browser.get(notebook.as_uri())
        for frame in browser.find_elements(By.TAG_NAME, "iframe"):
            browser.switch_to.frame(frame)
        assert not browser.find_elements(By.TAG_NAME, "img")
        return browser.find_element(By.TAG_NAME, "body").text

    return open_in_a_cell


def test_a_fitted_model_shows_what_it_relies_on(show):
    X, y = people()
    assert "share of the gain" not in booster()._repr_html_()
    model = booster().fit(X.rename(columns={"city": MARKUP}), y)
    text = show(model)
    assert MARKUP in text
    assert f"{model.feature_importances_.max():.1%}" in text
    assert model._repr_mimebundle_()["text/html"] == model._repr_html_()


def test_an_audit_shows_its_report_with_the_frames_index(show):
    X, y = people()
    X = X.set_axis([f"{MARKUP}{row}" for row in range(len(X))])
    audit = sturdyboost.audit(X, flip_labels(np.asarray(y), 0.15), n_estimators=10)
    text = show(audit)
    assert audit.headline in text
    assert f"{X.index[audit.ranking[0]]} " in text


def test_an_audits_report_leaves_out_rows_without_a_label():
    X, y = people()
    labels = np.where(np.arange(len(y)) < 5, None, y)
    audit = sturdyboost.audit(X, labels, n_estimators=10, drop_unlabelled=True)
    assert f"{len(y) - 5} rows" in audit.report


def test_a_study_shows_its_report(show):
    found = sturdyboost.study({MARKUP: people()}, ["adaboost"], noise=[0], repeats=1, tune=False)
    assert found.report.startswith("<!DOCTYPE html>")
    assert MARKUP in show(found)


def test_the_command_starts_without_scikit_learn():
    script = "import sys, sturdyboost.__main__; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    assert {"audit", "load", "datasets"} <= set(dir(sturdyboost)) & set(sturdyboost.__all__)
