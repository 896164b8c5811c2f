"""Tables whose true labels and true chances are known."""

import re

import numpy as np
import pandas as pd
from scipy.special import expit

SLOPES = np.array([3, -2, 2, 1, -1, 0, 0]) / np.sqrt(19)


def table(seed, rows, signal=8, offset=0):
    """Features, right labels and the chances of the label 1. `signal` spreads the log-odds."""
    random = np.random.default_rng([seed, rows])
    X = pd.DataFrame(random.normal(size=(rows, len(SLOPES)))).add_prefix("x")
    chances = expit(offset + signal * X.to_numpy() @ SLOPES)
    return X, (random.random(rows) < chances).astype(int), chances


def flipped(labels, rate, seed=0):
    return labels ^ (np.random.default_rng(seed).random(len(labels)) < rate)


def holds(interval, share):
    return interval[0] <= share <= interval[1]


def kinds(audit):
    """The findings as pairs of kind and column, once the verdict is seen to tell of them."""
    assert not re.search(r"clean|at most", audit.verdict)
    for finding in audit.findings:
        assert finding.message in audit.verdict
        assert finding.column is None or repr(finding.column) in finding.message
    return [(finding.kind, finding.column) for finding in audit.findings]
