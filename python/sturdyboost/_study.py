"""Studies of methods under label noise, and the rank statistics that compare them."""

import json
import math
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import narwhals.stable.v2 as nw

from . import _core
from ._alignment import shared_index
from ._labels import to_noise_pattern
from ._parameters import SCIKIT_LEARN_NAMES, option_value, worded_with
from ._rows import to_rows
from ._runtime import progress_line, seed_from, threads_from, warn_of
from ._tables import to_table
from ._types import OnProgress, TableLike, VectorLike
from ._vectors import text_of

OPTION_NAMES = {name: option for option, name in SCIKIT_LEARN_NAMES.items()}


@dataclass(frozen=True)
class StudyResult:
    """What a study found.

    Attributes
    ----------
    results : list of dict
        One for each data set, method, noise rate and repeat: `pandas.DataFrame(results)`.
    summary : dict
        Means over the repeats and the rank statistics, as in the command's `summary.json`.
    report : str
        The command's `report.html`, which a notebook shows too.
    """

    results: list[dict[str, Any]]
    summary: dict[str, Any]
    report: str = field(default="", compare=False)

    def __repr__(self) -> str:
        return f"<StudyResult of {len(self.results)} cells>"

    def _repr_html_(self) -> str | None:
        return _core.page_view(self.report) if self.report else None


class _Plan:
    """The engine's study. It is pickled as its ingredients, so that any process can build it."""

    def __init__(
        self, datasets: Mapping[str, Any], protocol: str, changes: dict[str, Any], threads: int = 1
    ) -> None:
        self.ingredients = (datasets, protocol, changes)
        settings = _core.StudySettings.of(protocol)
        for name, value in changes.items():
            try:
                setattr(settings, name, to_noise_pattern(*value) if name == "pattern" else value)
            except TypeError:
                raise ValueError(f"{name} cannot be {value!r}") from None
        rows = [to_rows(to_table(X), *rest).dataset for X, *rest in datasets.values()]
        self.study = _core.Study(list(map(str, datasets)), rows, settings, threads)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Plan, self.ingredients


