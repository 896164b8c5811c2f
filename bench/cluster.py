"""Training on two Dask worker processes, beside LightGBM's and XGBoost's Dask interfaces."""

from collections.abc import Callable
from functools import partial
from typing import Any

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster
from lightgbm import DaskLGBMClassifier
from xgboost.dask import DaskXGBClassifier

import sturdyboost.dask
from sturdyboost import LogitBoostClassifier, _core
from sturdyboost._rows import to_rows
from sturdyboost._tables import to_table

from .shapes import Shape, numeric
from .timing import best_time, show

HOST = "127.0.0.1"
SHAPE = Shape(partial(numeric, columns=28), rows=1_000_000, leaves=32, rounds=100)
SHARED: dict[str, Any] = {"n_estimators": SHAPE.rounds, "learning_rate": 0.1}


def dealt(client: Client, values: Any) -> da.Array:
    """Four equal partitions on each worker."""
    workers = sorted(client.nthreads()) * 4
    chunks = [
        da.from_delayed(client.scatter(part, workers=[worker]), part.shape, part.dtype)
        for part, worker in zip(np.array_split(values, len(workers)), workers, strict=True)
    ]
    joined: da.Array = da.concatenate(chunks).persist()
    return joined


def trainers(X: da.Array, y: da.Array) -> dict[str, Callable[[], Callable[[Any], Any]]]:
    """Each trains on the cluster, and returns a function that predicts for local rows."""

    def ours() -> Any:
        model = LogitBoostClassifier(max_leaf_nodes=SHAPE.leaves, **SHARED)
        return sturdyboost.dask.fit(model, X, y).predict

    # Its quantised mode either learns nothing or fails on Dask.
    def lightgbm() -> Any:
        model = DaskLGBMClassifier(num_leaves=SHAPE.leaves, verbose=-1, **SHARED)
        return model.fit(X, y).to_local().predict

    def xgboost() -> Any:
        shape: dict[str, Any] = {"max_leaves": SHAPE.leaves, "max_depth": 0}
        model = DaskXGBClassifier(grow_policy="lossguide", **shape, **SHARED)
        booster = model.fit(X, y, verbose=False).get_booster()
        return lambda rows: booster.inplace_predict(rows) > 0.5

    return {
        "sturdyboost": ours,
        "LightGBM": lightgbm,
        "XGBoost": xgboost,
    }


def measure(
    train: Callable[[], Callable[[Any], Any]], X_test: Any, y_test: Any
) -> dict[str, float]:
    predictors = []
    seconds = best_time(lambda: predictors.append(train()), runs=2)
    return {"fit": seconds, "error %": 100 * np.mean(predictors[-1](X_test) != y_test)}


def traffic(X: Any, y: Any, rounds: int) -> Any:
    """The number of sums that a worker takes part in, and their bytes."""
    sizes: list[int] = []
    settings = LogitBoostClassifier(max_leaf_nodes=SHAPE.leaves, n_estimators=rounds)._settings()
    settings.team = _core.Team(0, 1, [len(y)], [0], lambda values: sizes.append(values.nbytes))
    _core.train(to_rows(to_table(X), y).dataset, settings, 0, None)
    return np.array([len(sizes), sum(sizes)])


def main() -> None:
    X, X_test, y, y_test = SHAPE.split()
    options: dict[str, Any] = {"n_workers": 2, "threads_per_worker": 1, "host": HOST}
    with LocalCluster(**options, dashboard_address=None) as cluster, Client(cluster) as client:
        rows = [
            {"library": name, **measure(train, X_test, y_test)}
            for name, train in trainers(dealt(client, X), dealt(client, y)).items()
        ]
    alone = LogitBoostClassifier(max_leaf_nodes=SHAPE.leaves, n_jobs=2, **SHARED)
    local = measure(lambda: alone.fit(X, y).predict, X_test, y_test)
    rows.append({"library": "sturdyboost without Dask, two threads", **local})
    size = f"{SHAPE.rows}x28: {SHAPE.leaves} leaves, {SHAPE.rounds} rounds"
    show(f"{size}, on two workers of one thread; seconds", rows)

    first = traffic(X, y, 1)
    each = (traffic(X, y, 11) - first) / 10
    parts = {"before the first tree": first - each, "each tree": each}
    show(
        "What one worker sends up the tree of workers, and gets back",
        [
            {"when": name, "messages": count, "MB": size / 1e6}
            for name, (count, size) in parts.items()
        ],
    )
