"""The default method beside LightGBM, CatBoost and cleanlab, on the same rows and flips."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier
from cleanlab.count import num_label_issues
from cleanlab.filter import find_label_issues
from lightgbm import LGBMClassifier
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics import average_precision_score, log_loss
from sklearn.model_selection import GridSearchCV, cross_val_predict, train_test_split

from sturdyboost import SturdyBoostClassifier
from sturdyboost.datasets import flip_labels, make_long_servedio, make_twonorm

from .shapes import numeric
from .timing import show

NOISES = {
    "none": ("uniform", 0.0),
    "10%": ("uniform", 0.1),
    "30%": ("uniform", 0.3),
    "by class": ("class", 0.25),
}


class Fitted(NamedTuple):
    model: Any
    suspicion: Any = None
    rate: float = np.nan


def sturdy(X: Any, y: Any) -> Fitted:
    model = SturdyBoostClassifier(n_jobs=1).fit(X, y)
    return Fitted(model, model.label_error_proba_, model.noise_rate_)


def catboost(X: Any, y: Any) -> Fitted:
    model = CatBoostClassifier(300, thread_count=1, verbose=0, allow_writing_files=False)
    return Fitted(model.fit(X, y))


def lightgbm(X: Any, y: Any) -> Fitted:
    return Fitted(LGBMClassifier(n_jobs=1, verbose=-1).fit(X, y))


def tuned_lightgbm(X: Any, y: Any) -> Fitted:
    booster = LGBMClassifier(n_jobs=1, verbose=-1, colsample_bynode=0.4, min_child_samples=5)
    grid = {"num_leaves": [4, 24], "n_estimators": [20, 60, 180]}
    return Fitted(
        GridSearchCV(booster, grid, scoring="neg_log_loss", cv=3).fit(X, y).best_estimator_
    )


def cleanlab(X: Any, y: Any) -> Fitted:
    booster = tuned_lightgbm(X, y).model
    held_out = cross_val_predict(booster, X, y, method="predict_proba")
    kept = ~find_label_issues(y, held_out, n_jobs=1)
    suspicion = 1 - held_out[np.arange(len(y)), y]
    rate = num_label_issues(y, held_out) / len(y)
    return Fitted(clone(booster).fit(X[kept], y[kept]), suspicion, rate)


METHODS: dict[str, Callable[[Any, Any], Fitted]] = {
    "sturdyboost": sturdy,
    "tuned LightGBM, then cleanlab": cleanlab,
    "tuned LightGBM": tuned_lightgbm,
    "CatBoost": catboost,
    "LightGBM": lightgbm,
}


def data_sets(paths: list[Path]) -> Iterator[tuple[Any, ...]]:
    """Features and true labels and then, if the table has real errors, its labels as given."""
    for path in paths:
        frame = pd.read_csv(path)
        labels = [frame.pop(name) for name in ("true_label", "label") if name in frame]
        yield pd.get_dummies(frame).to_numpy(float), *labels
    if not paths:
        yield from (load_breast_cancer(return_X_y=True), load_digits(return_X_y=True))
        yield from (make_twonorm(2000), make_long_servedio(4000), numeric(4000, 20))


def cells(X: Any, *labels: Any) -> Iterator[dict[str, object]]:
    codes = np.unique(labels, return_inverse=True)[1].reshape(len(labels), -1)
    size = min(int(0.6 * len(X)), 4000)
    X, X_test, y, y_test, first_given, _ = train_test_split(
        X, codes[0], codes[-1], train_size=size, stratify=codes[0], random_state=0
    )
    spoilt = {noise: flip_labels(y, rate, kind=kind) for noise, (kind, rate) in NOISES.items()}
    for noise, given in (spoilt if len(labels) == 1 else {"none": y, "real": first_given}).items():
        wrong = given != y
        for name, method in METHODS.items():
            start = time.process_time()
            model, suspicion, estimate = method(X, given)
            seconds = time.process_time() - start
            chances = model.predict_proba(X_test)
            ranked = suspicion is not None and wrong.any()
            yield {
                "method": name,
                "noise": noise,
                "error": 100 * np.mean(chances.argmax(axis=1) != y_test),
                "log loss": log_loss(y_test, chances),
                "ranking": average_precision_score(wrong, suspicion) if ranked else np.nan,
                "rate error": 100 * abs(estimate - wrong.mean()),
                "CPU seconds": seconds,
            }


def main(paths: list[Path]) -> None:
    results = pd.DataFrame([cell for table in data_sets(paths) for cell in cells(*table)])
    table = results.pivot_table("error", "method", "noise", sort=False)
    best_clean = table["none"].drop("sturdyboost").min()
    table["damage"] = table.drop(columns="none").mean(axis=1) - best_clean
    others = results.drop(columns=["noise", "error"]).groupby("method").mean()
    show("Test error in percent by kind of noise, and the audit", table.join(others).reset_index())
