"""However a table was saved, it gives the model of the clean file."""

import bz2
import csv
import gzip
import io
import lzma
import unicodedata
import zipfile

import pandas as pd
import pyarrow as pa
import pytest


def text(loans, **options):
    return loans.to_csv(index=False, **options)


def joined(loans):
    return text(loans[:100]) + text(loans[100:])


def with_cells(loans, column, spell):
    return text(loans.assign(**{column: loans[column].map(spell)}))


def written(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def zipped(members):
    def write(file):
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, contents in members.items():
                archive.writestr(name, contents)

    return written(write)


def zstd(contents):
    return pa.compress(contents, "zstd", asbytes=True)


def under_header(loans, line, **options):
    return text(loans, **options).replace("\n", f"\n{line}\n", 1)


def aligned(loans, **options):
    return loans.astype({"age": float}).to_string(**options)


SAVED_AS = {
    "tabs": lambda loans: text(loans, sep="\t"),
    "semicolons": lambda loans: text(loans, sep=";"),
    "bars": lambda loans: text(loans, sep="|"),
    "spaces": lambda loans: text(loans, sep=" "),
    "declared separator": lambda loans: "sep=;\n" + text(loans, sep=";"),
    "decimal commas": lambda loans: text(loans, sep=";", decimal=","),
    "decimal commas and tabs": lambda loans: text(loans, sep="\t", decimal=","),
    "quoted decimal commas": lambda loans: text(loans, decimal=","),
    "byte-order mark": lambda loans: "\ufeff" + text(loans),
    "CRLF": lambda loans: text(loans, lineterminator="\r\n"),
    "CR": lambda loans: text(loans, lineterminator="\r"),
    "no last line end": lambda loans: text(loans).rstrip(),
    "all quoted": lambda loans: text(loans, quoting=csv.QUOTE_ALL),
    "blank lines": lambda loans: "\n" + text(loans, lineterminator="\n\n"),
    "empty rows": lambda loans: text(loans).replace("\n", "\n,,,,\n", 3) + ",,,,\n",
    "empty last column": lambda loans: text(loans).replace("\n", ",\n"),
    "title": lambda loans: "Loans of 2024\n\n" + text(loans),
    "padded title": lambda loans: "Loans of 2024,,,,\nExported,2025-01-31,,,\n" + text(loans),
    "comments": lambda loans: "# Loans, by branch\n# Second line\n" + text(loans),
    "totals": lambda loans: text(loans) + "Total,14000,,3.5,\n",
    "two files joined": joined,
    "spaces after commas": lambda loans: text(loans).replace(",", ", "),
    "spaces before quotes": lambda loans: text(loans, quoting=csv.QUOTE_ALL).replace(",", ", "),
    "spaces round labels": lambda loans: text(loans).replace("late", " late\u00a0", 9),
    "question marks": lambda loans: text(loans, na_rep="?"),
    "NA": lambda loans: text(loans, na_rep="NA"),
    "NaN": lambda loans: text(loans, na_rep="NaN"),
    "None": lambda loans: text(loans, na_rep="None"),
    "pandas NA": lambda loans: text(loans, na_rep="<NA>"),
    "pandas index": lambda loans: loans.to_csv(),
    "R row names": lambda loans: loans.set_axis(loans.index + 1).to_csv(index_label=False),
    "thousands": lambda loans: with_cells(loans, "income", "{:,}".format),
    "money": lambda loans: with_cells(loans, "income", "${:,.2f}".format),
    "exponents": lambda loans: with_cells(loans, "debt", "{:+.4E}".format),
    "minus signs": lambda loans: text(loans).replace("-", "\u2212"),
    "decomposed accents": lambda loans: unicodedata.normalize("NFD", text(loans)),
    "gzip": lambda loans: gzip.compress(text(loans).encode()),
    "bzip2": lambda loans: bz2.compress(text(loans).encode()),
    "xz": lambda loans: lzma.compress(text(loans).encode()),
    "zstd": lambda loans: zstd(text(loans).encode()),
    "zip": lambda loans: zipped({"lån.csv": text(loans), "__MACOSX/._a": "", "README": "Hello"}),
    "gzip in a zip": lambda loans: zipped({"a.csv.gz": gzip.compress(text(loans).encode())}),
    "units": lambda loans: under_header(loans, "EUR,years,,(ratio),"),
    "dashes for units": lambda loans: under_header(loans, "-,-,,-,"),
    "dashes for numbers": lambda loans: text(loans.astype({"age": object}).fillna({"age": "-"})),
    "aligned": lambda loans: aligned(loans, index=False),
    "aligned under a title": lambda loans: "All of our loans\n\n" + aligned(loans, index=False),
    "spaces under a title": lambda loans: "Loans of the past year\n" + text(loans, sep=" "),
    "aligned with an index": aligned,
    "aligned with blanks": lambda loans: aligned(
        loans.fillna({"city": ""}), index=False, na_rep=""
    ),
    "ruled": lambda loans: under_header(loans, "------+---+----+----+-----", sep="|"),
    "workbook": lambda loans: written(lambda file: loans.to_excel(file, index=False)),
    "workbook with margins": lambda loans: written(
        lambda file: loans.to_excel(file, startrow=3, startcol=2)
    ),
    "Feather": lambda loans: written(loans.to_feather),
    "Parquet with an index": lambda loans: loans.set_axis(loans.index % 7).to_parquet(),
    "Parquet with a named index": lambda loans: loans.set_index(loans.age.rename("n")).to_parquet(),
    "Parquet": lambda loans: loans.to_parquet(row_group_size=70),
    "Parquet categories": lambda loans: loans.astype({"city": "category"}).to_parquet(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_file_gives_the_clean_model(form, desk, loans, clean_model):
    assert desk.train(SAVED_AS[form](loans)) == clean_model


@pytest.mark.parametrize("form", ["tabs", "gzip", "xz", "zip", "workbook", "Parquet", "Feather"])
def test_standard_input_is_read_as_a_file_is(form, cli, desk, loans, clean_model):
    _, name, *options = desk.training(SAVED_AS[form](loans))
    cli("train", "-", *options, stdin=(cli.folder / name).read_bytes())
    assert desk.model() == clean_model


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zstd])
def test_each_part_of_a_compressed_file_counts(pack, desk, loans, clean_model):
    first, second = pack(text(loans[:99]).encode()), pack(text(loans[99:], header=False).encode())
    assert "damaged or cut off" in desk.refusal(first + b"\x1e" + second[1:])
    assert "damaged or cut off" in desk.refusal(first + second[:-9])
    assert desk.train(first + second) == clean_model


def test_a_member_of_an_archive_and_a_sheet_can_be_named(desk, loans, clean_model):
    saved = zipped({"new.csv": "x", "old.csv": text(loans)})
    assert desk.train(saved, "--member", "old.csv") == clean_model

    def write(file):
        with pd.ExcelWriter(file) as book:
            pd.DataFrame({"Exported": ["today"]}).to_excel(book, sheet_name="Cover", index=False)
            loans[:50].to_excel(book, sheet_name="Some", index=False)
            loans.to_excel(book, sheet_name="All", index=False)

    assert desk.train(written(write), "--sheet", "all") == clean_model
    assert desk.train(written(write)) != clean_model
    assert "'Some' is read; --sheet names another" in desk.notes


@pytest.mark.parametrize("closing", ['"huge', 'five"'])
def test_stray_quotes_in_a_tsv_lose_no_rows(closing, cli, desk, loans):
    loans.loc[[50, 200], "city"] = ['"huge', closing]
    desk.train(text(loans, sep="\t", quoting=csv.QUOTE_NONE))
    assert cli.json("inspect", "model.json")["rows"] == len(loans)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_needs_its_option(encoding, desk, loans, clean_model):
    saved = text(loans).encode(encoding)
    assert "--encoding" in desk.refusal(saved)
    assert desk.train(saved, "--encoding", encoding) == clean_model


def test_options_overrule_what_is_understood(desk, loans, clean_model):
    saved = "a:b:c:d:e\n" + text(loans, sep=":", na_rep="-999")
    assert desk.train(saved, "--separator", ":", "--skip", 1, "--missing", -999) == clean_model


def test_what_was_understood_is_said_in_a_line(desk, loans):
    desk.train(text(loans, sep=";", decimal=","))
    assert desk.notes.splitlines()[0] == (
        "data.csv: 300 rows of CSV split at ';' with decimal commas; 2 classes in 'label'; "
        "3 columns of numbers, 1 of categories"
    )


@pytest.mark.parametrize("columns", [["income", "age", "label"], ["city", "label"]])
def test_a_file_without_a_header_loses_no_row(columns, cli, desk, loans):
    saved = text(loans[columns], header=False)
    found = desk.train(saved, "--label", len(columns))
    assert "line 1 looks like data" in desk.notes
    assert cli.json("inspect", "model.json")["rows"] == len(loans)
    assert desk.train(saved, "--label", len(columns), "--no-header") == found


def test_a_header_of_counting_numbers_is_not_guessed_at(desk, loans):
    saved = text(loans.set_axis(range(5), axis=1).drop(columns=[4, 3]))
    assert "give --no-header or --header" in desk.refusal(saved, "--label", 2)


def test_quoted_line_ends_may_fall_anywhere_in_a_large_file(trained, loans):
    many = loans.loc[loans.index.repeat(60)].assign(remark='two\n"lines", or\n\nthree')
    predicted = trained.predict(many)
    assert predicted[::60].reset_index(drop=True).equals(trained.predict(loans))
    message = trained.cli.refuses("predict", "model.json", trained.write(text(many) + "1,2\n"))
    assert f"line {4 * len(many) + 2} has 2 cells" in message


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("", "the file is empty"),
        ("x,label\n", "there are no rows"),
        ("x,label\n1,a\n2,b\n3,a,4\n4,b\n", "line 4 has 3 cells where the table has 2"),
        ('x,label\n1,a\n2,"b\n3,a\n', "line 3 opens a quote that is never closed"),
        ("x,x,label\n1,2,a\n3,4,b\n", "'x'"),
        ("x,y\n1,a\n2,b\n", "with --label; the columns are 'x' and 'y'"),
        (b"PK\x03\x04rest of a workbook", "the zip archive is damaged"),
        (b"\xd0\xcf\x11\xe0 and so on", "save it as .xlsx"),
        (zipped({"a.csv": "x", "b.csv": "y"}), "'a.csv' and 'b.csv'; name one with --member"),
        ('x,y,label\n1,"a,b\n' + "2,c,d\n" * 9 + '3,e",f\n4,g,h\n', "swallows the rows"),
        (b"ARROW1 and no more", "cannot read it as Feather"),
        (gzip.compress(b"x,label\n1,a\n2,b\n")[:-12], "damaged or cut off"),
        (b"PAR1 and no more", "cannot read it as Parquet"),
    ],
)
def test_a_broken_file_is_refused_with_the_cause(saved, message, desk):
    refusal = desk.refusal(saved)
    assert refusal.startswith("error: data.csv: ")
    assert message in refusal


@pytest.mark.parametrize(
    ("name", "options", "rows", "classes"),
    [
        ("adult.test", ["--no-header", "--label", 15], 299, ["<=50K.", ">50K."]),
        ("breast-cancer-wisconsin.data", ["--no-header", "--label", 11], 699, ["2", "4"]),
        ("credit-g.arff", [], 1000, ["bad", "good"]),
        ("crx.data", ["--no-header", "--label", 16], 690, ["+", "-"]),
        ("heart_scale", [], 270, ["-1", "+1"]),
        ("winequality-red.csv", ["--label", "quality"], 1599, list("345678")),
    ],
)
def test_files_train_as_their_publishers_wrote_them(
    name, options, rows, classes, desk, shared_data
):
    desk.train((shared_data / "raw" / name).read_bytes(), *options)
    summary = desk.cli.json("inspect", "model.json")
    assert (summary["rows"], summary["classes"]) == (rows, classes)
