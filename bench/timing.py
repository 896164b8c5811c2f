"""Clocks and tables."""

import time
from collections.abc import Callable, Mapping, Sequence

import pandas as pd


def best_time(action: Callable[[], object], budget: float = 1.0, runs: int = 1) -> float:
    """The least seconds that `action` takes, over `runs` or as many as start within the budget."""
    times: list[float] = []
    while sum(times) < budget or len(times) < runs:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def show(title: str, rows: Sequence[Mapping[str, object]] | pd.DataFrame) -> None:
    table = pd.DataFrame(rows).to_string(index=False, float_format="{:.4g}".format, na_rep="")
    print(f"\n{title}\n{table}", flush=True)
