"""Which columns are numbers, categories, dates, identifiers and labels."""

import numpy as np
import pandas as pd
import pytest


def with_cell(table, row, column, value):
    table = table.astype({column: object})
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize("row", [0, 250])
def test_a_stray_word_among_numbers_is_named(row, desk, loans):
    spoiled = with_cell(loans, row, "income", "unknown")
    assert f"column 'income' should hold numbers but has 'unknown' on line {row + 2}" in (
        desk.refusal(spoiled)
    )
    assert desk.train(spoiled, "--missing", "unknown") == desk.train(
        with_cell(loans, row, "income", None)
    )


def test_a_stray_word_far_down_a_file_is_named(desk, loans):
    many = with_cell(pd.concat([loans] * 100, ignore_index=True), 29_000, "debt", "n.a")
    assert "has 'n.a' on line 29002" in desk.refusal(many)


def test_numbers_with_many_words_are_categories_with_a_note(desk, loans):
    desk.train(loans.assign(rooms=["1", "2", "3", "many"] * 75))
    assert desk.kinds()["rooms"] == "category"
    assert "column 'rooms' is mostly numbers but has 'many' on line 5" in desk.notes


def test_a_number_that_could_be_two_is_not_guessed_at(desk):
    saved = "x;label\n" + "1,234;a\n2,500;b\n" * 20
    assert "could be 1234 or 1.234; give --decimal" in desk.refusal(saved)
    desk.train(saved, "--decimal", "comma")
    assert list(desk.predict("x\n1.3\n2.4\n").prediction) == ["a", "b"]


def test_codes_are_categories_on_request(desk, loans):
    desk.train(loans, "--categorical", "age", "--ignore", "debt")
    assert desk.kinds() == {"income": "number", "age": "category", "city": "category"}


@pytest.mark.parametrize("form", ["%Y/%m/%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y"])
def test_dates_are_ordered_in_any_form(form, desk):
    days = pd.Series(pd.date_range("2023-06-01", periods=300))
    table = pd.DataFrame({"day": days, "label": days.dt.year})
    assert desk.train(table.assign(day=days.dt.strftime(form))) == desk.train(table)
    assert list(desk.predict("day\n1999-12-31\n2030-01-01\n").prediction) == ["2023", "2024"]


def test_a_date_that_could_be_two_is_not_guessed_at(desk):
    saved = "day,label\n" + "01/02/2024,a\n02/01/2024,b\n" * 20
    assert "give --date-order" in desk.refusal(saved)
    desk.train(saved, "--date-order", "day-first")
    assert list(desk.predict("day\n2024-02-01\n2024-01-02\n").prediction) == ["a", "b"]


@pytest.mark.parametrize(("name", "form"), [("customer", "C-{}"), ("loan_id", "{}")])
def test_an_identifier_is_left_out_with_a_note(name, form, trained, loans):
    without = trained.predict(loans)
    trained.train(loans.assign(**{name: [form.format(7 * row) for row in loans.index]}))
    assert f"'{name}'" in trained.notes
    assert "identifier" in trained.notes
    assert trained.predict(loans).equals(without)


ADDRESSES = [f"user{row}@example.org" for row in range(300)]


@pytest.mark.parametrize(
    "cells",
    [
        ADDRESSES[:299] + ADDRESSES[:1],
        ADDRESSES[:100] + [""] * 200,
        ADDRESSES[:100] + ["unknown"] * 200,
        ADDRESSES[:150] * 2,
        ADDRESSES[:100] + ["refused", "unknown"] * 100,
    ],
    ids=["one repeat", "blanks", "placeholder", "all twice", "two placeholders"],
)
def test_values_that_single_out_rows_stay_out_of_the_model(cells, desk, loans):
    assert "example.org" not in desk.train(loans.assign(email=cells))


@pytest.mark.parametrize(
    "classes", [["no", "yes"], ["FALSE", "TRUE"], ["-1", "+1"], ["3", "20", "100"], ["01", "02"]]
)
def test_labels_come_back_as_given(classes, desk):
    table = pd.DataFrame({"x": np.arange(120) % len(classes)})
    table["label"] = [classes[code] for code in table.x]
    desk.train(table)
    predicted = desk.predict(table)
    assert list(predicted.prediction) == list(table.label)
    assert list(predicted.columns[1:]) == [f"p_{name}" for name in classes]
    assert desk.cli.json("evaluate", "model.json", "data.csv")["recall"] == dict.fromkeys(
        classes, 1
    )


