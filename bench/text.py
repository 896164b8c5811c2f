"""Text, embeddings and very many categories, beside what their users run today."""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from cleanlab.filter import find_label_issues
from lightgbm import LGBMClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_union

import sturdyboost as sb
from sturdyboost.datasets import flip_labels

from .timing import best_time, show


def texts(rows: int, classes: int, length: int = 12) -> tuple[pd.DataFrame, Any]:
    """Made-up words with Zipf's frequencies. One in four is drawn from its class's own ranking."""
    random = np.random.default_rng(0)
    syllables = [first + second for first in "bcdfghklmnprstvz" for second in "aeiou"]
    words = np.array(["".join(random.choice(syllables, 2 + i % 3)) for i in range(50_000)], object)
    chances = 1 / np.arange(1, len(words) + 1)
    ranks = random.choice(len(words), (rows, length), p=chances / chances.sum())
    y = random.integers(0, classes, rows)
    shifts = (random.random(ranks.shape) < 0.25) * 997 * (1 + y[:, None])
    chosen = words[(ranks + shifts) % len(words)]
    return pd.DataFrame({"text": [" ".join(row) for row in chosen]}), flip_labels(y, 0.15)


def peer_audit(X: pd.DataFrame, y: Any, *, with_letters: bool) -> Any:
    grams = TfidfVectorizer()
    if with_letters:
        grams = make_union(
            TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), min_df=3, sublinear_tf=True),
        )
    terms = grams.fit_transform(X.text)
    chances = cross_val_predict(LogisticRegression(), terms, y, cv=5, method="predict_proba")
    return find_label_issues(y, chances, n_jobs=1)


def audits(X: pd.DataFrame, y: Any, threads: int) -> dict[str, float]:
    return {
        "sturdyboost": best_time(partial(sb.audit, X, y, n_jobs=threads)),
        "peer, words alone": best_time(partial(peer_audit, X, y, with_letters=False)),
        "peer, with pairs and letters": best_time(partial(peer_audit, X, y, with_letters=True)),
    }


def large_audit(rows: int, threads: int) -> dict[str, object]:
    X, y = texts(rows, 4)
    start = time.perf_counter()
    sb.audit(X, y, text_features=["text"], n_jobs=threads)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return {"texts": rows, "seconds": time.perf_counter() - start, "peak GB, with the data": peak}


def in_new_process(rows: int, threads: int) -> dict[str, object]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(large_audit, rows, threads).result()


def category_errors(rows: int, threads: int) -> dict[str, object]:
    random = np.random.default_rng(0)
    shop, (size, idle) = (
        random.integers(0, 2000, rows + 50_000),
        random.normal(size=(2, rows + 50_000)),
    )
    y = random.logistic(size=len(shop)) < 2 * random.normal(size=2000)[shop] + size
    X = pd.DataFrame({"shop": pd.Categorical(shop), "size": size, "idle": idle})
    models = {
        "sturdyboost": sb.SturdyBoostClassifier(n_jobs=threads),
        "LightGBM": LGBMClassifier(n_jobs=threads, verbose=-1),
        "CatBoost": CatBoostClassifier(
            300, cat_features=["shop"], thread_count=threads, verbose=0, allow_writing_files=False
        ),
    }
    return {"rows": rows} | {
        name: 100 * (1 - model.fit(X[:rows], y[:rows]).score(X[rows:], y[rows:]))
        for name, model in models.items()
    }


def main(threads: int) -> None:
    small = [{"classes": k} | audits(*texts(3000, k), threads) for k in (2, 6)]
    show("Auditing 3,000 texts, beside TF-IDF, logistic regression and cleanlab; seconds", small)
    show("More texts", [in_new_process(rows, threads) for rows in (10_000, 100_000, 1_000_000)])
    errors = [category_errors(rows, threads) for rows in (10_000, 60_000)]
    show("A label that follows 2,000 categories; test error", errors)
