"""How time and peak memory grow with the rows and the columns. Linux only."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from .peers import boosters
from .shapes import numeric
from .timing import best_time, show

SIZES = [(100_000, 28), (1_000_000, 28), (10_000_000, 28), (20_000, 200), (20_000, 2_000)]


def megabytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(library: str, rows: int, columns: int, threads: int) -> dict[str, object]:
    X, y = numeric(rows, columns)
    model = boosters(X, 30, 8, threads)[library]()
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = megabytes("VmRSS")
    seconds = best_time(lambda: model.fit(X, y), 5)
    memory = megabytes("VmHWM") - before
    return {"size": f"{rows}x{columns}", "library": library, "seconds": seconds, "MB": memory}


def main(threads: int) -> None:
    with ProcessPoolExecutor(
        1, multiprocessing.get_context("spawn"), max_tasks_per_child=1
    ) as pool:
        rows = [
            pool.submit(measure, library, *size, threads).result()
            for size in SIZES
            for library in ("sturdyboost", "LightGBM")
        ]
    show(f"Fit, and peak memory beyond the input: 8 leaves, 30 rounds, {threads} threads", rows)
