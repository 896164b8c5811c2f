"""Small data sets, and every estimator at a size that is quick to fit."""

from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

import sturdyboost
from sturdyboost import _core
from sturdyboost._base import ESTIMATORS

METHODS = [method.name for method in _core.methods()]
# On a toy table some method always ends early or late, and says so. Any other warning is an error.
may_end_any_way = pytest.mark.filterwarnings(
    "ignore:.*(Training (stopped|stalled|ran out)|a single tree|every row the same answer)"
)
may_have_tiny_classes = pytest.mark.filterwarnings("ignore:The audit could not judge")
may_meet_new_categories = pytest.mark.filterwarnings("ignore:.*which training did not")
every_method = pytest.mark.parametrize(
    "method", [pytest.param(method, marks=may_end_any_way) for method in METHODS]
)


def estimator(method, **parameters):
    made = ESTIMATORS[method]()
    quick = {"n_estimators": 21} | ({} if "peeling" in method else {"epsilon": 0.1})
    made.set_params(**{name: quick[name] for name in quick.keys() & made.get_params().keys()})
    if method == "wm-peeling":
        made.set_params(criterion="misclassification")
    return made.set_params(**parameters)


def booster(**parameters):
    return sturdyboost.LogitBoostClassifier(**{"n_estimators": 20} | parameters)


def numbers(rows=200, classes=2, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    return random.normal(size=(rows, 4)) + np.outer(y, [1.5, -1, 0.5, 0]), y


def people(rows=300, seed=0):
    """Every kind of column matters to the label, and each but `member` has missing values."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": random.integers(18, 80, rows).astype(float),
            "income": random.lognormal(10, 1, rows).round(2),
            "city": random.choice(["Oslo", "Lima", "Pune", "Kyōto", "Accra"], rows),
            "member": random.random(rows) < 0.5,
            "joined": np.datetime64("2020-01-01", "us")
            + random.integers(0, 90, rows).astype("m8[D]"),
        }
    )
    signs = [X.age > 45, X.income > 22000, X.city.isin(["Oslo", "Pune"]), X.member]
    y = np.where(sum(signs) + (X.joined > "2020-02-15") >= 3, "stays", "leaves")
    for name in ["age", "income", "city", "joined"]:
        X[name] = X[name].mask(random.random(rows) < 0.08)
    return X, y


def embeddings(rows, width, classes=3):
    """Every entry says a little."""
    random = np.random.default_rng(0)
    y = np.arange(rows) % classes
    centres = 4 * np.linalg.qr(random.normal(size=(width, classes)))[0].T
    return (centres[y] + random.normal(size=(rows, width))).astype(np.float32), y


def shops(rows, count, classes=2):
    """The shop decides the label. A few shops are much busier than the others."""
    random = np.random.default_rng(0)
    shop = random.integers(0, np.where(random.random(rows) < 0.2, 3, count))
    X = pd.DataFrame({"shop": [f"s{each}" for each in shop], "size": random.normal(size=rows)})
    return X, random.integers(0, classes, count)[shop]


@contextmanager
def cluster_client(workers, **options):
    """Worker processes on loopback."""
    from distributed import Client, LocalCluster

    options |= {"n_workers": workers, "threads_per_worker": 1, "host": "127.0.0.1"}
    options |= {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(**options) as cluster, Client(cluster, set_as_default=False) as client:
        yield client


def same(first, second):
    np.testing.assert_array_equal(first, second, strict=True)
