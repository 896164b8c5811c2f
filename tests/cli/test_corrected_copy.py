"""`--corrected` changes labels and nothing else."""

import bz2
import gzip
import io
import lzma

import numpy as np
import openpyxl
import pandas as pd
import pytest

SIZES = 1 + (np.arange(200) // 2 + 12) % 25
# Far from where the classes meet, so that the audit has no doubt.
FLIPPED = [row for row in [*range(0, 199, 7), 199] if SIZES[row] > 6]


@pytest.fixture
def right():
    """Labels that `x` decides, beside cells that a careless copy would change."""
    x = np.tile([-3.5, 2.25], 100) * SIZES
    remarks = ["@home", " indented", "=1+1", 'say "é"', "two\nlines"] * 40
    return pd.DataFrame({"x": x, "label": np.where(x > 0, "yes", "not so"), "remark": remarks})


def spoiled(right):
    table = right.copy()
    table.loc[FLIPPED, "label"] = right.label.map({"yes": "not so", "not so": "yes"})
    return table


def corrected(desk, saved, name, *options):
    desk.cli("audit", desk.write(saved, "data"), "--rounds", 20, "--corrected", name, *options)
    return (desk.cli.folder / name).read_bytes()


def csv(table, **options):
    return table.to_csv(index=False, **options)


ARFF = "@relation r\n@attribute x real\n@attribute label {'not so',yes}\n@data\n"
SAVED_AS = {
    "plain": csv,
    "quoted, with CRLF": lambda table: csv(table, quoting=1, lineterminator="\r\n"),
    "CR, label last": lambda table: csv(table[["x", "label"]], lineterminator="\r").rstrip(),
    "from a spreadsheet": lambda table: (
        "\ufeffTitle;;\n\n" + csv(table, sep=";", decimal=",") + ";;\nTotal;;\n"
    ),
    "padded": lambda table: csv(table[["label", "x"]]).replace(",", " , "),
    "ARFF": lambda table: ARFF + "".join(f"{x}, {y!r} % seen\n" for x, y, _ in table.to_numpy()),
    "LIBSVM": lambda table: "".join(
        f"{'+1' if y == 'yes' else '-1'}\t1:{x}  # seen\n" for x, y, _ in table.to_numpy()
    ),
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_every_other_byte_of_a_text_file_stays(save, desk, right):
    assert corrected(desk, save(spoiled(right)), "copy") == save(right).encode()


@pytest.mark.parametrize(("encoding", "codec"), [("cp1252", "cp1252"), ("utf-16", "utf-16-be")])
def test_the_encoding_stays(encoding, codec, desk, right):
    def save(table):
        return ("\ufeff" * (encoding == "utf-16") + csv(table)).encode(codec)

    assert corrected(desk, save(spoiled(right)), "copy", "--encoding", encoding) == save(right)


def test_aligned_columns_stay_aligned(desk, right):
    saved = spoiled(right)[["label", "x"]].to_string(index=False)
    copy = corrected(desk, saved, "copy").decode().splitlines()
    assert [line[:6].strip() for line in copy[1:]] == list(right.label)
    assert [line[6:] for line in copy] == [line[6:] for line in saved.splitlines()]


def test_a_sparse_arff_row_gains_the_entry_that_it_left_out(desk, right):
    rows = (f"{{0 {x}{',1 yes' * (y == 'yes')}}}\n" for x, y, _ in spoiled(right).to_numpy())
    copy = corrected(desk, ARFF + "".join(rows), "copy.arff")
    assert desk.train(copy) == desk.train(right[["x", "label"]])


@pytest.mark.parametrize(("ending", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_the_name_asks_for_compression(ending, library, desk, right):
    copy = corrected(desk, gzip.compress(csv(spoiled(right)).encode()), f"copy.csv.{ending}")
    assert library.decompress(copy) == csv(right).encode()


@pytest.mark.parametrize("kind", ["parquet", "feather"])
@pytest.mark.parametrize("label_type", [str, "category"])
def test_typed_columns_keep_their_types(kind, label_type, desk, right):
    table = right.astype({"label": label_type}).assign(
        seen=pd.Timestamp("2024-01-31 12:30", tz="Asia/Tokyo"),
        wait=pd.Timedelta(1500, "ms"),
        parts=[[1, 2]] * len(right),
    )
    saved, read = io.BytesIO(), getattr(pd, f"read_{kind}")
    getattr(spoiled(table), f"to_{kind}")(saved)
    copy = corrected(desk, saved.getvalue(), f"copy.{kind}", "--ignore", "parts")
    pd.testing.assert_frame_equal(read(io.BytesIO(copy)), read(saved).assign(label=table.label))
    assert "cannot hold the column 'parts'" in desk.cli.refuses(
        "audit", "data", "--ignore", "parts", "--corrected", "copy.csv"
    )


def test_parquet_as_csv_keeps_zones_and_durations(desk, right):
    seen = pd.Timestamp("2024-01-31 12:30", tz="Asia/Tokyo")
    table = right.assign(seen=seen, wait=pd.Timedelta(1500, "ms"))
    copy = pd.read_csv(io.BytesIO(corrected(desk, spoiled(table).to_parquet(), "copy.csv")))
    assert copy[list(right)].equals(right)
    assert pd.Timestamp(copy.seen[0]).isoformat() == seen.isoformat()
    assert copy.wait[0] == 1.5


def test_a_workbook_keeps_its_other_sheets_and_its_styles(desk, right):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["x", "label"], *spoiled(right)[["x", "label"]].to_numpy().tolist()]:
        book.active.append(row)
    book.active["B2"].font = openpyxl.styles.Font(bold=True)
    book.create_sheet("Notes")["A1"] = "=1+1"
    book.save(saved)
    copy = openpyxl.load_workbook(io.BytesIO(corrected(desk, saved.getvalue(), "copy.xlsx")))
    assert list(copy.active.values)[1:] == list(zip(right.x, right.label, strict=True))
    assert copy.active["B2"].font.bold
    assert copy["Notes"]["A1"].value == "=1+1"


def test_a_name_for_another_format_is_refused(cli, desk, right):
    refusal = cli.refuses("audit", desk.write(right), "--corrected", "copy.parquet")
    assert "named for another format" in refusal