@pytest.mark.parametrize(("usual", "odd"), [("late", "Late"), ("1", "1.0")])
def test_labels_that_differ_only_in_spelling_are_not_silently_two(usual, odd, desk, loans):
    table = with_cell(loans.replace("late", usual), 9, "label", odd)
    assert "--keep-similar-labels" in desk.refusal(table)
    desk.train(table, "--keep-similar-labels")
    assert len(desk.cli.json("inspect", "model.json")["classes"]) == 3


@pytest.mark.parametrize(("usual", "odd"), [("été", "ÉTÉ"), (">50K", ">50K.")])
def test_labels_that_look_alike_get_a_note(usual, odd, desk, loans):
    desk.train(with_cell(loans.replace("late", usual), 9, "label", odd))
    assert f"has '{odd}' on line 11 as well as '{usual}'" in desk.notes


def test_numbers_with_a_unit_get_a_note(desk, loans):
    desk.train(loans.assign(age=loans.age.astype(str) + " years"))
    assert "take the unit out" in desk.notes


def test_missing_labels_are_counted_and_can_be_dropped(desk, loans):
    table = with_cell(loans, [2, 7], "label", None)
    message = desk.refusal(table)
    assert "2 rows (rows 3, 8)" in message
    assert "--drop-unlabelled" in message
    desk.train(table, "--drop-unlabelled")
    dropped = desk.predict(loans)
    assert desk.cli.json("evaluate", "model.json", "data.csv", "--drop-unlabelled")["rows"] == 298
    desk.train(loans.drop([2, 7]))
    assert desk.predict(loans).equals(dropped)


def test_a_class_may_be_called_as_a_missing_value_is(desk, loans):
    table = loans.replace("late", "None")
    assert "--not-missing 'None'" in desk.cli(*desk.training(table), status=2).stderr
    desk.train(table, "--not-missing", "None")
    assert desk.cli.json("evaluate", "model.json", "data.csv")["error"] < 0.2


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["same"] * 300, "only one class"),
        (np.linspace(0, 1, 300), "measurement"),
        ([f"C-{row}" for row in range(300)], "identifier"),
    ],
)
def test_a_column_that_holds_no_classes_is_refused(labels, message, desk, loans):
    assert message in desk.refusal(loans.assign(label=labels))


@pytest.mark.parametrize(("weight", "message"), [(-1, "row 4 is -1"), (None, "row 4 is missing")])
def test_an_unusable_weight_is_named(weight, message, desk, loans):
    assert message in desk.refusal(with_cell(loans.assign(w=1), 3, "w", weight), "--weight", "w")


def test_a_list_of_columns_gives_way_to_a_name_with_a_comma(desk, loans):
    desk.train(loans.assign(**{"age,debt": 1}), "--ignore", "age,debt", "--ignore", "city, 1")
    assert list(desk.kinds()) == ["age", "debt"]


def test_an_unknown_column_is_refused_with_the_known_ones(desk, loans):
    message = desk.refusal(loans, "--ignore", "town")
    assert "no column 'town' for --ignore; the columns are 'income', 'age', 'city'" in message


def test_a_frequent_placeholder_among_numbers_is_missing(desk, loans):
    rows = loans.index[::3]
    assert desk.train(with_cell(loans, rows, "income", None)) == desk.train(
        with_cell(loans, rows, "income", "not given")
    )
    assert "'not given' counts as missing" in desk.notes
    assert desk.predict(loans.assign(income="not given")).equals(
        desk.predict(loans.assign(income=None))
    )


@pytest.mark.parametrize(
    ("cells", "kind", "note"),
    [
        (["00501", "10001", "94105"], "category", "has leading zeros"),
        (["12:30", "8:05", "11:59 pm"], "number", "read as a time: 45000 seconds"),
        (["13/01/65", "14/01/99", "15/01/24"], "date", "whose year is read as 2065"),
        (["NA", "EU", "SA"], "category", "give --not-missing 'NA'"),
    ],
)
def test_a_doubtful_reading_gets_a_note(cells, kind, note, desk, loans):
    desk.train(loans.assign(extra=cells * 100))
    assert note in desk.notes
    assert desk.kinds()["extra"] == kind


def test_a_measurement_in_whole_numbers_is_not_silently_a_label(desk, loans):
    desk.train(loans.dropna(), "--label", "age")
    assert "different numbers, and each becomes a class" in desk.notes


def test_padded_amounts_stay_numbers(desk, loans):
    amounts = np.where(loans.index % 5, loans.index, 0)
    desk.train(loans.assign(a=[f"{n:05}" for n in amounts], b=["0", "01", "12"] * 100))
    assert desk.kinds()["a"] == desk.kinds()["b"] == "number"


def test_serial_numbers_padded_from_zero_are_an_identifier(desk, loans):
    desk.train(loans.assign(customer=[f"{row:05}" for row in range(len(loans))]))
    assert desk.kinds()["customer"] == "identifier"
