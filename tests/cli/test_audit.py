"""The audit of a table whose wrong labels are known."""

import re

import numpy as np
import pandas as pd
import pytest

COLUMNS = ["row", "label", "suggested_label", "p_wrong", "flagged"]


@pytest.fixture(scope="module")
def audited(module_desk, noisy_loans):
    """The summary. The files are on the module's desk."""
    files = ("-o", "sheet.csv", "--corrected", "fixed.csv", "--save-model", "audit.json")
    return module_desk.cli.json("audit", module_desk.write(noisy_loans[0], "noisy.csv"), *files)


def audit(desk, table, *options):
    """The summary, and the sheet in the order of the data."""
    summary = desk.cli.json("audit", desk.write(table), "-o", "sheet.csv", *options)
    sheet = desk.read("sheet.csv")
    return summary, sheet.set_index(sheet.row - 1).sort_index()


def test_the_rate_is_found(audited, noisy_loans):
    low, high = audited["noise_rate_interval"]
    assert audited["rows"] == 1200
    assert low < noisy_loans[1].mean() < high < low + 0.1
    assert low < audited["noise_rate"] < high


def test_the_sheet_puts_wrong_labels_first(audited, module_desk, noisy_loans):
    sheet = module_desk.read("sheet.csv")
    assert list(sheet)[:5] == COLUMNS
    assert sorted(sheet.row) == list(range(1, 1201))
    assert sheet.p_wrong.is_monotonic_decreasing
    assert list(sheet.flagged) == list(sheet.label != sheet.suggested_label)
    assert sheet.flagged.sum() == audited["flagged"]
    assert noisy_loans[1][sheet.row[:100] - 1].mean() > 0.9
    assert list(sheet.expected_errors) == pytest.approx(list(sheet.p_wrong.cumsum()), abs=0.01)


def test_the_sheet_carries_each_rows_own_values(audited, module_desk):
    sheet, data = (module_desk.read(name, dtype=str) for name in ["sheet.csv", "noisy.csv"])
    assert sheet[data.columns].equals(data.loc[sheet.row.astype(int) - 1].reset_index(drop=True))


def test_the_corrected_copy_differs_only_in_flagged_labels(audited, module_desk, noisy_loans):
    fixed, data = (module_desk.read(name, dtype=str) for name in ["fixed.csv", "noisy.csv"])
    changed = fixed.pop("label") != data.pop("label")
    assert fixed.equals(data)
    assert changed.sum() == audited["flagged"]
    assert (changed != noisy_loans[1]).sum() < 0.4 * noisy_loans[1].sum()


def test_the_corrected_copy_keeps_the_way_the_file_was_written(cli, desk, loans):
    lines = loans.to_csv(sep=";", decimal=",", na_rep="?", index=False, header=False).splitlines()
    lines[0] = "9000,50;30;Oslo;-3,00;late"
    cli("audit", desk.write("\n".join(lines)), "--label", 5, "--corrected", "fixed.csv")
    fixed = (cli.folder / "fixed.csv").read_text().splitlines()
    assert [line.rsplit(";", 1)[0] for line in fixed] == [line.rsplit(";", 1)[0] for line in lines]


def test_a_corrected_libsvm_file_is_libsvm(cli, desk):
    lines = [f"{row % 2} 3:{row % 2}.50 7:{row % 3}" for row in range(200)]
    spoiled = ["1" + lines[0][1:], *lines[1:]]
    cli("audit", desk.write("\n".join(spoiled)), "--noise-rate", 0.05, "--corrected", "fixed.txt")
    assert (cli.folder / "fixed.txt").read_text().splitlines() == lines


def test_the_terminal_gets_the_verdict_first_and_the_top_suspects(audited, module_desk):
    arguments = ("audit", "noisy.csv", "--model", "audit.json", "--id", "customer", "--top", 3)
    shown = module_desk.cli(*arguments).stdout
    words = [word for word in shown.split() if word != "*"]
    assert " ".join(words).startswith(module_desk.cli.json(*arguments)["verdict"])
    assert shown.count("-C") == 3


def test_the_saved_model_is_the_one_that_train_makes(audited, module_desk):
    saved = (module_desk.cli.folder / "audit.json").read_text()
    assert module_desk.cli("train", "noisy.csv", "-o", "-").stdout == saved


def test_rows_without_a_label_do_not_shift_the_others(desk, noisy_loans):
    table = noisy_loans[0][:400].copy()
    table.loc[[0, 50], "label"] = None
    assert "--drop-unlabelled" in desk.cli.refuses("audit", desk.write(table))
    _, sheet = audit(desk, table, "--drop-unlabelled", "--corrected", "fixed.csv")
    assert list(sheet.customer) == list(table.customer.drop([0, 50]))
    assert desk.read("fixed.csv").label.dropna().to_dict() == sheet.suggested_label.to_dict()


def test_a_fitted_model_audits_new_rows(trained, noisy_loans):
    table, flipped = noisy_loans
    _, sheet = audit(trained, table, "--model", "model.json")
    assert flipped[sheet.p_wrong.nlargest(80).index].mean() > 0.8


