"""What a round of each method costs beside LogitBoost's, and AdaBoost beside scikit-learn's."""

import math
from functools import partial
from typing import Any

from sklearn import ensemble, tree

import sturdyboost as sb

from .shapes import SHAPES, numeric
from .timing import best_time, show

# A small epsilon keeps the clocks running for all the rounds.
ESTIMATORS: dict[str, Any] = {
    "logitboost": sb.LogitBoostClassifier,
    "adaboost": partial(sb.AdaBoostClassifier, calibrate=False),
    "gentleboost": partial(sb.GentleBoostClassifier, calibrate=False),
    "madaboost": partial(sb.MadaBoostClassifier, calibrate=False),
    "robustboost": partial(sb.RobustBoostClassifier, epsilon=0.02, calibrate=False),
    "brownboost": partial(sb.BrownBoostClassifier, epsilon=0.02, calibrate=False),
    "boost-by-majority": partial(sb.BoostByMajorityClassifier, calibrate=False),
    "adaboost-reg": partial(sb.AdaBoostRegClassifier, calibrate=False),
    "weightboost": partial(sb.WeightBoostClassifier, calibrate=False),
    "margin-peeling": partial(sb.PeelingClassifier, calibrate=False),
}


def round_costs(rows: int, columns: int, threads: int) -> dict[str, float]:
    X, y = numeric(rows, columns)
    costs = dict.fromkeys(ESTIMATORS, math.inf)
    # In turns, so that a slow spell of the machine does not fall on one method.
    for name, make in 5 * list(ESTIMATORS.items()):
        model = make(n_estimators=101, max_leaf_nodes=8, n_jobs=threads)
        cost = best_time(partial(model.fit, X, y), 0.2) / model.n_estimators_
        costs[name] = min(costs[name], cost)
    return {name: cost / costs["logitboost"] for name, cost in costs.items()}


def main(threads: int) -> None:
    small, large = round_costs(5_000, 50, threads), round_costs(500_000, 28, threads)
    show(
        f"A round's time over LogitBoost's: 8 leaves, {threads} threads",
        [{"method": name, "5000x50": small[name], "500000x28": large[name]} for name in small],
    )
    X, X_test, y, y_test = SHAPES["5000x50"].split()
    weak = tree.DecisionTreeClassifier(max_leaf_nodes=8)
    models = {
        "sturdyboost": sb.AdaBoostClassifier(weak, n_estimators=300, n_jobs=threads),
        "scikit-learn": ensemble.AdaBoostClassifier(weak, n_estimators=300),
    }
    rows = [
        {
            "library": name,
            "fit": best_time(partial(model.fit, X, y)),
            "error %": 100 * (1 - model.score(X_test, y_test)),
        }
        for name, model in models.items()
    ]
    show("AdaBoost on 5000x50: 8 leaves, 300 rounds; seconds, ours with calibration", rows)
