"""Columns of free text."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from made_up_texts import TOPICS, messages, reads_text
from samples import booster, estimator, every_method, same

import sturdyboost
from sturdyboost import SturdyBoostClassifier, SturdyBoostWarning
from sturdyboost.datasets import flip_labels

pytestmark = reads_text


def kind_of(values, **parameters):
    X = pd.DataFrame({"x": np.arange(len(values)) % 2, "column": values})
    feature = booster(**parameters).fit(X, X.x)._fitted.features[1]
    return "identifier" if feature.ignored else feature.kind.name.lower()


@pytest.mark.parametrize("distinct", [400, 60, 6])
@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_sentences_are_read_as_text_and_that_is_said(distinct, dtype):
    X, y = messages()
    rows = np.arange(400) % distinct
    with pytest.warns(SturdyBoostWarning, match="'message' is read as free text"):
        model = SturdyBoostClassifier().fit(X.iloc[rows].astype(dtype), y[rows])
    assert model.score(X[:distinct], y[:distinct]) > 0.98


@pytest.mark.filterwarnings("ignore:.*(identifier|Training stopped)")
@pytest.mark.parametrize(
    ("pattern", "distinct", "kind"),
    [
        ("person{}@mail.example.org", 200, "identifier"),
        ("Name{0} Surname{0}", 200, "identifier"),
        ("/srv/data/run/file-{}.png", 200, "identifier"),
        ("{} Long Street, Oslo", 200, "identifier"),
        ("Иван{0} Петров{0}", 200, "identifier"),
        ("Monday {} March at noon", 200, "identifier"),
        ("Parcel Lost Please Help{}", 200, "text"),
        ("neither agree nor disagree{}", 5, "category"),
        ("red shoes{}", 200, "text"),
    ],
)
def test_text_is_told_from_identifiers_and_categories(pattern, distinct, kind):
    assert kind_of([pattern.format(i % distinct) for i in range(200)]) == kind


@pytest.mark.filterwarnings("error")
def test_text_features_overrules_the_guess_and_needs_no_warning():
    codes = [f"part-{'ab'[i % 2]}x{i}" for i in range(200)]
    assert kind_of(codes, text_features=["column"]) == kind_of(codes, text_features=[1]) == "text"
    assert kind_of(list(messages(10)[0].message) * 20, text_features=[]) == "category"
    with pytest.raises(ValueError, match="'colum', which is not a column"):
        kind_of(codes, text_features=["colum"])


@pytest.mark.parametrize(
    ("alphabet", "space"),
    [
        ("абвгдеклмнопрст", " "),
        ("कखगचजटतदनपािीुेो्", " "),
        ("的一是不了人我在有他这中大来上国个到说们为子和你地出道也时年", ""),
        ("กขคงจชดตทนบปมยรลวสหอะาิีุู่้", ""),
        ("😀😂😍😭😡👍👎🎉🔥💔🙏🤔😴🍕🚗🌧🐶🐱🌹⚽", ""),
    ],
    ids=["Russian", "Hindi", "Chinese", "Thai", "emoji"],
)
def test_any_script_is_learnt_from(alphabet, space):
    X, y = messages(900, alphabet=alphabet, space=space)
    assert SturdyBoostClassifier().fit(X[:600], y[:600]).score(X[600:], y[600:]) > 0.9


def test_every_kind_of_table_gives_one_model():
    X, y = messages()
    expected = SturdyBoostClassifier().fit(X, y).predict_proba(X)
    texts = X.message.tolist()
    for table in [
        pl.DataFrame({"m": texts}),
        pa.table({"m": texts}),
        X.to_numpy(),
        X.message,
        texts,
    ]:
        same(SturdyBoostClassifier(n_jobs=1).fit(table, y).predict_proba(table), expected)


def test_odd_cells_get_finite_chances_that_do_not_depend_on_the_batch():
    X, y = messages()
    odd = [
        "",
        None,
        "a",
        "unheard of",
        "🙂",
        "日本語 and русский",
        "x" * 100_000,
        "refund " * 200_000,
    ]
    X.loc[: len(odd) - 1, "message"] = odd
    model = SturdyBoostClassifier().fit(X, y)
    together = model.predict_proba(X)
    assert np.isfinite(together).all()
    same(np.vstack([model.predict_proba(X[i : i + 1]) for i in range(12)]), together[:12])
    same(model.predict_proba(pd.DataFrame({"message": [np.nan]})), together[:1])
    assert model.predict(pd.DataFrame({"message": ["REFUND!"]}))[0] == "billing"


@pytest.mark.filterwarnings("ignore:The audit could not judge")
@pytest.mark.parametrize("texts", [list("abab"), list("abcdef"), [""] * 6, ["same"] * 6])
def test_a_tiny_vocabulary_works(texts):
    model = SturdyBoostClassifier(text_features=[0])
    X = pd.DataFrame({"t": texts * 5})
    assert np.isfinite(model.fit(X, np.arange(len(X)) % 2).predict_proba(X)).all()


def test_a_cell_past_the_limit_is_refused():
    X, y = messages(30)
    X.loc[3, "message"] = "word " * 4_000_000
    with pytest.raises(ValueError, match="row 4, which is longer than the limit of 16 MB"):
        booster().fit(X, y)


def test_text_numbers_and_categories_work_together():
    X, topic = messages(1500, classes=2)
    random = np.random.default_rng(0)
    X = X.assign(amount=random.normal(size=1500), shop=random.choice(list("abcd"), 1500))
    y = np.where(X.shop == "a", X.amount > 0, topic == "billing")
    model = SturdyBoostClassifier().fit(X[:1000], y[:1000])
    assert model.score(X[1000:], y[1000:]) > 0.95
    assert model.feature_importances_.argmax() == 0
    effects = model.explain(X)
    assert effects.shape == (1500, 4)
    np.testing.assert_allclose(effects.sum(axis=1), model.decision_function(X), atol=1e-9)
    same(list(model.staged_predict(X))[-1], model.predict(X))


@every_method
def test_every_method_learns_from_text(method):
    X, y = messages(300, classes=2)
    assert estimator(method).fit(X[:200], y[:200]).score(X[200:], y[200:]) > 0.9


def test_early_stopping_reads_the_validation_texts():
    X, y = messages(600)
    for model in [booster(), SturdyBoostClassifier()]:
        model.fit(X[:300], y[:300], X_val=X[300:450], y_val=y[300:450])
        assert model.score(X[450:], y[450:]) > 0.95


def test_a_model_keeps_no_word_and_survives_saving(tmp_path):
    X, y = messages()
    X.loc[:4, "message"] += " from quillonby@mail.example.org"
    model = SturdyBoostClassifier().fit(X, y)
    for name in ["model.json", "model.sturdy"]:
        model.save(tmp_path / name)
        assert not any(word in (tmp_path / name).read_bytes() for word in [b"quillon", b"refund"])
        same(sturdyboost.load(tmp_path / name).predict_proba(X), model.predict_proba(X))
    same(pickle.loads(pickle.dumps(model)).predict_proba(X), model.predict_proba(X))


def test_the_audit_finds_flips_and_names_the_words_against_them():
    X, y = messages(900)
    noisy = flip_labels(y, 0.15)
    found = sturdyboost.audit(X, noisy)
    assert found.noise_rate_interval[0] < np.mean(noisy != y) < found.noise_rate_interval[1]
    assert np.mean(found.suggested_labels != y) < 0.01
    firsts = [
        reasons[0].value.split(", ")[0] in TOPICS[y[row]] for row, reasons in found.reasons.items()
    ]
    assert len(firsts) > 100
    assert np.mean(firsts) > 0.95


def test_explain_words_names_what_speaks_for_the_prediction():
    X, y = messages(classes=2)
    new = pd.DataFrame({"message": ["My Parcel is here", "A refund, please", None]})
    words = SturdyBoostClassifier().fit(X, y).explain_words(new)["message"]
    assert [[word for word, _ in row[:1]] for row in words] == [["Parcel"], ["refund"], []]


def test_near_copies_do_not_vouch_for_each_other():
    X, y = messages(300)
    noisy = flip_labels(y, 0.2)
    copies = pd.concat([X, X + " thanks", "hello " + X], ignore_index=True)
    found = sturdyboost.audit(copies, np.tile(noisy, 3))
    assert np.mean(found.flagged == np.tile(noisy != y, 3)) > 0.97


def test_near_copies_with_other_labels_are_a_finding():
    X, y = messages()
    assert not sturdyboost.audit(X, y).findings
    more = pd.concat([X, X[:5] + " thanks"], ignore_index=True)
    (finding,) = sturdyboost.audit(more, [*y, *y[1:6]]).findings
    assert finding[:2] == ("contradiction", "message")
    assert finding.message.startswith("10 rows have nearly the same")


def test_texts_that_say_nothing_of_the_label_give_no_signal():
    X, _ = messages(600)
    found = sturdyboost.audit(X, np.random.default_rng(0).integers(0, 2, 600))
    assert [finding.kind for finding in found.findings] == ["no_signal"]
    assert not found.flagged.any()


@pytest.mark.filterwarnings("ignore:The model did not learn")
def test_the_words_are_not_learnt_from_a_clerk_whose_labels_go_wrong():
    X, y = messages(1500, classes=2)
    clerks = pd.Series(np.arange(1500) % 5, name="clerk")
    X.loc[clerks == 0, "message"] += " zzyzx"
    noisy = np.where(clerks == 0, np.random.default_rng(0).choice(y, 1500), y)
    model = SturdyBoostClassifier().fit(X, noisy, sources=clerks)
    assert [finding[:2] for finding in model.findings_] == [("source", "clerk")]
    assert model.score(X, y) > 0.99


def test_onnx_refuses_text_with_advice():
    with pytest.raises(ValueError, match="text column 'message'; deploy the file"):
        booster().fit(*messages()).to_onnx()


def test_a_text_with_no_known_word_gets_the_shares_of_the_classes():
    X, y = messages(900)
    model = SturdyBoostClassifier().fit(X, flip_labels(y, 0.1))
    np.testing.assert_allclose(
        model.predict_proba(X[:2].assign(message=["", "qqq"])), 1 / 3, atol=0.15
    )


def test_copies_do_not_put_their_own_words_in_the_model():
    X, y = messages(200)
    secrets = [chr(0x4E00 + i) for i in range(200)]
    twice = pd.concat([X.assign(message=X.message + " " + secrets)] * 2)
    model = SturdyBoostClassifier().fit(twice, np.tile(y, 2))
    assert len(np.unique(model.predict_proba(X.assign(message=secrets)), axis=0)) == 1


def test_the_interval_holds_where_the_words_leave_the_class_in_doubt():
    held = 0
    for seed in range(20):
        X, y = messages(600, seed=seed)
        random = np.random.default_rng(seed)
        X.loc[random.random(600) < 0.3, "message"] += " " + X.message.shift(1, fill_value="")
        noisy = flip_labels(y, 0.1, random_state=seed)
        low, high = sturdyboost.audit(X, noisy).noise_rate_interval
        held += low <= np.mean(noisy != y) <= high
    assert held >= 18
    assert sturdyboost.audit(*messages(100)).noise_rate_interval[1] >= 0.02