def test_a_model_that_cannot_be_explained_still_audits(desk, loans, noisy_loans):
    desk.train(loans, "--method", "weightboost")
    assert "not a sum of trees" in desk.cli.refuses(
        "predict", "model.json", "data.csv", "--explain"
    )
    summary, sheet = audit(desk, noisy_loans[0], "--model", "model.json", "--noise-rate", 0.12)
    assert summary["flagged"] > 50
    assert "reasons" not in sheet


def test_the_users_own_probabilities_are_matched_by_class(desk, noisy_loans):
    table, flipped = noisy_loans
    late = np.where((table.label == "late") != flipped, 0.88, 0.12)
    own = pd.DataFrame({"p_repaid": 1 - late, "p_late": late})
    _, sheet = audit(desk, table[["label"]], "--probabilities", desk.write(own, "own.csv"))
    assert set(sheet.p_wrong.nlargest(flipped.sum()).index) == set(np.flatnonzero(flipped))
    for wrong, message in [(own[1:], "has 1,199 rows"), (own[["p_late"]], "'p_repaid' is missing")]:
        desk.write(wrong, "own.csv")
        assert message in desk.cli.refuses("audit", "data.csv", "--probabilities", "own.csv")


@pytest.mark.parametrize("options", [["--id", "user_id"], []])
def test_the_users_own_probabilities_are_matched_by_identifier(options, desk, noisy_loans):
    table = noisy_loans[0].rename(columns={"customer": "user_id"})
    own = table[["user_id"]].assign(p_late=1 / (1 + np.exp(-table.debt)))
    own["p_repaid"] = 1 - own.p_late
    ordered, shuffled = (
        audit(desk, table, "--probabilities", desk.write(each, "own.csv"), *options)[1]
        for each in (own, own.sample(frac=1, random_state=0))
    )
    assert shuffled.equals(ordered)
    desk.write(own.replace("00005-C", "other"), "own.csv")
    assert "one row whose 'user_id' is '00005-C'" in desk.cli.refuses(
        "audit", "data.csv", "--probabilities", "own.csv", "--id", "user_id"
    )


def test_an_ignored_column_is_neither_in_the_report_nor_printed(cli, desk, noisy_loans):
    data = desk.write(noisy_loans[0][:300].rename(columns={"customer": "user_id"}))
    printed = cli("audit", data, "--rounds", 10, "--ignore", "user_id", "--report", "page.html")
    assert not re.search(r"\d{5}-C", printed.stdout + (cli.folder / "page.html").read_text())


def test_verified_rows_and_trusted_classes_are_never_suspect(desk, noisy_loans):
    table, flipped = noisy_loans
    table = table[~(flipped & (table.label == "late"))][:400]
    checked = ~flipped[table.index] & (table.index % 3 == 0)
    table = table.assign(checked=np.where(checked, "yes", "")).reset_index(drop=True)
    _, sheet = audit(desk, table, "--verified", "checked", "--trusted-class", "late")
    assert sheet.p_wrong[(table.checked == "yes") | (table.label == "late")].max() == 0
    assert sheet.flagged.any()


def test_a_known_matrix_is_read_by_class(desk, loans):
    matrix = desk.write("true_class,repaid,late\nrepaid,0.9,0.1\nlate,0.25,0.75\n", "matrix.csv")
    summary, _ = audit(desk, loans, "--noise-matrix", matrix)
    assert summary["noise_matrix"] == pytest.approx(np.array([[0.75, 0.25], [0.1, 0.9]]))


@pytest.mark.parametrize("option", ["--group", "--time"])
def test_folds_follow_groups_or_time_which_are_no_features(option, desk, loans):
    table = loans.assign(visit=pd.date_range("2024-01-01", periods=30).repeat(10))
    _, sheet = audit(desk, table, option, "visit", "--save-model", "model.json")
    assert "visit" not in desk.kinds()
    assert not sheet.p_wrong.equals(audit(desk, loans)[1].p_wrong)


def test_a_class_too_small_to_judge_is_named(desk, loans):
    loans.loc[0, "label"] = "waived"
    summary, sheet = audit(desk, loans)
    assert any("'waived'" in note for note in summary["notes"])
    assert not sheet.flagged[0]


def test_the_datas_columns_cannot_be_mistaken_for_the_sheets(desk, loans):
    _, sheet = audit(desk, loans.assign(flagged="=1+1"))
    assert set(sheet.flagged) <= {0, 1}
    assert set(sheet.data_flagged) == {"'=1+1"}


def test_flagged_rows_name_the_values_that_speak_against_them(audited, module_desk):
    sheet = module_desk.read("sheet.csv", dtype=str, keep_default_na=False)
    assert set(sheet.reasons[sheet.flagged == "0"]) == {""}
    strongest = []
    for _, row in sheet[sheet.flagged == "1"].iterrows():
        reasons = [reason.split(" = ") for reason in row.reasons.split("; ")]
        assert all(value == (row[name] or "missing") for name, value in reasons)
        assert ["city", "Oslo"] not in reasons or row.label == "late"
        strongest.append(reasons[0][0])
    assert set(strongest) >= {"income", "debt", "city"}
    assert strongest.count("age") < 0.05 * len(strongest), "age has no bearing on the label"
