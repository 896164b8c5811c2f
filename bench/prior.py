"""Refits the constants of src/noise/blend_prior.cpp, which tell overlap from wrong labels.

Each table is audited with its labels as they are and with some flipped. How widely the true
log-odds spread is then set against the bimodality of the held-out scores. Made-up tables with a
weak signal and right labels stand for the problems that public collections leave out.
"""

import argparse
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit
from scipy.stats import kurtosis, median_abs_deviation, skew, theilslopes
from sklearn.linear_model import LogisticRegression

import sturdyboost
from sturdyboost.datasets import flip_labels

MOST_ROWS = 2000
WEAK_TABLES = 30
RATES = (0.0, 0.1, 0.2, 0.3)


def measure(X: pd.DataFrame, truth: NDArray[np.intp], rate: float) -> tuple[float, float]:
    """The logarithms of the scores' bimodality and of the true log-odds' spread."""
    chances = sturdyboost.audit(X, flip_labels(truth, rate), noise_rate=rate).held_out_proba
    scores = np.log(chances[:, 1] / chances[:, 0])
    bimodality = (skew(scores) ** 2 + 1) / kurtosis(scores, fisher=False)
    standard = (scores[:, None] - scores.mean()) / scores.std()
    spread = LogisticRegression(C=100).fit(standard, truth).coef_.item()
    return np.log(bimodality), np.log(max(spread, 0.1))


def public_tables(paths: list[Path], label: str) -> list[tuple[float, float]]:
    measured = []
    for path in paths:
        X = pd.read_csv(path).sample(frac=1, random_state=0)[:MOST_ROWS]
        truth, classes = pd.factorize(X.pop(label))
        if len(classes) == 2:
            measured += [measure(X, truth, rate) for rate in RATES]
    return measured


def weak_tables(count: int) -> list[tuple[float, float]]:
    rng = np.random.default_rng(0)
    measured = []
    for _ in range(count):
        X = rng.normal(size=(rng.integers(300, MOST_ROWS), rng.integers(4, 20)))
        slopes = rng.normal(size=X.shape[1])
        log_odds = X @ slopes / np.linalg.norm(slopes) * rng.uniform(0.3, 1.5) - rng.uniform(0, 2)
        truth = (rng.random(len(X)) < expit(log_odds)).astype(np.intp)
        measured.append(measure(pd.DataFrame(X), truth, 0))
    return measured


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path, help="CSV files with right labels")
    parser.add_argument("--label", default="label")
    parser.add_argument(
        "--weak-odds", type=float, default=0.055, help="the odds that a table's signal is weak"
    )
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    public = np.array(public_tables(arguments.tables, arguments.label))
    weak = np.array(weak_tables(WEAK_TABLES))

    # A few separable tables have a spread without bound, so the fit must be robust.
    per_shape, of_clusters, *_ = theilslopes(public[:, 1], public[:, 0], method="joint")
    residuals = public[:, 1] - per_shape * public[:, 0]
    shapes = np.concatenate([public[:, :1], weak[:, :1]])
    odds = LogisticRegression(C=1e4).fit(shapes, np.arange(len(shapes)) >= len(public))
    intercept = odds.intercept_.item() + np.log(arguments.weak_odds * len(public) / len(weak))
    constants = {
        "kLevelOfClusters": of_clusters,
        "kLevelPerShape": per_shape,
        "kLevelDeviation": median_abs_deviation(residuals, scale="normal"),
        "kWeakLevel": weak[:, 1].mean(),
        "kWeakDeviation": weak[:, 1].std(),
        "kEvenBimodality": np.exp(-intercept / odds.coef_.item()),
        "kWeakOddsPerShape": odds.coef_.item(),
    }
    for name, value in constants.items():
        print(f"constexpr double {name} = {value:.3g};")


if __name__ == "__main__":
    main()
