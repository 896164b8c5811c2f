"""The audit's rates and intervals claim no more than the labels show."""

import numpy as np
import pytest
from made_up_labels import flipped, holds, kinds, table
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from sturdyboost import SturdyBoostClassifier, audit
from sturdyboost.datasets import flip_labels, make_twonorm


@pytest.mark.parametrize(("rows", "offset"), [(500, 0), (2000, -2.3)])
def test_a_weak_signal_is_not_taken_for_noise(rows, offset):
    new, new_labels, _ = table(99, 5000, 0.6, offset)
    excess = []
    for seed in range(6):
        X, y, _ = table(seed, rows, 0.6, offset)
        ours, plain = SturdyBoostClassifier().fit(X, y), LogisticRegression().fit(X, y)
        assert ours.wrong_share_interval_ == (0, 1)
        assert (ours.suggested_labels_ == y).all()
        losses = [log_loss(new_labels, model.predict_proba(new)) for model in (ours, plain)]
        excess.append(losses[0] - losses[1])
    assert np.mean(excess) < 0.015


def test_scores_barely_better_than_chance_prove_no_noise_whatever_their_shape():
    member = np.repeat([0, 1], 250)
    bought = member ^ (np.arange(500) % 5 < 2)
    found = audit(member[:, None], bought)
    assert found.wrong_share_interval == (0, 1)
    assert (found.suggested_labels == bought).all()


def test_errors_on_hard_cases_are_within_the_interval_of_all_wrong_labels():
    X, y, _ = table(0, 2000, 12)
    given = flip_labels(y, 0.1, kind="boundary", X=X)
    found = audit(X, given)
    assert holds(found.wrong_share_interval, np.mean(given != y))
    assert found.wrong_share_interval[1] == 1
    assert not any(column for _, column in kinds(found))


def test_flips_bound_the_wrong_labels_from_below():
    X, y, _ = table(0, 1500)
    given = flipped(y, 0.15)
    found = audit(X, given)
    assert 0.1 < found.wrong_share_interval[0] <= np.mean(given != y)
    assert np.mean(found.held_out_proba.argmax(axis=1) == y) > 0.88
    np.testing.assert_allclose(found.held_out_proba.sum(axis=1), 1)


@pytest.mark.parametrize(("rare", "common"), [(1, 0), (0, 1)])
def test_an_under_reported_rare_class_is_named_and_measured(rare, common):
    X, y, _ = table(0, 20_000, 14, -28)
    reported = y & flipped(y, 0.35)
    found = audit(X, np.where(reported, rare, common))
    assert found.noise_matrix[rare, common] == pytest.approx(1 - reported.sum() / y.sum(), abs=0.06)
    assert holds(found.noise_rate_interval, np.mean(reported != y))
    assert f"truly '{rare}' are labelled '{common}'" in found.verdict


def test_the_interval_holds_for_many_rows_that_overlap():
    X, y = make_twonorm(80_000, 2, random_state=1)
    given = flip_labels(y, 0.1)
    assert holds(audit(X, given).noise_rate_interval, np.mean(given != y))


@pytest.mark.parametrize("jitter", [0, 0.02])
def test_copies_do_not_narrow_the_interval(jitter):
    X, y, _ = table(0, 300)
    given = flipped(y, 0.15)
    copies = np.tile(X, (8, 1)) + np.random.default_rng(0).normal(0, jitter, (2400, X.shape[1]))
    interval = audit(copies, np.tile(given, 8)).noise_rate_interval
    assert holds(interval, np.mean(given != y))
    assert np.ptp(interval) > 0.6 * np.ptp(audit(X, given).noise_rate_interval)


@pytest.mark.parametrize("weighing", ["a few heavy rows", "balanced classes"])
def test_the_interval_holds_the_weighted_rate(weighing):
    held = 0
    for seed in range(5):
        X, y, _ = table(seed, 1000, offset=-6)
        given = flipped(y, 0.1, seed)
        heavy = np.where(np.arange(len(y)) < 6, 150.0, 1)
        weights = heavy if "heavy" in weighing else (len(y) / np.bincount(given))[given]
        share = np.average(given != y, weights=weights)
        held += holds(audit(X, given, weights).noise_rate_interval, share)
    assert held >= 4


def test_verified_rows_count_wherever_they_are_in_a_large_table():
    X, y, _ = table(0, 150_000, 1.5)
    verified = np.arange(len(y)) % 50 == 0
    given = np.where(verified, y, flipped(y, 0.2))
    scores = X.to_numpy() @ LogisticRegression().fit(X, given).coef_[0]
    chances = 1 / (1 + np.exp(-np.c_[-scores, scores]))
    alone = audit(None, given, probabilities=chances).noise_rate_interval
    helped = audit(None, given, probabilities=chances, verified=verified).noise_rate_interval
    assert holds(helped, np.mean(given != y))
    assert helped[0] > max(alone[0], 0.1)
