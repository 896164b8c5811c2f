"""What the review command gives, and what it refuses. Answers are simulated."""

import pytest


def test_the_results_have_the_answers_in_them(review):
    data = (review.cli.folder / "data.csv").read_bytes()
    sheet = review.filled_sheet(100)
    files = ("--corrected", "copy.csv", "--save-model", "model.json", "--report", "page.html")
    result = review.take(sheet, *files)
    assert result.keys() > review.cli.json("audit", "data.csv", "--rounds", 10).keys()
    low, high = result["wrong_share_interval"]
    assert result["found"] / 400 <= low < high < 1

    rows = sheet.row.astype(int) - 1
    copy = review.read("copy.csv")
    assert list(copy.label[rows]) == list(sheet.answer)
    assert (copy.label != review.table.label).sum() == result["flagged"]
    assert (review.labels().to_numpy() != review.table.label).sum() == result["found"]
    assert (review.predict(review.table).prediction == review.truth.to_numpy()).mean() > 0.9
    assert "100 rows were checked" in (review.cli.folder / "page.html").read_text()
    assert (review.cli.folder / "data.csv").read_bytes() == data


def test_a_model_is_said_to_be_flattered_by_its_own_corrections(review):
    assert "flatter" in review("--corrected", "copy.csv", "--save-model", "model.json").stderr


def test_one_run_takes_a_sheet_and_gives_the_next(review):
    first = review.filled_sheet()
    shown = review("--answers", review.write(first, "back.csv"), "--next", 15, "-o", "next.csv")
    assert shown.stdout.split()[:3] == ["rows", "checked", "20"]
    assert len(set(review.read("next.csv").row) - set(first.row.astype(int))) == 15


def test_fixing_alone_draws_no_rows_and_is_remembered(review):
    review.take(review.filled_sheet(20, "--goal", "fix"))
    sheet = review.filled_sheet()
    assert (sheet.suggested_label != "").all()
    result = review.take(sheet)
    assert (result["is_counted"], result["wrong_share_interval"][1]) == (False, 1)


def test_both_commands_give_the_same_sheet_and_results(review, wheel_cli):
    def whole_round():
        sheet = review.filled_sheet()
        outcome = sheet.to_csv(), review.take(sheet, "--report", "page.html")
        (review.cli.folder / "state").unlink()
        return outcome, (review.cli.folder / "page.html").read_bytes()

    native = whole_round()
    review.cli = wheel_cli
    assert whole_round() == native


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--next", 0], "at least 1"),
        (["--batch", 0], "at least 1"),
        (["--port", 70000], "65535"),
        (["--port", 8000, "--json"], "for the page"),
        (["-o", "sheet.csv"], "--next"),
        (["--next", 5, "--json"], "standard output"),
        (["--next", 5, "-o", "sheet.parquet"], ".csv"),
        (["--next", 5, "-o", "data.csv"], "is an input"),
        (["--corrected", "data.csv"], "is an input"),
        (["--report", "state"], "two outputs"),
        (["--map-class", "a=b"], "--answers"),
        (["--only-answered"], "--corrected"),
        (["--answers", "absent.csv"], "absent.csv"),
    ],
)
def test_wrong_usage_is_refused_before_any_work(review, options, words):
    assert words in review.refuses(*options)
    assert review.state() is None


def test_the_data_cannot_be_the_state(review):
    assert "is an input" in review.cli.refuses("review", "data.csv", "--state", "data.csv")
