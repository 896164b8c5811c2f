"""Runs a pretrained text encoder with ONNX Runtime. It needs the extra `encoders`."""

import hashlib
import json
from collections import defaultdict
from pathlib import Path
from typing import Any

import huggingface_hub
import numpy as np
import onnxruntime
import tokenizers
from huggingface_hub.errors import EntryNotFoundError

from ._encoder_bert import bert_graph
from ._encoder_cache import VectorCache
from ._types import Array

USUAL_TOKENS = 512
TOKENS_IN_BATCH = 2048


class _Files:
    """An encoder's files, in a folder or on the hub."""

    def __init__(self, name: str, may_download: bool) -> None:
        self._name, self._may_download = name, may_download

    def find(self, *files: str) -> Path | None:
        """The first of them that there is."""
        for file in files:
            if (path := self._path(file)) and path.exists():
                return path
        return None

    def settings(self, file: str) -> dict[str, Any]:
        path = self.find(file)
        return json.loads(path.read_bytes()) if path else {}

    def need(self, *files: str) -> Path:
        if path := self.find(*files):
            return path
        if self._may_download or Path(self._name).is_dir():
            raise ValueError(
                f"the encoder {self._name!r} cannot be reached, or has no {' or '.join(files)}"
            )
        raise ValueError(
            f"the model needs the encoder {self._name!r}, which is not on this machine; put that "
            f"folder back, or fetch it with sturdyboost.fetch_encoder({self._name!r})"
        )

    def _path(self, file: str) -> Path | None:
        if self._name.startswith((".", "/")) or Path(self._name).is_dir():
            return Path(self._name, file)
        for is_local in (True, False) if self._may_download else (True,):
            try:
                return Path(
                    huggingface_hub.hf_hub_download(self._name, file, local_files_only=is_local)
                )
            except EntryNotFoundError:
                continue
        return None


def _tokenizer(path: Path, longest: int) -> Any:
    cut = {"max_length": longest, "direction": "Right", "strategy": "LongestFirst", "stride": 0}
    settings = json.loads(path.read_bytes()) | {"padding": None, "truncation": cut}
    loaded: Any = tokenizers.Tokenizer.from_str(json.dumps(settings))
    # tokenizers 1 adds this step, and transformers still needs the release before it.
    return loaded.compile() if hasattr(loaded, "compile") else loaded


class Encoder:
    def __init__(self, files: _Files, threads: int) -> None:
        config = json.loads(files.need("config.json").read_bytes())
        words = files.need("tokenizer.json")
        weights = files.find("model.safetensors") if config.get("model_type") == "bert" else None
        source = weights or files.need("onnx/model.onnx", "model.onnx")
        longest = files.settings("sentence_bert_config.json").get("max_seq_length", USUAL_TOKENS)
        self._takes_first = files.settings("1_Pooling/config.json").get("pooling_mode_cls_token")

        self._tokenizer = _tokenizer(
            words, min(longest, config.get("max_position_embeddings", longest))
        )
        self._most_characters = 50 * longest
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            bert_graph(config, weights) if weights else source, options, ["CPUExecutionProvider"]
        )
        digest = hashlib.sha256(repr((longest, self._takes_first)).encode() + words.read_bytes())
        with source.open("rb") as contents:
            self.fingerprint = hashlib.file_digest(contents, lambda: digest).hexdigest()
        self._width = self._run([self._tokenizer.encode("a").ids]).shape[1]

    def vectors(self, texts: list[str]) -> Array:
        """Of length 1, and rounded to half precision, as the cache keeps them."""
        with VectorCache(self.fingerprint) as cache:
            known = cache.find(texts)
            fresh = self._encode([text for text in dict.fromkeys(texts) if text not in known])
            cache.keep(fresh)
        known |= fresh
        return np.array([known[text] for text in texts], np.float32).reshape(-1, self._width)

    def _encode(self, texts: list[str]) -> dict[str, Array]:
        """Texts of one length go together, so no padding makes a vector depend on its batch."""
        by_length = defaultdict(list)
        for text in texts:
            ids = self._tokenizer.encode(text[: self._most_characters]).ids
            by_length[len(ids)].append((text, ids))
        vectors: dict[str, Array] = {}
        for length, group in by_length.items():
            together = max(TOKENS_IN_BATCH // length, 1)
            for first in range(0, len(group), together):
                batch = dict(group[first : first + together])
                vectors.update(zip(batch, self._run(list(batch.values())), strict=True))
        return vectors

    def _run(self, tokens: list[list[int]]) -> Array:
        ids = np.array(tokens, np.int64)
        offered = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        inputs = {each.name: offered[each.name] for each in self._session.get_inputs()}
        states = self._session.run(None, inputs)[0]
        if states.ndim == 3:
            states = states[:, 0] if self._takes_first else states.mean(axis=1)
        vectors: Array = states / np.linalg.norm(states, axis=1, keepdims=True)
        return vectors.astype(np.float16)


_opened: dict[tuple[str, int], Encoder] = {}


def open_encoder(name: str, may_download: bool, threads: int) -> Encoder:
    """Only the last one stays in memory."""
    place = Path(name)
    changed = [file.stat().st_mtime_ns for file in place.glob("*")] if place.is_dir() else []
    key = (f"{place.resolve()} {changed}" if changed else name, threads)
    encoder = _opened.get(key)
    if encoder is None:
        _opened.clear()
        encoder = _opened[key] = Encoder(_Files(name, may_download), threads)
    return encoder
