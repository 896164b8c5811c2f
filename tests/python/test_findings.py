"""The audit says what stands behind the wrong labels, and what keeps it from seeing them."""

import numpy as np
import pandas as pd
import pytest
from made_up_labels import flipped, holds, kinds, table
from sklearn.metrics import average_precision_score

import sturdyboost
from sturdyboost import SturdyBoostClassifier, audit

pytestmark = pytest.mark.filterwarnings("ignore:.*(errors gather there|is left out)")


def drawn(values, rows):
    return np.random.default_rng(1).choice(values, rows)


def test_features_that_say_nothing():
    X, y, _ = table(0, 600, signal=0)
    found = audit(X, y)
    assert kinds(found) == [("no_signal", None)]
    assert not found.flagged.any()


@pytest.mark.parametrize(
    "restated", [lambda y: y * drawn(range(5, 50), len(y)), lambda y: y.astype(str)]
)
def test_a_column_that_restates_the_label(restated):
    X, y, _ = table(0, 600)
    given = flipped(y, 0.15)
    found = audit(X.assign(fee=restated(given)), given)
    assert kinds(found) == [("leak", "fee")]
    assert holds(found.noise_rate_interval, np.mean(given != y))


def test_a_row_counter_in_a_sorted_file_is_left_out_unless_it_is_wanted():
    X, y, _ = table(0, 800)
    given = flipped(y, 0.15)
    X["No"] = np.argsort(np.argsort(given, kind="stable")) + 1000
    found = audit(X, given)
    assert kinds(found) == [("leak", "No")]
    assert found.noise_rate == pytest.approx(np.mean(given != y), abs=0.04)
    assert SturdyBoostClassifier(keep_counters=True).fit(X, given).feature_importances_[-1] > 0.5


@pytest.mark.parametrize("fault", ["guesses", "inverts", "mostly says no"])
@pytest.mark.parametrize("is_feature", [True, False])
def test_a_clerk_is_named_and_the_rows_are_ranked(fault, is_feature):
    X, y, _ = table(0, 1500)
    clerks = pd.Series(drawn(list("ABCDE"), len(y)), name="clerk")
    faulty = {"guesses": flipped(y, 0.5), "inverts": 1 - y, "mostly says no": y & flipped(y, 0.8)}
    given = np.where(clerks == "C", faulty[fault], y)
    found = audit(X.assign(clerk=clerks), given) if is_feature else audit(X, given, sources=clerks)
    assert kinds(found) == [("source", "clerk")]
    assert "'clerk' is 'C'" in found.verdict
    assert average_precision_score(given != y, found.p_wrong) > 0.9
    assert np.mean(given != y) / 2 < found.wrong_share_interval[0] <= np.mean(given != y)


def test_a_model_does_not_copy_a_clerks_mistakes_and_trusted_labels_stay():
    X, y, _ = table(0, 1500)
    X["clerk"] = drawn(list("ABCDE"), len(y))
    given = y ^ (X["clerk"] == "C").to_numpy()
    new, truth, _ = table(1, 1000)
    assert SturdyBoostClassifier().fit(X, given).score(new.assign(clerk="C"), truth) > 0.85
    assert not audit(X, given, trusted_classes=[1]).flagged[given == 1].any()


def test_a_stretch_of_time_is_named():
    X, y, _ = table(0, 2500)
    X["entered"] = pd.Timestamp("2025-01-01") + pd.to_timedelta(drawn(200, len(y)), "D")
    found = audit(X, y ^ (X["entered"].dt.month == 3).to_numpy())
    assert kinds(found) == [("source", "entered")]
    assert "from 2025-03-01 to 2025-03-31" in found.verdict


