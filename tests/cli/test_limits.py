"""In 2 GB of memory, large tables train and input past a limit is refused quickly."""

import gzip
import resource

import pytest


def capped(seconds):
    """Processor time is capped rather than measured, so that a busy machine makes no difference."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))

    return {"preexec_fn": cap}


TRAIN = ("train", "data.csv", "-o", "model.json", "--method", "logitboost", "--threads", 2)
PAST_A_LIMIT = {
    "columns": lambda: ("1," * 1_000_000 + "a\n") * 3,
    "LIBSVM columns": lambda: "1 1:1\n0 2000000000:1\n",
    "ARFF columns": lambda: "@relation r\n" + "@attribute x real\n" * 1_000_001,
    "classes": lambda: "x,label\n" + "".join(f"1,c{row % 1001}\n" for row in range(5000)),
    "categories": lambda: (
        "x,label\n" + "".join(f"c{row % 1_000_001},{row % 2}\n" for row in range(3_000_003))
    ),
    "compressed rows": lambda: (
        gzip.compress(b"x,label\n") + gzip.compress(b"1,y\n2,n\n" * 2_000_000) * 100
    ),
    "line": lambda: "x,label\n1," + "a" * (65 << 20),
}


@pytest.mark.parametrize("limit", PAST_A_LIMIT)
def test_a_table_past_a_limit_is_refused(limit, cli, desk):
    desk.write(PAST_A_LIMIT[limit]())
    assert "the limit of" in cli.refuses(*TRAIN, **capped(10))


def test_a_model_file_past_a_limit_is_refused(cli, desk):
    desk.write("[" * 10_000_000, "model.json")
    assert "nested deeper than the limit" in cli.refuses("inspect", "model.json", **capped(5))
    with (cli.folder / "model.json").open("wb") as model:
        model.truncate(3 << 30)
    assert "larger than the limit" in cli.refuses("inspect", "model.json", **capped(5))


@pytest.mark.parametrize(("rows", "columns"), [(100, 20_000), (1_000_000, 3)])
def test_a_wide_or_tall_table_trains(rows, columns, cli):
    cli("generate", "twonorm", "--rows", rows, "--features", columns, "-o", "data.csv")
    assert cli.json(*TRAIN, "--rounds", 10, **capped(30))["rows"] == rows
    assert cli.json("evaluate", "model.json", "data.csv", **capped(30))["error"] < 0.1
