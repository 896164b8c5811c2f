"""Long and Servedio's four points and 21 features, with deeper trees and the hinge."""

import json
import math
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import optimize, sparse

from . import pictures
from .bench import Bench
from .page import Table, percent

NOISE = 0.1
COORDINATE_LOGIT = "logitboost:form=coordinate:learning_rate=1"
NEWTON_LOGIT = "logitboost:learning_rate=1:l2=0:leaves=2:rounds=100:form=clipped"
FEATURES = "base=features:rounds=100"
LONG_RUN = "base=features:rounds=1000"

# These run on ten times as many sets as the others: the slides' own, and those that vary most.
ON_MANY_SETS = {
    "AdaBoost (slides: 33)": f"adaboost:{FEATURES}",
    "LogitBoost, coordinate form (slides: 30)": f"{COORDINATE_LOGIT}:{FEATURES}",
    "MadaBoost (slides: 27)": f"madaboost:{FEATURES}",
    "MadaBoost, AdaBoost's step": f"madaboost:step=adaboost:{FEATURES}",
    "MadaBoost, line search": f"madaboost:step=line-search:{FEATURES}",
    "RobustBoost, ε = 0.12": f"robustboost:epsilon=0.12:{LONG_RUN}",
}
OTHERS = {
    "Hinge, 1000 rounds": f"hingeboost:{LONG_RUN}",
    "GentleBoost": "gentleboost:learning_rate=1:leaves=2:rounds=100",
    "LogitBoost, Newton steps": f"{NEWTON_LOGIT}:z_max=1e12",
    "LogitBoost, clipped at 4": NEWTON_LOGIT,
    "AdaBoost_Reg, C = 1": "adaboost-reg:mistrust=1:leaves=2",
    "WeightBoost": "weightboost:leaves=2",
    "Margin peeling": "margin-peeling:base=features",
    "Weighted-misclassification peeling": "wm-peeling:base=features",
    **{
        f"RobustBoost, ε = {epsilon}": f"robustboost:epsilon={epsilon}:{LONG_RUN}"
        for epsilon in (0.1, 0.14, 0.16, 0.2)
    },
    "RobustBoost, ε = 0.2, θ = 0.2": f"robustboost:epsilon=0.2:theta=0.2:{LONG_RUN}",
    "RobustBoost, adaptive ε": f"robustboost:adaptive=true:{LONG_RUN}",
    **{
        f"BrownBoost, ε = {epsilon}": f"brownboost:epsilon={epsilon}:{LONG_RUN}"
        for epsilon in (0.1, 0.14, 0.2)
    },
    "BrownBoost, adaptive ε": f"brownboost:adaptive=true:{LONG_RUN}",
    "Boost-by-majority": "boost-by-majority:leaves=2",
    **{
        f"Martingale, {layers} layers": f"martingale:flip_rate={NOISE}:rounds={layers}"
        for layers in (31, 61, 101)
    },
    "Adaptive martingale, 61 layers": f"martingale:flip_rate={NOISE}:adaptive=true:rounds=61",
    "MMM": f"mmm:flip_rate={NOISE}",
}
CONVEX = {"AdaBoost": "adaboost", "LogitBoost": COORDINATE_LOGIT, "MadaBoost": "madaboost"}
LEAVES = (2, 3, 4, 8, 16, 32)
# Each is small enough to defeat its potential, and large enough to do so in one round when rotated.
GAMMAS = {"AdaBoost": 0.06, "LogitBoost": 0.05, "MadaBoost": 0.035}


def run(bench: Bench) -> dict[str, Table]:
    test = bench.generate("long_servedio_test", "long-servedio", rows=8000, seed=10**6)
    sets = [
        bench.generate(f"long_servedio_{seed}", "long-servedio", noise=NOISE, seed=seed)
        for seed in range(10 * bench.repeats)
    ]
    few = sets[: bench.repeats]
    rows = [_row(name, _errors(bench, method, sets, test)) for name, method in ON_MANY_SETS.items()]
    rows += [_row(name, _errors(bench, method, few, test)) for name, method in OTHERS.items()]
    rows.append(_row("Hinge, exact minimiser", _exact_hinge_errors(few, test)))

    by_leaves = {
        name: [
            _errors(bench, f"{method}:rounds=100:leaves={leaves}", few, test)[:, 1].mean()
            for leaves in LEAVES
        ]
        for name, method in CONVEX.items()
    }
    pictures.error_by_leaves(LEAVES, by_leaves, bench.pictures / "deeper_trees.png")
    return {
        "features": [["Method", "Sets", "Training error (sd)", "Clean test error"], *rows],
        "points": _four_points(bench),
    }