def study(
    datasets: Mapping[str, tuple[TableLike, VectorLike]],
    methods: Sequence[str] | None = None,
    *,
    noise: Iterable[float] | None = None,
    noise_kind: str = "uniform",
    confusions: Mapping[Any, Any] | None = None,
    repeats: int | None = None,
    protocol: str = "standard",
    grid: Mapping[str, Iterable[Any]] | None = None,
    tune: bool | None = None,
    folds: int | None = None,
    test_share: float | None = None,
    complete_rows: bool | None = None,
    journal: str | os.PathLike[str] | None = None,
    client: Any = None,
    random_state: Any = None,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> StudyResult:
    """Tunes and tests every method on the same splits and flipped labels.

    What is left as None is the protocol's, as in `sturdyboost study`.

    Parameters
    ----------
    datasets : dict of name to (X, y)
        The labels are taken to be right.
    methods : list of str
        The command's names. One may fix options, as "adaboost:leaves=2" does.
    noise, noise_kind, confusions
        The rates at which labels are flipped, and how: see `datasets.flip_labels`.
    grid : dict of str to list
        Values to cross-validate for "option", or for "method.option", in place of the protocol's.
    journal : path, optional
        A file of finished cells, from which an interrupted study goes on.
    client : distributed.Client, optional
        Runs the cells on a Dask cluster, one to a task. The results are the same.

    Examples
    --------
    >>> from sturdyboost.datasets import make_twonorm
    >>> data = {"twonorm": make_twonorm(300)}
    >>> study(data, ["adaboost", "logitboost"], noise=[0, 0.2], repeats=2, tune=False)
    <StudyResult of 8 cells>
    """
    given = {
        "methods": [methods] if isinstance(methods, str) else methods,
        "noise": None if noise is None else [float(rate) for rate in noise],
        "pattern": (noise_kind, confusions),
        "repeats": repeats,
        "grid": None if grid is None else dict(map(_grid_entry, grid.items())),
        "tune": tune,
        "folds": folds,
        "test_share": test_share,
        "complete_rows": complete_rows,
        "seed": seed_from(random_state),
    }
    changes = {name: value for name, value in given.items() if value is not None}
    for X, y, *_ in datasets.values():
        shared_index(X=X, y=y)
    threads = threads_from(n_jobs)
    with worded_with({}), progress_line(verbose) as on_progress:
        plan = _Plan(datasets, protocol, changes, threads)
        warn_of(plan.study.notes)
        finished = None if journal is None else _core.Journal(journal)
        if client is None:
            cells = plan.study.run(threads, on_progress, finished)
        else:
            cells = _run_on_cluster(plan, client, on_progress, finished)
    summary, report = plan.study.summarize(cells)
    return StudyResult(list(map(json.loads, cells)), json.loads(summary), report)


def _grid_entry(entry: tuple[str, Iterable[Any]]) -> tuple[str, list[Any]]:
    key, values = entry
    method, dot, name = key.rpartition(".")
    return method + dot + OPTION_NAMES.get(name, name), [option_value(key, v) for v in values]


def _run_cell(plan: _Plan, index: int) -> str:
    return plan.study.run_cell(index, 1)


def _run_on_cluster(
    plan: _Plan, client: Any, on_progress: OnProgress | None, journal: _core.Journal | None
) -> list[str]:
    from distributed import as_completed

    cells = [journal.find(plan.study, i) if journal else None for i in range(plan.study.cells)]
    # A task, unlike scattered data, is run again if its worker is lost.
    shared = client.submit(lambda: plan, pure=False)
    tasks = {client.submit(_run_cell, shared, i): i for i, cell in enumerate(cells) if cell is None}
    try:
        for count, task in enumerate(as_completed(tasks, loop=client.loop), 1):
            cells[tasks[task]] = cell = task.result()
            if journal:
                journal.add(cell)
            if on_progress:
                on_progress("studying", count / len(tasks))
    finally:
        client.cancel([shared, *tasks])
    return [cell for cell in cells if cell]


def compare(
    results: Any,
    metric: str = "error_clean",
    *,
    higher_is_better: bool = False,
    control: str | None = None,
    alpha: float = 0.05,
) -> dict[str, Any]:
    """Mean ranks and the tests of Friedman, Iman and Davenport, Holm and Nemenyi.

    Parameters
    ----------
    results : StudyResult, data frame or list of dict
        With `dataset`, `method`, the metric and, optionally, `noise`. Repeats are averaged.
    control : str, optional
        The method that Holm's procedure tests the others against; by default the best ranked.

    Returns
    -------
    dict
        The same as `sturdyboost compare --json`.

    Examples
    --------
    >>> errors = {("a", "x"): 0.1, ("a", "y"): 0.2, ("b", "x"): 0.2, ("b", "y"): 0.4}
    >>> rows = [{"dataset": d, "method": m, "error": e} for (d, m), e in errors.items()]
    >>> compare(rows, "error")["mean_ranks"]
    {'x': 1.0, 'y': 2.0}
    """
    rows = results.results if isinstance(results, StudyResult) else results
    if not isinstance(rows, Sequence):
        rows = nw.from_native(rows, eager_only=True).rows(named=True)
    try:
        scores = [_score(row, metric) for row in rows]
    except KeyError as absent:
        raise ValueError(f"the results lack the column {absent}") from None
    return dict(json.loads(_core.compare(scores, higher_is_better, control or "", alpha)))


def _score(row: Mapping[str, Any], metric: str) -> tuple[str, str, float, float]:
    value = math.nan if row[metric] is None else float(row[metric])
    return text_of(row["dataset"]), text_of(row["method"]), float(row.get("noise", 0)), value
