"""The tables that speed is measured on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.model_selection import train_test_split

Rows = tuple[Any, Any]
TEST_ROWS = 20_000


def numeric(rows: int, columns: int, classes: int = 2) -> Rows:
    """Normal features. The class follows a sum of twenty of them and some products, plus noise."""
    random = np.random.default_rng(0)
    X = random.standard_normal((rows, columns), dtype=np.float32)
    used = X[:, :20]
    signal = used @ (1 / (1 + 0.3 * np.arange(used.shape[1])))
    signal += (used[:, :-1:3] * used[:, 1::3]).sum(axis=1) / 2 + random.standard_normal(rows)
    return X, np.digitize(signal, np.quantile(signal, np.arange(1, classes) / classes))


def categorical(rows: int) -> Rows:
    """Twenty columns of 2 to 200 categories, each with a random effect."""
    random = np.random.default_rng(0)
    columns, signal = {}, random.standard_normal(rows)
    for j, count in enumerate([2, 5, 12, 40, 200] * 4):
        codes = (count * random.random(rows) ** 2).astype(int)
        signal += random.standard_normal(count)[codes] / (1 + 0.2 * j)
        columns[f"x{j}"] = pd.Categorical.from_codes(codes, [f"c{k}" for k in range(count)])
    return pd.DataFrame(columns), (signal > np.median(signal)).astype(int)


def word_counts(rows: int, columns: int) -> Rows:
    """Fifty words a row, with frequencies that fall as in text."""
    random = np.random.default_rng(0)
    words = (columns ** random.random(50 * rows)).astype(np.int32) - 1
    owners = np.repeat(np.arange(rows, dtype=np.int32), 50)
    X = sparse.csr_matrix((np.ones(len(words), np.float32), (owners, words)), (rows, columns))
    signal = X @ random.standard_normal(columns) + 2 * random.standard_normal(rows)
    return X, (signal > np.median(signal)).astype(int)


def records(rows: int, columns: int, classes: int = 2) -> Rows:
    """Skewed amounts with gaps, small counts and flags, in equal parts."""
    X, y = numeric(rows, columns, classes)
    X[:, ::3] = np.where(X[:, 2::3] > 1.3, np.nan, np.exp(2 * X[:, ::3]))
    X[:, 1::3] = np.floor(np.exp(X[:, 1::3]))
    X[:, 2::3] = X[:, 2::3] > 0.7
    return X.astype(np.float64), y


@dataclass
class Shape:
    make: Callable[[int], Rows]
    rows: int
    leaves: int
    rounds: int
    splits: int = 1
    """How many splits the test error is averaged over. On small tables one says little."""

    def split(self, seed: int = 0) -> list[Any]:
        """The training and test features, then their labels."""
        X, y = self.make(self.rows + TEST_ROWS)
        return list(train_test_split(X, y, train_size=self.rows, random_state=seed))


SHAPES = {
    "200x30": Shape(lambda rows: numeric(rows, 30), 200, 8, 300, 20),
    "5000x50": Shape(lambda rows: numeric(rows, 50), 5_000, 8, 300, 5),
    "1000000x28": Shape(lambda rows: numeric(rows, 28), 1_000_000, 8, 100),
    "1000000x28-deep": Shape(lambda rows: numeric(rows, 28), 1_000_000, 32, 100),
    "20000x1000": Shape(lambda rows: numeric(rows, 1000), 20_000, 8, 100, 2),
    "categorical": Shape(categorical, 200_000, 16, 100),
    "sparse": Shape(lambda rows: word_counts(rows, 5000), 50_000, 16, 100),
    "sparse-wide": Shape(lambda rows: word_counts(rows, 30_000), 20_000, 31, 100),
    "sparse-tall": Shape(lambda rows: word_counts(rows, 12_000), 150_000, 8, 50),
    "20-classes": Shape(lambda rows: numeric(rows, 20, 20), 20_000, 8, 50, 3),
    "digits": Shape(lambda _: load_digits(return_X_y=True), 1_000, 8, 100, 20),
}
# No choice in the library was made by its times on these.
UNTUNED_SHAPES = {
    "breast-cancer": Shape(lambda _: load_breast_cancer(return_X_y=True), 400, 31, 100, 20),
    "2000x300": Shape(lambda rows: numeric(rows, 300), 2_000, 16, 200, 5),
    "30000x12-records": Shape(lambda rows: records(rows, 12), 30_000, 31, 200, 3),
    "400000x54-records": Shape(lambda rows: records(rows, 54), 400_000, 16, 100),
    "100000x100-deep": Shape(lambda rows: numeric(rows, 100), 100_000, 128, 50),
    "3000000x9-stumps": Shape(lambda rows: numeric(rows, 9), 3_000_000, 2, 50),
    "5-classes-records": Shape(lambda rows: records(rows, 39, 5), 60_000, 31, 40),
    "20000-categorical": Shape(categorical, 20_000, 31, 100, 3),
}
