"""A review that is kept in a file, as several processes and later versions see it."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sturdyboost import Answer, Review, SturdyBoostWarning

VERSION_1 = Path(__file__).parents[1] / "state_files" / "version1.review"
ANSWER_ALL = """
import sys
import pandas as pd
from sturdyboost import Review

X = pd.read_csv("data.csv")
y = X.pop("label")
review = Review(X, y, state="state", n_jobs=1)
sys.stdin.readline()
while len(rows := review.next(5)):
    for row in rows:
        review.answer(row, y[row], reviewer=sys.argv[1])
        print(row, flush=True)
"""


def table(rows=60):
    place = np.arange(rows)
    names = [f"r{row}" for row in place]
    return pd.DataFrame({"x": place % 20 / 4}), np.where(place % 20 < 10, "low", "high"), names


def test_a_saved_review_loads_and_the_file_is_only_read(tmp_path):
    X, y, _ = table()
    review = Review(X, y, random_state=3, goal="fix")
    rows = review.next(10)
    review.answer(rows[:6], y[rows[:6]])
    review.save(tmp_path / "state")
    stored = (tmp_path / "state").read_bytes()

    loaded = Review.load(tmp_path / "state", X, y)
    assert loaded.answers == review.answers
    assert (loaded.audit.p_wrong == review.audit.p_wrong).all()
    assert list(loaded.next(12)) == list(review.next(12))
    assert not any(each.is_drawn for each in loaded.pending)
    assert (tmp_path / "state").read_bytes() == stored
    loaded.answer(0, "high")
    loaded.save(tmp_path / "state")
    with pytest.raises(ValueError, match="cannot read"):
        Review.load(tmp_path / "absent", X, y)


def test_answers_follow_an_identifier_and_otherwise_the_state_is_refused(tmp_path):
    X, y, names = table(70)
    Review(X[:60], y[:60], ids=names[:60], state=tmp_path / "named").answer(2, "high")
    Review(X[:60], y[:60], state=tmp_path / "unnamed").answer(2, "high")
    with pytest.warns(SturdyBoostWarning, match="another order|gained 10 rows"):
        later = Review.load(tmp_path / "named", X[::-1], y[::-1], ids=names[::-1])
    assert later.answers == [Answer(67, "high", "")]
    with pytest.raises(ValueError, match=r"does not belong to this data.*another order"):
        Review.load(tmp_path / "unnamed", X[59::-1], y[59::-1])


def test_two_processes_lose_no_answer_even_if_one_is_killed(tmp_path):
    X, y, _ = table(200)
    X.assign(label=y).to_csv(tmp_path / "data.csv", index=False)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "cwd": tmp_path}
    with (
        subprocess.Popen([sys.executable, "-c", ANSWER_ALL, "ann"], **pipes) as ann,
        subprocess.Popen([sys.executable, "-c", ANSWER_ALL, "bo"], **pipes) as bo,
    ):
        ann.stdin.close()
        acknowledged = [(int(ann.stdout.readline()), "ann")]
        bo.stdin.close()
        acknowledged += [(int(ann.stdout.readline()), "ann") for _ in range(3)]
        ann.kill()
        acknowledged += [(int(line), "ann") for line in ann.stdout if line.endswith("\n")]
        acknowledged += [(int(line), "bo") for line in bo.stdout]
    assert bo.returncode == 0
    review = Review.load(tmp_path / "state", X, y)
    assert set(acknowledged) <= {(each.row, each.reviewer) for each in review.answers}
    assert review.progress.checked == 200


def test_a_state_file_of_version_1_still_opens():
    X, y, names = table()
    review = Review.load(VERSION_1, X, y, ids=names)
    assert review.conflicts == {0: [Answer(0, "low", "ann"), Answer(0, "middle", "bo")]}
    assert list(review.classes) == ["high", "low", "middle"]
    assert (review.progress.checked, review.progress.found, len(review.pending)) == (21, 2, 8)
