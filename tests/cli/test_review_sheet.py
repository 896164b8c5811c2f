"""The review's sheet, out and back in. Answers are simulated from the labels before flipping."""

import io

import openpyxl
import pandas as pd
import pytest

OTHER = {"late": "repaid", "repaid": "late"}


def as_workbook(sheet):
    file = io.BytesIO()
    sheet.astype({"row": int}).to_excel(file, index=False)
    return file.getvalue()


RETURNS = {
    "sorted": lambda sheet: sheet.sort_values(["answer", "income"]),
    "columns moved and added": lambda sheet: sheet.assign(remark="seen").iloc[:, ::-1],
    "only row and answer": lambda sheet: sheet[["row", "answer"]],
    "only identifier and answer": lambda sheet: sheet[["customer", "answer"]],
    "rows as reals": lambda sheet: sheet.assign(row=sheet.row + ".0"),
    "case and spaces": lambda sheet: sheet.assign(
        answer=" " + sheet.answer.str.upper() + "\u00a0"
    ).rename(columns=str.title),
    "Excel's CSV": lambda sheet: (
        "\ufeff" + sheet.to_csv(index=False, sep=";", lineterminator="\r\n") + ";" * 9 + "\r\n"
    ),
    "Excel's workbook": as_workbook,
}


def test_the_sheet_has_the_rows_and_hints_only_for_some(review):
    review("--next", 30, "-o", "sheet.csv")
    sheet = review.read("sheet.csv", dtype={"customer": str})
    assert list(sheet)[:6] == ["row", "answer", "label", "suggested_label", "reasons", "customer"]
    assert sheet.row.nunique() == 30
    assert sheet.answer.isna().all()
    own = review.table.iloc[sheet.row - 1]
    assert sheet[["customer", "income", "label"]].equals(
        own[["customer", "income", "label"]].reset_index(drop=True)
    )
    drawn = sheet.suggested_label.isna()
    assert 0 < drawn.sum() < 30
    assert sheet.reasons[drawn].isna().all()
    assert sheet.reasons[~drawn].str.contains(" = ").all()


def test_however_a_sheet_comes_back_the_result_is_the_same(review):
    sheet = review.filled_sheet()
    waiting = review.state()
    expected = review.take(sheet)
    assert expected["checked"] == 20
    assert expected["found"] == (sheet.answer != sheet.label).sum() > 0
    for name, change in RETURNS.items():
        review.write(waiting, "state")
        assert review.take(change(sheet)) == expected, name


def test_a_sheet_that_comes_back_twice_changes_nothing(review):
    sheet = review.filled_sheet()
    first, state = review.take(sheet), review.state()
    assert review.take(sheet[::-1]) == first
    assert review.state() == state


def test_blank_rows_wait_and_come_again(review):
    sheet = review.filled_sheet()
    partial = sheet.assign(answer=[*sheet.answer[:12], "NA", "#N/A", " ", *[""] * 5])
    result = review.take(partial)
    assert (result["checked"], result["pending"]) == (12, 8)
    again = set(review.filled_sheet(10).row)
    assert again & set(sheet.row) == set(sheet.row[12:])
    assert review.take(sheet)["checked"] == 20


def test_what_nobody_could_tell_widens_the_interval_and_settles_nothing(review):
    sheet = review.filled_sheet(120)
    waiting = review.state()
    low, high = review.take(sheet)["wrong_share_interval"]
    for word, undecided in [("Cannot tell", 60), ("can't tell", 60), ("?", 60), ("", 0)]:
        review.write(waiting, "state")
        result = review.take(sheet.assign(answer=sheet.answer.mask(sheet.index % 2 == 0, word)))
        assert result["undecided"] == undecided
        assert result["found"] == (sheet.answer != sheet.label)[1::2].sum()
        assert result["wrong_share_interval"][1] - result["wrong_share_interval"][0] > high - low


@pytest.mark.parametrize(
    ("column", "cell", "words"),
    [
        ("row", "401", "no labelled row"),
        ("row", "0", "no labelled row"),
        ("row", "2.5", "no labelled row"),
        ("row", "", "no labelled row"),
        ("customer", "9.9E+15", "identifier '9.9E+15'"),
        ("customer", "nobody", "identifier 'nobody'"),
        ("answer", "repiad", "--map-class 'repiad'=CLASS or --add-class 'repiad'"),
    ],
)
def test_a_bad_cell_names_its_line_and_nothing_is_taken(review, column, cell, words):
    sheet = review.filled_sheet()
    sheet.loc[5, column] = cell
    message = review.refuses("--answers", review.write(sheet, "back.csv"))
    assert "back.csv: line 7 " in message
    assert words in message


def test_a_sheet_that_was_spoilt_as_a_whole_is_refused(review):
    sheet = review.filled_sheet()
    for spoilt, words in [
        (sheet.assign(customer=sheet.customer.astype(int)), "line 2 has the identifier"),
        (sheet.assign(customer=sheet.customer.to_numpy()[::-1]), "line 2 has the identifier"),
        (pd.concat([sheet, sheet[3:4]]), f"line 22 repeats row {sheet.row[3]} of line 5"),
        (sheet.assign(label=sheet.label.map(OTHER), answer=""), "belongs in the column 'answer'"),
        (sheet.drop(columns="answer"), "'answer' is missing"),
        (sheet.drop(columns=["row", "customer"]), "'row' is missing"),
    ]:
        assert words in review.refuses("--answers", review.write(spoilt, "back.csv"))


def test_another_encoding_is_named_by_its_own_option(review):
    sheet = review.filled_sheet().to_csv(index=False).encode("cp1252")
    assert "--answers-encoding cp1252" in review.refuses("--answers", review.write(sheet, "b.csv"))
    assert review.take(sheet, "--answers-encoding", "cp1252")["checked"] == 20