def test_one_of_two_groups_may_be_at_fault():
    X, y, _ = table(0, 600)
    site = np.arange(len(y)) % 3 == 0
    found = audit(X, np.where(site, flipped(y, 0.5), y), groups=site, sources=site)
    assert found.wrong_share_interval[1] == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_column_that_shifts_the_odds_is_not_accused(seed):
    region = drawn(5, 2000)
    X, y, _ = table(seed, len(region), 4, np.array([-3, -1, 0, 1, 2])[region])
    assert kinds(audit(X.assign(region=region), flipped(y, 0.1))) == []


@pytest.mark.parametrize("share", [0.35, 0.5])
def test_a_real_interaction_is_learnt_and_not_accused(share):
    X, y, _ = table(0, 2000)
    X["treated"] = np.random.default_rng(1).random(len(y)) < share
    y = y ^ X["treated"].to_numpy()
    model = SturdyBoostClassifier().fit(X[:1500], y[:1500])
    assert model.findings_ == []
    assert model.score(X[1500:], y[1500:]) > 0.85


def test_contradictory_copies_and_identifiers_are_counted_and_ranked():
    X, y, _ = table(0, 800)
    rows = np.r_[:800, :10]
    given = np.r_[y, 1 - y[:10]]
    copies = audit(X.iloc[rows].reset_index(drop=True), given)
    assert kinds(copies) == [("contradiction", None)]
    assert "20 rows" in copies.verdict
    assert (copies.p_wrong[:10] + copies.p_wrong[800:] > 0.99).all()

    ids = np.arange(800)
    ids[np.flatnonzero(y == 0)[:3]] = np.flatnonzero(y == 1)[:3]
    assert kinds(audit(X, y, ids=ids)) == [("contradiction", "ids")]


def test_a_cap_on_the_rounds():
    X, y, _ = table(0, 600)
    assert kinds(audit(X, flipped(y, 0.1), n_estimators=5)) == [("unconverged", None)]


def test_a_stated_rate_that_the_data_contradict():
    X, y, _ = table(0, 1500)
    too_high = audit(X, y, noise_rate=0.3)
    assert kinds(too_high) == [("stated_noise", None)]
    assert too_high.noise_rate < 0.02
    assert too_high.flagged.mean() < 0.005
    assert kinds(audit(X, y, noise_matrix=[[0.7, 0.3], [0.3, 0.7]])) == [("stated_noise", None)]

    too_low = audit(X, flipped(y, 0.2), noise_rate=0)
    assert kinds(too_low) == [("stated_noise", None)]
    assert too_low.wrong_share_interval[0] > 0.1
    assert not too_low.flagged.any()


@pytest.mark.parametrize("estimator", [SturdyBoostClassifier, sturdyboost.LogitBoostClassifier])
def test_a_model_knows_its_training_rows_from_new_ones(estimator, tmp_path):
    X, y, _ = table(0, 1600)
    given = flipped(y, 0.2)
    estimator().fit(X[:800], given[:800]).save(tmp_path / "model.json")
    model = sturdyboost.load(tmp_path / "model.json")
    for rows in (slice(800), slice(400), slice(200, 1000)):
        found = model.audit(X[rows], given[rows])
        assert kinds(found)[0] == ("seen_in_training", None)
        assert found.noise_rate_interval[1] >= 0.5
    assert ("seen_in_training", None) not in kinds(model.audit(X[800:], given[800:]))


def test_a_second_audit_says_that_it_cannot_count_what_is_left():
    X, y, _ = table(0, 5000, 6)
    given = flipped(y, 0.15)
    checked = audit(X, given).ranking[:450]
    given[checked] = y[checked]
    second = audit(X, given)
    assert kinds(second) == [("pruned", None)]
    assert holds(second.noise_rate_interval, np.mean(given != y))


def test_a_review_sheet_is_audited_without_the_audits_own_columns():
    X, y, _ = table(0, 800)
    given = flipped(y, 0.15)
    sheet = audit(X, given).to_frame().join(X)
    labels = sheet.pop("label")
    assert audit(sheet, labels).noise_rate == pytest.approx(np.mean(given != y), abs=0.04)
