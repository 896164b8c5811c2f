"""The review in Python. Every review here is simulated: the true labels give the answers."""

import pickle

import numpy as np
import pandas as pd
import pytest

import sturdyboost
from sturdyboost import Answer, Review
from sturdyboost.datasets import flip_labels, make_twonorm

reads_text = pytest.mark.filterwarnings("ignore:.*free text")


def simulate(review, truth, batches=3, size=30):
    for _ in range(batches):
        rows = review.next(size)
        review.answer(rows, np.asarray(truth)[rows])
    return review


@pytest.fixture
def pets():
    X, y = make_twonorm(200, 4)
    truth = np.where(y == y.max(), "cat", "dog")
    frame = pd.DataFrame(X, np.arange(200) * 3, list("abcd"))
    return Review(frame, flip_labels(truth, 0.2)), frame, truth


def test_the_audit_and_the_model_follow_the_answers(pets, tmp_path):
    review, X, truth = pets
    assert review.audit.wrong_share_interval[1] == 1
    first = review.model
    simulate(review, truth)
    audit, progress, model = review.audit, review.progress, review.model
    rows = [answer.row for answer in review.answers]
    wrong = audit.labels != truth
    assert len(set(rows)) == progress.checked == 90
    assert progress.found == wrong[rows].sum()
    assert (audit.suggested_labels[rows] == truth[rows]).all()
    assert audit.wrong_share_interval[0] <= wrong.mean() < audit.wrong_share_interval[1] < 0.4
    assert audit.index.equals(X.index)
    assert audit.headline in audit.report
    assert [each.checked for each in review.history] == [0, 30, 60, 90]
    assert "90 checked" in repr(review)

    assert model is review.model
    assert model is not first
    assert model.score(X, truth) > 0.93
    model.save(tmp_path / "model")
    for copy in (sturdyboost.load(tmp_path / "model"), pickle.loads(pickle.dumps(model))):
        assert (copy.predict_proba(X) == model.predict_proba(X)).all()


def test_a_score_on_corrected_labels_is_said_to_flatter(pets):
    review, _, truth = pets
    simulate(review, truth, 1)
    assert any("flatter" in note for note in review.audit.notes)
    assert any("flatter" in note for note in review.model.notes_)


@pytest.mark.parametrize("blank", [None, np.nan, pd.NA, " "])
def test_cannot_tell_is_neither_a_class_nor_a_confirmation(pets, blank):
    review, _, truth = pets
    rows = review.next(60)
    drawn = next(each.row for each in review.pending if each.is_drawn)
    review.answer(rows, truth[rows])
    low, high = review.progress.wrong_share_interval
    review.answer(drawn, blank)
    assert review.progress.undecided == 1
    assert 0 < review.audit.p_wrong[drawn] < 1
    wider = review.progress.wrong_share_interval
    assert wider[1] - wider[0] > high - low
    assert drawn not in review.next(200)


def test_a_class_is_matched_in_any_case_and_a_new_one_must_be_added(pets):
    review, _, _ = pets
    with pytest.raises(ValueError, match=r"'cta' is not one of the classes.*add_class"):
        review.answer([0, 1], [" CAT", "cta"])
    assert review.answers == []
    review.add_class("bird")
    review.answer([0, 1], [" CAT", "bird"])
    assert list(review.audit.suggested_labels[:2]) == ["cat", "bird"]
    assert list(review.model.classes_) == ["bird", "cat", "dog"]


@pytest.mark.parametrize("classes", [(False, True), (-1, 7), (0.5, 2.0)])
def test_labels_come_back_in_their_own_type(classes):
    X, y = make_twonorm(100, 4)
    y = np.array(classes)[(y == y.max()).astype(int)]
    review = Review(X, y)
    review.answer([0, 1, 2], pd.Series([classes[1], None, classes[0]]))
    assert [answer.label for answer in review.answers] == [classes[1], None, classes[0]]
    assert review.audit.suggested_labels.dtype == review.model.predict(X).dtype == y.dtype