def test_an_unknown_class_can_be_mapped_or_added(review):
    sheet = review.filled_sheet()
    sheet.loc[:2, "answer"] = ["Repiad", "written off", "dunno"]
    name = review.write(sheet, "back.csv")
    rules = ["--add-class", "written off", "--map-class", "repiad=repaid"]
    assert "'dunno'" in review.refuses("--answers", name, *rules)
    assert "WORD=CLASS" in review.refuses("--answers", name, *rules, "--map-class", "dunno=lat")

    result = review.take(sheet, *rules, "--map-class", "dunno=cannot tell")
    assert (result["classes"], result["undecided"]) == (["late", "repaid", "written off"], 1)
    rows = sheet.row[:3].astype(int)
    assert list(review.labels()[rows]) == ["repaid", "written off", sheet.label[2]]


def test_two_reviewers_who_disagree_are_both_kept_and_shown(review):
    sheet = review.filled_sheet()
    review.take(sheet, "--reviewer", "first")
    row, said = int(sheet.row[0]), sheet.answer[0]
    sheet.loc[0, "answer"] = OTHER[said]
    result = review.take(sheet, "--reviewer", "second")
    sides = [{"reviewer": "first", "answer": said}, {"reviewer": "second", "answer": OTHER[said]}]
    assert result["conflicts"] == [{"row": row, "answers": sides}]
    assert (result["checked"], result["undecided"]) == (20, 1)
    assert f"disagree on row {row}: first says '{said}'" in review("--report", "page.html").stdout
    assert f"disagree on row {row}" in (review.cli.folder / "page.html").read_text()


def test_an_answer_that_replaces_another_is_pointed_out(review):
    sheet = review.filled_sheet()
    review.take(sheet)
    sheet.loc[0, "answer"] = OTHER[sheet.answer[0]]
    notes = review("--answers", review.write(sheet, "back.csv")).stderr
    assert f"changes 1 earlier answer: row {sheet.row[0]} from" in notes


def test_answers_follow_the_identifier_when_the_data_moves_while_the_sheet_is_out(review):
    sheet = review.filled_sheet()
    added = review.table[:7].assign(customer=[f"9{row:04}" for row in range(7)])
    moved = pd.concat([added, review.table[::-1]])
    review.write(moved)
    assert review.take(sheet)["found"] == (sheet.answer != sheet.label).sum()
    labels = review.labels().set_axis(moved.customer)
    assert list(labels[sheet.customer]) == list(sheet.answer)


def test_without_an_identifier_moved_data_is_refused(review):
    plain = review.table.drop(columns="customer")
    review.write(plain)
    sheet = review.write(review.filled_sheet(), "back.csv")
    review.write(plain[::-1])
    assert "order" in review.refuses("--answers", sheet)


def test_rows_keep_their_numbers_beside_unlabelled_ones(review):
    review.write(review.table.assign(label=review.table.label.mask(review.table.index < 50)))
    sheet = review.filled_sheet(20, "--drop-unlabelled")
    assert list(sheet.customer.astype(int) + 1) == list(sheet.row.astype(int))
    review.take(sheet, "--drop-unlabelled", "--corrected", "copy.csv")
    assert list(review.read("copy.csv").label[sheet.row.astype(int) - 1]) == list(sheet.answer)


def test_formulas_and_the_sheets_own_names_in_the_data_are_harmless(review):
    names = {"late": "=late", "repaid": "@repaid"}
    table = review.table.rename(columns={"customer": "row", "city": "answer"})
    review.write(table.replace({"label": names}))
    sheet = review.filled_sheet()
    assert {"data_row", "data_answer"} < set(sheet)
    assert set(sheet.label) == {"'=late", "'@repaid"}
    result = review.take(sheet.assign(answer=sheet.label))
    assert (result["checked"], result["found"]) == (20, 0)


def test_a_workbook_keeps_text_as_text_and_offers_the_classes(either_review):
    review = either_review
    review.write(review.table.replace({"Oslo": "=1+1 <&>\x07"}))
    review("--next", 20, "-o", "sheet.xlsx")
    book = openpyxl.load_workbook(review.cli.folder / "sheet.xlsx")
    form = book.active
    assert [cell.value for cell in book["choices"]["A"]] == ["late", "repaid", "cannot tell"]
    assert str(form.data_validations.dataValidation[0].sqref) == "B2:B21"
    assert {cell.data_type for cell in form["I"] if cell.value == "=1+1 <&> "} == {"s"}
    for row, answer, _, _, _, customer, *_ in form.iter_rows(min_row=2):
        assert customer.value == f"{row.value - 1:05}"
        answer.value = review.truth[row.value]
    assert review.json("--answers", "sheet.xlsx")["checked"] == 0
    book.save(review.cli.folder / "sheet.xlsx")
    assert review.json("--answers", "sheet.xlsx")["checked"] == 20


def test_a_new_sheet_never_replaces_answers_that_were_not_taken(review):
    review.write(review.filled_sheet(), "sheet.csv")
    assert "would be lost" in review.refuses("--next", 5, "-o", "sheet.csv")
    review("--answers", "sheet.csv")
    review("--next", 5, "-o", "sheet.csv")
    assert len(review.read("sheet.csv")) == 5


def test_a_sheet_of_other_data_is_refused_even_without_its_labels(review):
    sheet = review.filled_sheet().drop(columns=["label", "customer"])
    shifted = sheet.assign(row=sheet.row[::-1].to_numpy())
    assert "of other data" in review.refuses("--answers", review.write(shifted, "back.csv"))
    assert review.take(sheet.assign(income=sheet.income.astype(float).round()))["checked"] == 20
