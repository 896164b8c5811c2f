"""LogitBoost's fit and batch prediction beside the peers', with test error next to each time."""

from collections.abc import Callable
from itertools import product
from statistics import geometric_mean, mean
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from .peers import boosters, probabilities
from .shapes import SHAPES, UNTUNED_SHAPES, Shape
from .timing import best_time, show


def measure(make: Callable[[], Any], split: list[Any], threads: int) -> dict[str, float]:
    X, X_test, y, y_test = split
    fitted = []
    with threadpool_limits(threads):
        fit = best_time(lambda: fitted.append(make().fit(X, y)))
        predict = best_time(lambda: probabilities(fitted[0], X, threads), 0.3)
    return {"fit": fit, "predict": predict, "error %": error(fitted[0], X_test, y_test, threads)}


def error(model: Any, X: Any, y: Any, threads: int) -> float:
    return 100 * float(np.mean(probabilities(model, X, threads).argmax(axis=1) != y))


def error_less_lightgbms(shape: Shape, seed: int, threads: int) -> float:
    X, X_test, y, y_test = shape.split(seed)
    makers = boosters(X, shape.rounds, shape.leaves, threads)
    ours, theirs = (
        error(makers[name]().fit(X, y), X_test, y_test, threads)
        for name in ("sturdyboost", "LightGBM")
    )
    return ours - theirs


def compare(name: str, shape: Shape, threads: int) -> dict[str, Any]:
    split = shape.split()
    makers = boosters(split[0], shape.rounds, shape.leaves, threads)
    table = pd.DataFrame({key: measure(make, split, threads) for key, make in makers.items()}).T
    title = f"{name}: {shape.leaves} leaves, {shape.rounds} rounds, {threads} threads; seconds"
    show(title, table.reset_index(names="library"))
    ours = table.loc["sturdyboost"]
    ratios = table.drop("sturdyboost") / ours
    gaps = [ours["error %"] - table["error %"]["LightGBM"]]
    gaps += [error_less_lightgbms(shape, seed, threads) for seed in range(1, shape.splits)]
    return {
        "shape": name,
        "fit, fastest peer": ratios["fit"].min(),
        "predict, XGBoost or LightGBM": ratios["predict"][["XGBoost", "LightGBM"]].min(),
        "predict, CatBoost": ratios["predict"]["CatBoost"],
        "error less LightGBM's": mean(gaps),
    }


def main(names: list[str], thread_counts: list[int]) -> None:
    for threads, shapes in product(thread_counts, (SHAPES, UNTUNED_SHAPES)):
        rows = [compare(name, shape, threads) for name, shape in shapes.items() if name in names]
        if not rows:
            continue
        means = {key: geometric_mean(row[key] for row in rows) for key in list(rows[0])[1:4]}
        rows.append({"shape": "geometric mean", **means})
        show(f"The peer's time over ours, {threads} threads", rows)