def test_reviewers_who_disagree_are_both_kept_and_shown(pets):
    review, _, _ = pets
    review.answer(4, "cat", reviewer="ann")
    review.answer(4, "dog", reviewer="bo")
    assert review.conflicts == {4: [Answer(4, "cat", "ann"), Answer(4, "dog", "bo")]}
    assert "Reviewers disagree on 1 row." in review.audit.notes
    assert list(review.undo("bo")) == [4]
    assert review.conflicts == {}
    assert review.audit.suggested_labels[4] == "cat"


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        ([0, 200], ["cat", "cat"], "no row at position 200"),
        ([-1], ["cat"], "no row at position -1"),
        ([0.5], ["cat"], "positions in X"),
        ([True, False], ["cat", "cat"], "positions in X"),
        ([0, 1], ["cat"], "2 rows, but labels of shape"),
        ([0, 0], ["cat", "dog"], "two different answers"),
    ],
)
def test_a_faulty_call_takes_no_answer(pets, rows, labels, message):
    review, _, _ = pets
    with pytest.raises(ValueError, match=message):
        review.answer(rows, labels)
    assert review.answers == []


def test_faulty_arguments_are_named(pets):
    review, X, truth = pets
    with pytest.raises(ValueError, match="goal must be"):
        Review(X, truth, goal="count")
    with pytest.raises(ValueError, match="count must be"):
        review.next(-1)
    with pytest.raises(ValueError, match="label is missing"):
        Review(X, [None, *truth[1:]])


@reads_text
def test_a_word_that_misleads_a_rule_is_learnt_from_the_answers():
    random = np.random.default_rng(0)
    topics = [["goal", "match", "coach", "league"], ["vote", "senate", "party", "law"]]
    filler = [f"word{i}" for i in range(60)]
    truth = random.integers(2, size=600)
    misled = random.random(600) < 0.4
    texts = [
        " ".join(
            [*random.choice(topics[k], 2), *random.choice(filler, 4), "today" * int(is_misled)]
        )
        for k, is_misled in zip(truth, misled, strict=True)
    ]
    given = np.where(misled, 0, truth)
    review = simulate(Review(pd.DataFrame({"text": texts}), given, text_features=["text"]), truth)
    assert np.mean(review.audit.suggested_labels != truth) < np.mean(given != truth) / 4
    assert np.mean([truth[review.similar_rows(row, 1)] == truth[row] for row in range(50)]) > 0.8


def test_vectors_are_compared_by_their_direction():
    random = np.random.default_rng(0)
    truth = np.arange(300) % 2
    vectors = random.normal(size=(300, 40)) + 0.6 * truth[:, None]
    vectors[299] = 9 * vectors[1]
    given = np.where(vectors[:, 0] > 0.8, 0, truth)
    review = simulate(Review(pd.DataFrame({"vector": list(vectors)}), given), truth)
    assert review.similar_rows(1)[0] == 299
    assert np.mean(review.audit.suggested_labels != truth) < np.mean(given != truth) / 3


def test_checks_of_a_crowds_real_errors_halve_the_test_error(shared_data):
    X = pd.read_csv(shared_data / "real_errors" / "leaves6.csv.gz").sample(frac=1, random_state=0)
    truth, given = X.pop("true_label").to_numpy(), X.pop("label").to_numpy()
    X = X.drop(columns="annotator")
    review = Review(X[:270], given[:270])
    before = 1 - review.model.score(X[270:], truth[270:])
    simulate(review, truth, 5, 13)
    assert 1 - review.model.score(X[270:], truth[270:]) < before / 2


@pytest.mark.parametrize("seed", range(4))
def test_cannot_tell_invents_no_errors(seed):
    X, y = make_twonorm(1000)
    review = Review(X, y, n_estimators=20, random_state=seed)
    review.answer(review.next(40), [None] * 40)
    assert not review.progress.is_counted
    rows = review.next(40)
    review.answer(rows, [y[row] if i % 10 == 0 else None for i, row in enumerate(rows)])
    assert review.progress.wrong_share < 0.05


def test_the_yield_counts_the_rows_that_await_an_answer():
    X, y = make_twonorm(1000)
    review = Review(X, flip_labels(y, 0.1), n_estimators=20)
    rows = np.sort(review.next(500))[:100]
    review.answer(rows, y[rows])
    assert review.progress.expected_yield > 0.05
    assert review.progress.is_worth_going_on
    assert "seldom wrong" not in review.progress.advice


def test_labels_in_another_order_are_refused_and_an_added_class_is_sorted_in():
    X, y = make_twonorm(300)
    review = Review(X, y, n_estimators=10)
    rows = review.next(20)
    with pytest.raises(ValueError, match="another order"):
        review.answer(rows, pd.Series(y)[rows].sort_index())
    review.add_class(-5)
    review.answer(rows, [-5, -5, *y[rows[2:]]])
    assert review.model.classes_.tolist() == [-5, *np.unique(y)]
    assert review.model.score(X, y) > 0.9
