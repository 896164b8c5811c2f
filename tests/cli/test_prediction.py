"""A row's prediction depends on its own values and on nothing else."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest


def test_the_prediction_is_the_most_probable_class(trained, loans):
    predicted = trained.predict(loans)
    assert list(predicted) == ["prediction", "p_late", "p_repaid"]
    assert list("p_" + predicted.pop("prediction")) == list(predicted.idxmax(axis=1))
    assert predicted.sum(axis=1).to_numpy() == pytest.approx(1)
    as_json = trained.cli.json("predict", "model.json", "new.csv")
    assert as_json["probabilities"] == pytest.approx(predicted.to_numpy())


def test_a_tie_goes_to_the_first_class(desk):
    desk.train("x,label\n" + "1,b\n1,a\n" * 20)
    assert desk.predict("x\n1\n").to_numpy().tolist() == [["a", 0.5, 0.5]]


def test_columns_are_matched_by_name(trained, loans):
    shuffled = loans[loans.columns[::-1]].assign(extra="?!").drop(columns="label")
    assert trained.predict(shuffled).equals(trained.predict(loans))
    lacking = trained.write(loans.drop(columns="city"))
    assert "the column 'city' is missing" in trained.cli.refuses("predict", "model.json", lacking)


@pytest.mark.parametrize("row", [0, 4, 7])
def test_a_row_alone_is_predicted_as_in_its_batch(row, trained, loans):
    assert trained.predict(loans.loc[[row]]).loc[0].equals(trained.predict(loans).loc[row])


@pytest.mark.parametrize("code", ["007", "12", ""])
def test_a_text_column_stays_text_in_a_batch_of_digits_or_blanks(code, desk):
    table = pd.DataFrame({"code": ["007", "12", "A1", "B2", ""] * 30, "x": 1})
    desk.train(table.assign(label="class " + table.code + "."))
    assert list(desk.predict(table[table.code == code][:3]).prediction) == [f"class {code}."] * 3


def test_an_unseen_category_goes_the_way_of_a_missing_one(trained, loans):
    unseen = trained.predict(loans.assign(city="Atlantis"))
    assert "'Atlantis' on line 2, which training did not" in trained.notes
    assert unseen.equals(trained.predict(loans.assign(city=None)))


@pytest.mark.parametrize(("cut", "larger_side"), [(30, "True"), (70, "False")])
def test_a_value_that_was_never_missing_goes_with_most_rows(cut, larger_side, desk):
    x = np.arange(100)
    desk.train(pd.DataFrame({"x": x, "label": x > cut}), "--method", "adaboost")
    assert list(desk.predict("x,y\n,1\nNA,2\n").prediction) == [larger_side] * 2


def test_a_row_with_no_values_keeps_its_place(trained, loans):
    table = loans[:6].drop(columns="label")
    table.loc[2] = None
    assert trained.predict(table).equals(trained.predict(table.assign(extra=1)))


def test_an_identifier_is_carried_through_as_written(trained, loans):
    ids = ["007", "1.50", "NA", "", "a, b"]
    trained.predict(loans[:5].assign(key=ids), "--id", "key")
    trained.cli("predict", "model.json", "new.csv", "--id", "key", "-o", "out.csv")
    assert list(trained.read("out.csv", dtype=str, keep_default_na=False).key) == ids


def test_a_file_without_rows_gives_only_the_header(trained, loans):
    assert trained.predict(loans[:0]).shape == (0, 3)


# A process's peak starts at its parent's size, so a small parent starts the command and reports.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def peak_megabytes(cli, header, rows, copies):
    """On one thread, since how far threads run ahead of each other depends on the load."""
    command = [
        "sturdyboost",
        "predict",
        "model.json",
        "-",
        "--id",
        "income",
        "-o",
        "out.csv",
        "--threads",
        "1",
    ]
    kilobytes = subprocess.check_output(
        [sys.executable, "-c", MEASURE, *command], input=header + rows * copies, cwd=cli.folder
    )
    return int(kilobytes) / 1024


def test_memory_does_not_grow_with_the_file(trained, loans):
    header, rows = loans.to_csv(index=False).encode().split(b"\n", 1)
    short, long = (peak_megabytes(trained.cli, header + b"\n", rows, n) for n in (3000, 15_000))
    assert long < short + 20


def edited(change):
    def spoil(text):
        model = json.loads(text)
        change(model)
        return json.dumps(model)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[: len(text) // 2], "cut off"),
        (lambda text: "x,label\n1,a\n", "not a model"),
        (edited(lambda model: model.update(version=99)), "newer"),
        (edited(lambda model: model["features"].pop()), "damaged"),
        (edited(lambda model: model["trees"][0]["values"].pop()), "damaged"),
    ],
)
def test_a_spoiled_model_file_is_refused_by_name(spoil, message, desk, loans, clean_model):
    model = desk.write(spoil(clean_model), "model.json")
    refusal = desk.cli.refuses("predict", model, desk.write(loans))
    assert "model.json" in refusal
    assert message in refusal


def test_any_text_survives_and_stays_text_in_a_spreadsheet(desk):
    harmless = ['say "hi"', "back\\slash", "<b>é😀</b>", "two\nlines", "a;b", "+", "-", "-1.5"]
    formulas = ["=1+1", "@SUM(A1)", "+cmd|x", "-a"]
    texts = harmless + formulas
    table = pd.DataFrame({'="name", 😀': texts * 30, "label": texts * 30})
    desk.train(table)
    predicted = desk.predict(table[: len(texts)], "--id", table.columns[0])
    assert predicted.columns[0] == "'" + table.columns[0]
    assert list(predicted.prediction) == harmless + ["'" + formula for formula in formulas]


@pytest.mark.parametrize("control", ["\x1b[2J", "\x9b2J", "\u202e", "\u2066"])
def test_a_file_cannot_steer_the_terminal(control, desk, loans):
    desk.train(loans.replace("late", control + "late"))
    assert ascii(control + "late") in desk.cli("inspect", "model.json").stdout


@pytest.mark.parametrize("label", ["label", "city"])
def test_effects_sum_to_the_score_of_the_class(label, desk, loans):
    desk.train(loans.dropna().assign(constant=1), "--label", label, "--set", "calibrate=false")
    table = loans.assign(constant=1)
    explained = desk.predict(table, "--explain")
    shares = explained.filter(regex="^p_")
    assert (explained.effect_constant == 0).all()

    scores = {}
    for name in shares.columns.str.removeprefix("p_"):
        effects = desk.predict(table, "--explain-class", name).filter(regex="^effect_|baseline")
        scores[name] = effects.sum(axis=1)
        predicted = explained.prediction == name
        assert effects[predicted].equals(explained.loc[predicted, effects.columns])
    scores, logs = pd.DataFrame(scores).to_numpy(), np.log(shares.to_numpy())
    leads, log_odds = (values[:, 1:] - values[:, :1] for values in (scores, logs))
    assert leads / log_odds == pytest.approx(leads[0, 0] / log_odds[0, 0], rel=1e-4)
    assert leads[0, 0] / log_odds[0, 0] > 0


def test_effects_come_as_json_too(trained, loans):
    as_csv = trained.predict(loans, "--explain")
    as_json = trained.cli.json("predict", "model.json", "new.csv", "--explain")
    effects = as_csv[[f"effect_{name}" for name in as_json["features"]]]
    assert as_json["effects"] == pytest.approx(effects.to_numpy())
    assert as_json["baselines"] == pytest.approx(list(as_csv.baseline))


def test_the_model_keeps_the_decimal_mark(desk):
    desk.train("x;label\n" + "2,5;small\n2.400,5;large\n" * 20)
    assert list(desk.predict("x\n2.500\n").prediction) == ["large"]
    assert list(desk.predict("x\n2.50\n").prediction) == ["small"]
    mixed = desk.write("x\n2.500\n2.50\n")
    assert "training had the other decimal mark" in desk.cli.refuses("predict", "model.json", mixed)
    assert list(desk.predict("x\n2.500\n", "--decimal", "point").prediction) == ["small"]


def test_the_model_keeps_the_date_order(desk):
    desk.train("day,label\n" + "31/01/2024,early\n01/11/2024,late\n" * 20)
    assert list(desk.predict("day\n01/12/2024\n12/01/2024\n").prediction) == ["late", "early"]
    mixed = desk.write("day\n01/12/2024\n12/31/2024\n")
    assert "not in the order of training" in desk.cli.refuses("predict", "model.json", mixed)
    assert list(desk.predict("day\n01/12/2024\n", "--date-order", "month-first").prediction) == [
        "early"
    ]


def test_the_model_keeps_the_missing_words(desk):
    desk.train(
        "x,y,label\n" + "-999,NA,b\n1,,a\n9,EU,b\n" * 20, "--missing=-999", "--not-missing=NA"
    )
    new = "x,y\n-999,NA\n"
    assert desk.predict(new).equals(desk.predict("x,y\n,NA\n"))
    assert desk.predict(new).equals(desk.predict(new, "--missing=-999", "--not-missing=NA"))


def test_no_row_goes_unpredicted_on_a_suspicion(desk):
    desk.train("word,x,label\n" + "sum,1,a\nmean,2,b\n" * 20)
    assert list(desk.predict("word,x\nmean,2\nmean,2\nsum,1\n").prediction) == ["b", "b", "a"]
    desk.train("x,label\n" + "1,a\n2,b\n" * 20)
    assert len(desk.predict("x\n1\n\n2\n")) == 3