def _errors(bench: Bench, method: str, sets: list[Path], test: Path) -> NDArray[np.float64]:
    """For each set, the error on its own flipped labels and on the clean test set."""
    errors = []
    for data in sets:
        model = bench.train(data, method)
        errors.append([bench.error(model, data), bench.error(model, test)])
    return np.array(errors)


def _row(name: str, errors: NDArray[np.float64]) -> list[str]:
    training, clean = map(percent, errors.mean(axis=0))
    return [name, str(len(errors)), f"{training} ({percent(errors[:, 0].std())})", clean]


def _signed_rows(data: Path) -> NDArray[np.float64]:
    """Features times labels, so that a linear model is right where its product is positive."""
    table: NDArray[np.float64] = pd.read_csv(data).to_numpy(float)
    return table[:, :-1] * table[:, -1:]


def hinge_minimiser(signed: NDArray[np.float64]) -> NDArray[np.float64]:
    """The slopes of least hinge loss, by linear programming with a slack for each row."""
    rows, features = signed.shape
    solution = optimize.linprog(
        np.r_[np.zeros(features), np.ones(rows)],
        A_ub=-sparse.hstack([signed, sparse.eye(rows)]),
        b_ub=-np.ones(rows),
        bounds=[(None, None)] * features + [(0, None)] * rows,
    )
    return np.asarray(solution.x[:features])


def _linear_error(slopes: NDArray[np.float64], data: Path) -> float:
    """A tie counts as half an error."""
    return float(np.mean(1 - np.sign(np.round(_signed_rows(data) @ slopes, 9))) / 2)


def _exact_hinge_errors(sets: list[Path], test: Path) -> NDArray[np.float64]:
    fits = ((hinge_minimiser(_signed_rows(data)), data) for data in sets)
    return np.array([[_linear_error(fit, data), _linear_error(fit, test)] for fit, data in fits])


def _slopes(model: Path) -> NDArray[np.float64]:
    slopes = np.zeros(2)
    for term in json.loads(model.read_text())["trees"]:
        slopes[term["gate"]] += term["values"][0]
    return slopes


def _four_points(bench: Bench) -> Table:
    def points(gamma: float, angle: float = 0) -> tuple[Path, Path]:
        shape = {"rows": 40, "gamma": gamma, "angle": angle}
        noisy = bench.generate("points", "four-point", noise=NOISE, **shape)
        return noisy, bench.generate("clean_points", "four-point", **shape)

    table = [["Potential", "gamma", "Slopes", "Error", "Rotated, one round", "Stumps"]]
    for name, method in CONVEX.items():
        noisy, clean = points(GAMMAS[name])
        stumps = bench.error(bench.train(noisy, f"{method}:leaves=2"), clean)
        slopes = _slopes(bench.train(noisy, f"{method}:base=features:rounds=1000"))
        error = _linear_error(slopes, clean)
        if name == "AdaBoost":
            pictures.four_points(
                _signed_rows(clean)[:4], slopes, bench.pictures / "four_points.png"
            )
        noisy, clean = points(GAMMAS[name], math.degrees(math.atan2(slopes[1], slopes[0])))
        rotated = bench.error(bench.train(noisy, f"{method}:base=features:rounds=1"), clean)
        table.append(
            [name, str(GAMMAS[name]), _pair(slopes), *map(percent, (error, rotated, stumps))]
        )
    for gamma in (0.1, 0.06, 0.035, 0.01):
        noisy, clean = points(gamma)
        slopes = hinge_minimiser(_signed_rows(noisy))
        error = _linear_error(slopes, clean)
        table.append(["Hinge, exact minimiser", str(gamma), _pair(slopes), percent(error), "", ""])
    return table


def _pair(slopes: NDArray[np.float64]) -> str:
    return f"{slopes[0]:z.3f}, {slopes[1]:z.3f}"
