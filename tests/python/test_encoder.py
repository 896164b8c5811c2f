"""Pretrained encoders, with a real one from the hub."""

import shutil
import sys

import huggingface_hub
import numpy as np
import pandas as pd
import pytest
from made_up_texts import messages, reads_text
from samples import numbers, same

import sturdyboost
from sturdyboost import SturdyBoostClassifier, _encoder
from sturdyboost._host import encode

pytestmark = reads_text
NAME = "sentence-transformers/all-MiniLM-L6-v2"
ANIMALS = ["dog", "cat", "horse", "sheep", "lion", "rabbit", "goat", "wolf", "tiger", "zebra"]
FOODS = ["bread", "soup", "cheese", "pasta", "rice", "cake", "salad", "pizza", "butter", "noodles"]
FRAMES = ["I saw the {} today", "the {} is over there", "look at that {} now", "where is my {}?"]


def sentences(first, last):
    words = [*ANIMALS[first:last], *FOODS[first:last]]
    X = pd.DataFrame({"text": [frame.format(word) for word in words for frame in FRAMES]})
    return X, np.repeat(["animal", "food"], len(X) // 2)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("STURDYBOOST_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    sturdyboost.fetch_encoder(NAME)
    (tmp_path / "encoder").mkdir()
    for file in ["config.json", "tokenizer.json", "model.safetensors"]:
        path = huggingface_hub.hf_hub_download(NAME, file, local_files_only=True)
        shutil.copyfile(path, tmp_path / "encoder" / file)
    return tmp_path / "encoder"


def test_an_encoder_knows_words_that_training_never_saw(tmp_path):
    model = SturdyBoostClassifier(encoder=NAME).fit(*sentences(0, 7))
    X, y = sentences(7, 10)
    assert model.score(X, y) > 0.9
    model.save(tmp_path / "model.json")
    loaded = sturdyboost.load(tmp_path / "model.json")
    assert loaded.encoder == NAME
    same(loaded.predict_proba(X), model.predict_proba(X))


def test_the_graph_built_from_weights_agrees_with_a_published_export():
    texts = ["Hello there", "Ẹ káàárọ̀ 你好 🙂", "a rather long text " * 40]
    own, published = (encode(name, texts, True, 1)[0] for name in [NAME, "Xenova/all-MiniLM-L6-v2"])
    np.testing.assert_allclose(own, published, atol=1e-3)


def test_an_english_encoder_does_not_hurt_another_language():
    X, y = messages(450, alphabet="กขคงจชดตทนบปมยรลวสหอ")
    assert SturdyBoostClassifier(encoder=NAME).fit(X[:300], y[:300]).score(X[300:], y[300:]) > 0.97


def test_a_text_is_encoded_once_and_the_cache_holds_no_text(cache, monkeypatch):
    first = encode(NAME, ["a quillonby here", "two"], True, 1)[0]
    (file,) = cache.iterdir()
    assert b"quillonby" not in file.read_bytes()
    assert file.stat().st_mode & 0o077 == 0
    monkeypatch.setattr(_encoder.Encoder, "_run", None)
    same(encode(NAME, ["two"], False, 1)[0], first[1:])


def test_a_model_refuses_another_encoder_and_downloads_nothing(folder, monkeypatch):
    X, y = sentences(0, 10)
    model = SturdyBoostClassifier(encoder=folder).fit(X, y)
    (folder / "sentence_bert_config.json").write_text('{"max_seq_length": 4}')
    with pytest.raises(ValueError, match="not the one that the model was trained with"):
        model.predict(X)
    shutil.rmtree(folder)
    with pytest.raises(ValueError, match="is not on this machine"):
        model.predict(X)

    asked = []
    monkeypatch.setattr(
        huggingface_hub, "hf_hub_download", lambda *_, **how: asked.append(how) or "/absent"
    )
    with pytest.raises(ValueError, match="fetch_encoder"):
        encode("some/encoder", ["text"], False, 1)
    assert all(how["local_files_only"] for how in asked)


def test_an_encoder_needs_text_and_its_packages(monkeypatch):
    with pytest.raises(ValueError, match="no column is read as free text"):
        SturdyBoostClassifier(encoder=NAME).fit(*numbers())
    monkeypatch.delitem(sys.modules, "sturdyboost._encoder")
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(ValueError, match=r"pip install 'sturdyboost\[encoders\]'"):
        SturdyBoostClassifier(encoder=NAME).fit(*sentences(0, 10))


def test_only_the_command_from_pip_runs_an_encoder(cli, wheel_cli):
    X, y = sentences(0, 10)
    X.assign(label=y).to_csv(cli.folder / "data.csv", index=False)
    arguments = ["audit", "data.csv", "--encoder", NAME, "--save-model", "model.json"]
    assert "pip install 'sturdyboost[encoders]'" in cli.refuses(*arguments)
    assert wheel_cli.json(*arguments)["rows"] == 80
    assert "pip install 'sturdyboost[encoders]'" in cli.refuses("predict", "model.json", "data.csv")
