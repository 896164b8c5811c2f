"""Audits a real table, spoils a fifth of its labels, audits it again, and compares the methods.

Run by `make demo`. It leaves its files in the folder given.
"""

import json
import subprocess
import sys
from pathlib import Path

from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import train_test_split

from sturdyboost.datasets import flip_labels

METHODS = [
    "sturdy",
    "robustboost",
    "margin-peeling",
    "wm-peeling",
    "gentleboost",
    "adaboost",
    "logitboost",
]


def sturdyboost(line: str, folder: Path) -> str:
    words = ["sturdyboost", *line.split()]
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def show(line: str, folder: Path) -> None:
    print(f"\n$ sturdyboost {line}\n{sturdyboost(line, folder)}")


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    cancer = load_breast_cancer(as_frame=True)
    table = cancer.data.assign(diagnosis=cancer.target_names[cancer.target])
    table.to_csv(folder / "published.csv", index=False)
    print("The Wisconsin breast cancer data, as published.")
    show("audit published.csv --label diagnosis --top 3", folder)

    train, test = train_test_split(table, test_size=0.3, random_state=0)
    given = flip_labels(train["diagnosis"], 0.2)
    wrong = given != train["diagnosis"].to_numpy()
    train.assign(diagnosis=given).to_csv(folder / "train.csv", index=False)
    test.to_csv(folder / "test.csv", index=False)
    print(f"Its training part, with {wrong.sum()} of {len(train)} labels flipped.")
    show("audit train.csv --label diagnosis -o review.csv --report audit.html", folder)
    lines = (folder / "review.csv").read_text().splitlines()[1:51]
    found = sum(wrong[int(line.split(",")[0]) - 1] for line in lines)
    print(f"Of the first 50 suspects, {found} really were flipped.")

    print("\nError on unspoilt test rows, each method at its defaults:")
    for method in METHODS:
        sturdyboost(
            f"train train.csv --label diagnosis --method {method} -o model.json --quiet", folder
        )
        error = json.loads(sturdyboost("evaluate model.json test.csv --json --quiet", folder))[
            "error"
        ]
        print(f"  {method:<16}{error:6.1%}")
    print(f"\nThe report is {folder / 'audit.html'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
