"""Free text and vectors through the command."""

import numpy as np
import pandas as pd
import pytest
from made_up_texts import TOPICS, messages, reads_text
from samples import embeddings, same
from selenium.webdriver.common.by import By

import sturdyboost
from sturdyboost.datasets import flip_labels


@pytest.fixture
def tickets():
    X, y = messages(450)
    starts = np.random.default_rng(0).choice(
        ["@team ", "- ", "=1+1 ", "<b>Hi</b>, ", '"so"\n', "Ẹ̀kọ́ "], len(y)
    )
    return pd.DataFrame({"message": starts + X.message, "label": flip_labels(y, 0.1)}), y


@reads_text
def test_the_audit_of_texts_is_pythons_and_corrects_only_labels(desk, tickets, wheel_cli):
    table, truth = tickets
    arguments = ["audit", desk.write(table), "-o", "sheet.csv", "--corrected", "fixed.csv"]
    assert "Column 'message' is read as free text" in desk.cli(*arguments).stderr
    assert desk.read("fixed.csv").message.equals(table.message)
    assert np.mean(desk.read("fixed.csv").label != truth) < 0.01
    sheet = desk.read("sheet.csv", float_precision="round_trip")
    first = sheet.iloc[0]
    assert (
        first.reasons.removeprefix("message has ").split(", ")[0] in TOPICS[first.suggested_label]
    )
    found = sturdyboost.audit(table[["message"]], table.label)
    np.testing.assert_allclose(sheet.sort_values("row").p_wrong, found.p_wrong, rtol=1e-5)
    assert wheel_cli.json("audit", "data.csv") == desk.cli.json("audit", "data.csv")


def test_the_report_marks_the_words_in_place(desk, tickets, browser):
    table, truth = tickets
    desk.cli("audit", desk.write(table), "--report", "audit.html")
    browser.get((desk.cli.folder / "audit.html").as_uri())
    assert not browser.find_elements(By.CSS_SELECTOR, "#suspects b")
    for line in browser.find_elements(By.CSS_SELECTOR, "#suspects tbody tr")[:8]:
        row = int(line.find_element(By.CLASS_NAME, "number").text) - 1
        cell = line.find_element(By.CLASS_NAME, "prose")
        assert cell.get_attribute("textContent") == table.message[row]
        marked = {mark.text for mark in cell.find_elements(By.TAG_NAME, "mark")}
        assert marked & set(TOPICS[truth[row]])


def test_predictions_name_their_words_and_any_cell_is_text(desk, tickets):
    desk.train(tickets[0])
    assert desk.kinds() == {"message": "text"}
    new = pd.DataFrame({"message": ["my parcel", "12", "NA"], "other": 1})
    predicted = desk.predict(new, "--explain")
    assert predicted.prediction[0] == "delivery"
    assert predicted.words_message[0].split()[0] == "parcel"
    assert not desk.notes


def test_the_kind_can_be_overruled(desk, tickets):
    table = tickets[0].assign(
        code=[f"k{i}" for i in range(450)], message=tickets[0].message[:9].tolist() * 50
    )
    desk.train(table, "--text", "code", "--categorical", "message")
    assert desk.kinds() == {"message": "category", "code": "text"}


def test_a_cell_past_the_limit_is_refused(desk, tickets):
    table = tickets[0]
    table.loc[400, "message"] = "word " * 4_000_000
    assert "longer than the limit of 16 MB" in desk.refusal(table)


def test_lists_in_parquet_are_vectors_for_both_commands(desk, wheel_cli):
    matrix, y = embeddings(3000, 40)
    table = pd.DataFrame({"image": [None, *matrix[1:]], "label": flip_labels(y, 0.1)})
    data = desk.write(table.to_parquet(row_group_size=700), "data.parquet")
    arguments = [
        "audit",
        data,
        "-o",
        "sheet.csv",
        "--report",
        "audit.html",
        "--save-model",
        "model.json",
    ]
    assert wheel_cli.json(*arguments) == desk.cli.json(*arguments, "--corrected", "fixed.parquet")
    assert desk.read("sheet.csv").reasons[0] == "image"
    same(np.stack(pd.read_parquet(desk.cli.folder / "fixed.parquet").image[1:]), matrix[1:])
    assert np.mean(desk.predict(table.to_parquet()).prediction.astype(int) == y) > 0.97
    assert "as lists in a Parquet" in desk.cli.refuses(
        "predict", "model.json", desk.write(table[:3])
    )
