"""ARFF, LIBSVM, Parquet and workbooks give the model that the same table gives as CSV."""

import datetime
import decimal
import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

ARFF_HEADER = """% Loans
@RELATION loans

@attribute income numeric
@attribute 'age' INTEGER % in years
@attribute city {Oslo, 'São Paulo', "Zürich"}
@attribute debt real
@attribute label {late,repaid}
@data
"""


def arff_rows(loans):
    for row in loans.itertuples(index=False):
        yield ["?" if pd.isna(v) else repr(v) if isinstance(v, str) else str(v) for v in row]


def test_dense_arff(desk, loans, clean_model):
    rows = "\n".join(", ".join(row) for row in arff_rows(loans))
    assert desk.train(ARFF_HEADER + rows) == clean_model


def test_sparse_arff_leaves_out_zeros_and_first_values(desk, loans, clean_model):
    implied = ["0.0", "'Oslo'", "'late'"]
    rows = "".join(
        "{"
        + ",".join(f"{i} {value}" for i, value in enumerate(row) if value not in implied)
        + "}\n"
        for row in arff_rows(loans)
    )
    assert desk.train(ARFF_HEADER + rows) == clean_model


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1,2,Oslo,3", "fewer values"),
        ("1,2,Oslo,3,late,4", "more values"),
        ("1,2,Rome,3,late", "'Rome', which the attribute 'city' does not declare"),
        ("1,2,'Oslo,3,late", "never closed"),
        ("1,2,Oslo,3,late,{5}", "weight"),
        ("{3 1, 0 1}", "'0' for an index"),
        ("one,2,Oslo,3,late", "should hold numbers"),
    ],
)
def test_a_faulty_arff_row_is_named(row, message, desk):
    refusal = desk.refusal(ARFF_HEADER + row)
    assert "line 10" in refusal
    assert message in refusal


@pytest.fixture
def numbered(loans):
    return pd.DataFrame(
        {
            "1": loans.income,
            "2": loans.debt.clip(lower=0),
            "3": (loans.city == "Oslo").astype(int),
            "label": loans.label.map({"late": "-1", "repaid": "+1"}),
        }
    )


def libsvm(table):
    return "".join(
        " ".join([label, *(f"{i}:{value}" for i, value in enumerate(values, 1) if value)]) + " \n"
        for *values, label in table.itertuples(index=False)
    )


def test_libsvm(desk, numbered):
    assert desk.train("# Loans\n" + libsvm(numbered)) == desk.train(numbered, "--header")


def test_a_libsvm_batch_need_not_use_every_index(desk, numbered):
    desk.train(libsvm(numbered))
    narrow = numbered[numbered["3"] == 0]
    assert desk.predict(libsvm(narrow)).equals(desk.predict(narrow, "--header"))


@pytest.mark.parametrize(
    ("row", "message"),
    [("1 2:1 2:3", "index 2 twice"), ("1 2:x", "'2:x' where"), ("1 -2:1", "'-2:1' where")],
)
def test_a_faulty_libsvm_row_is_named(row, message, desk):
    refusal = desk.refusal("-1 1:2\n" + row)
    assert "line 2" in refusal
    assert message in refusal


def test_parquet_types_have_the_values_of_their_text(desk, loans):
    moment = pd.Timestamp("2024-01-31 12:30", tz="Asia/Tokyo") + pd.to_timedelta(loans.income, "h")
    table = pd.DataFrame(
        {
            "moment": moment.dt.floor("s"),
            "day": [datetime.date(2024, 1, 1) + datetime.timedelta(9 * x) for x in loans.debt],
            "price": [decimal.Decimal(int(x)) / 4 for x in loans.income],
            "local": loans.city == "Oslo",
            "label": loans.label,
        }
    )
    assert desk.train(table.to_parquet()) == desk.train(table)
    assert list(desk.kinds().values()) == ["date", "date", "number", "number"]


def test_a_parquet_column_of_lists_of_words_must_be_ignored(desk, loans, clean_model):
    saved = loans.assign(tags=[["new", "web"]] * len(loans)).to_parquet()
    assert "column 'tags' holds list" in desk.refusal(saved)
    assert desk.train(saved, "--ignore", "tags") == clean_model


def test_arff_dates_follow_the_declared_format_and_comments_may_follow_values(desk):
    days = pd.to_datetime([f"2024-{1 + row % 12}-{1 + row % 11}" for row in range(132)])
    table = pd.DataFrame({"day": days, "label": days.month > 6})
    header = '@relation r\n@attribute day date "MM.dd.yyyy"\n@attribute label {False,True}\n@data\n'
    rows = "".join(f"{day:%m.%d.%Y},{label}% seen\n" for day, label in table.to_numpy())
    assert desk.train(table) == desk.train(header + rows)
    assert list(desk.predict("day\n01.12.2024\n12.01.2024\n").prediction) == ["False", "True"]


def test_a_model_of_an_array_does_not_guess_where_libsvm_counts_from(cli, desk, numbered):
    model = json.loads(desk.train(libsvm(numbered))) | {"positional": True}
    desk.write(json.dumps(model), "model.json")
    row = desk.write("1 1:1000 2:3\n", "row.svm")
    assert "give --first-index" in cli.refuses("predict", "model.json", row)
    from_one = desk.predict("1 1:1000 2:3\n", "--first-index", 1)
    assert from_one.equals(desk.predict("1 0:1000 1:3\n"))
    assert from_one.equals(desk.predict("1 1:1000 2:3 3:0\n"))


def test_a_partitioned_folder_is_one_table(cli, desk, loans):
    table = loans.sort_values("city", kind="stable")[["debt", "label", "city"]]
    table.to_parquet(cli.folder / "parts", partition_cols=["city"], index=False)
    expected = desk.train(table)
    cli("train", "parts", *desk.training(table)[2:])
    assert desk.model() == expected


def test_old_timestamps_do_not_overflow(desk, loans):
    ends = np.where(loans.label == "late", "9999-12-31", "2024-01-31").astype("M8[s]")
    table = loans.assign(ends=ends)
    assert desk.train(table.to_parquet(use_deprecated_int96_timestamps=True)) == desk.train(table)


def test_parquet_with_a_bad_checksum_is_refused(desk, loans):
    saved = loans.to_parquet(compression=None, use_dictionary=False, write_page_checksum=True)
    values = loans.debt.to_numpy()[100:150]
    assert "checksum" in desk.refusal(saved.replace(values.tobytes(), (-values).tobytes()))


def workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


def test_a_workbook_has_the_values_of_its_text(desk, loans):
    table = pd.DataFrame(
        {
            "moment": pd.Timestamp("2024-01-31") + pd.to_timedelta(loans.income // 1, "min"),
            "start": [datetime.time(row % 24, 30) for row in loans.index],
            "local": loans.city == "Oslo",
            "label": loans.label.replace("late", "late & <lost>"),
        }
    )
    rows = [["Loans"], [], list(table), *table.to_numpy().tolist(), ["Total", None, 7]]
    assert desk.train(workbook(rows)) == desk.train(table)
    assert list(desk.kinds().values()) == ["date", "number", "number"]


@pytest.mark.parametrize(
    ("cell", "message"), [("=1+1", "cell A32 has a formula"), ("#DIV/0!", "'#DIV/0!' on row 32")]
)
def test_a_cell_without_a_value_is_not_taken_for_empty(cell, message, desk):
    rows = [["x", "label"], *([row, row % 2] for row in range(30)), [cell, 1]]
    assert message in desk.refusal(workbook(rows))
