"""Python and the command line are two doors to the same models and audits."""

import numpy as np
import pandas as pd
import pytest
from samples import booster, numbers, people, same

import sturdyboost
from sturdyboost.datasets import flip_labels


@pytest.fixture
def data(tmp_path):
    X, truth = people()
    y = pd.Series(flip_labels(truth, 0.1), name="outcome")
    X.assign(outcome=y).to_csv(tmp_path / "people.csv", index=False)
    return X, y


def assert_predicts_alike(cli, model, X, *arguments):
    cli("predict", "model.json", *arguments, "-o", "predicted.csv")
    predicted = pd.read_csv(cli.folder / "predicted.csv")
    assert predicted.pop("prediction").tolist() == model.predict(X).tolist()
    assert list(predicted.columns) == [f"p_{label}" for label in model.classes_]
    np.testing.assert_allclose(predicted, model.predict_proba(X), atol=1e-6)


def test_a_python_model_predicts_the_same_in_the_command(cli, data):
    model = sturdyboost.SturdyBoostClassifier().fit(*data)
    model.save(cli.folder / "model.json")
    assert_predicts_alike(cli, model, data[0], "people.csv")
    assert cli.json("evaluate", "model.json", "people.csv")["error"] == pytest.approx(
        1 - model.score(*data)
    )


def test_a_model_of_an_array_reads_a_file_without_a_header(cli):
    X, y = numbers(classes=3)
    np.savetxt(cli.folder / "numbers.csv", X, delimiter=",")
    model = booster().fit(X, y)
    model.save(cli.folder / "model.json")
    assert_predicts_alike(cli, model, X, "numbers.csv", "--no-header")


def test_the_commands_model_is_the_one_that_python_fits(cli, data):
    cli("train", "people.csv", "--label", "outcome", "-o", "model.json")
    model = sturdyboost.load(cli.folder / "model.json")
    as_read = pd.read_csv(cli.folder / "people.csv")
    assert_predicts_alike(cli, model, as_read, "people.csv")
    fitted = sturdyboost.SturdyBoostClassifier().fit(*data)
    same(model.predict_proba(as_read), fitted.predict_proba(data[0]))


def test_the_two_audits_are_one(cli, data):
    summary = cli.json("audit", "people.csv", "--label", "outcome", "-o", "sheet.csv")
    sheet = pd.read_csv(cli.folder / "sheet.csv")
    audit = sturdyboost.audit(*data)
    assert summary["noise_rate"] == pytest.approx(audit.noise_rate)
    assert list(sheet.row - 1) == list(audit.ranking)
    assert list(sheet.suggested_label) == list(audit.to_frame().suggested_label)


@pytest.mark.filterwarnings("ignore::sturdyboost.SturdyBoostWarning")
def test_a_file_and_its_frame_are_understood_alike(cli, data):
    X, y = data
    rows = np.arange(len(X))
    table = X.assign(
        income=X.income.map("${:,.2f}".format, na_action="ignore"),
        joined=X.joined.dt.strftime("%d.%m.%Y"),
        age=X.age.astype(object).fillna("-"),
        city=X.city.fillna("?"),
        town=np.where(rows % 2, "Malm\u00f6", "Malmo\u0308"),
        empty=None,
        outcome=np.where(y == y[0], "+1", "-1"),
    )
    table.insert(0, "user_id", 7 * rows)
    table.insert(2, "email", [f"{row % 299}@example.org" for row in rows])
    table.to_csv(cli.folder / "people.csv")
    arguments = ("people.csv", "--label", "outcome", "--save-model", "model.json")
    summary = cli.json("audit", *arguments)

    frame = pd.read_csv(cli.folder / "people.csv")
    labels = frame.pop("outcome")
    audit = sturdyboost.audit(frame, labels)
    assert audit.noise_rate == summary["noise_rate"]
    assert "Column 'user_id' is taken for an identifier and left out." in audit.notes
    model = sturdyboost.load(cli.folder / "model.json")
    same(
        model.predict_proba(frame),
        sturdyboost.SturdyBoostClassifier().fit(frame, labels).predict_proba(frame),
    )
    assert model.score(frame, labels) > 0.7


def test_a_number_that_stood_for_missing_is_missing_in_python_too(cli):
    (cli.folder / "data.csv").write_text("x,label\n" + "-999,b\n1,a\n9,b\n" * 30)
    cli("train", "data.csv", "-o", "model.json", "--method", "logitboost", "--missing=-999")
    model = sturdyboost.load(cli.folder / "model.json")
    assert list(model.predict(pd.DataFrame({"x": [-999, -998]}))) == ["b", "a"]


def test_groups_make_the_same_folds_in_both(cli, data):
    X, y = data
    ward = pd.Series([f"ward {row % 23}" if row % 50 else None for row in range(len(X))])
    X.assign(outcome=y, ward=ward).to_csv(cli.folder / "people.csv", index=False)
    summary = cli.json("audit", "people.csv", "--label", "outcome", "--group", "ward")
    audit = sturdyboost.audit(X, y, groups=ward)
    assert audit.noise_rate == summary["noise_rate"]
