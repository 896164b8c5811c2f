"""Every Python example in the manual, in those of earlier releases and in the docstrings runs."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest
from made_up_texts import reads_text

import sturdyboost

CHECKOUT = Path(__file__).parents[2]
BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
PAGES += sorted(CHECKOUT.glob("tests/released/*/examples/*.md"))
MODULES = [module.name for module in pkgutil.iter_modules(sturdyboost.__path__)]


@reads_text
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if BLOCK.search(page.read_text())],
    ids=lambda page: str(page.relative_to(CHECKOUT)),
)
def test_the_blocks_of_a_page_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    text, names = page.read_text(), {}
    for block in BLOCK.finditer(text):
        # Leading blank lines make a failure point at the page's own line.
        source = "\n" * text.count("\n", 0, block.start(1)) + block[1]
        exec(compile(source, page, "exec"), names)


def test_docstring_examples_give_what_they_show():
    modules = [
        importlib.import_module(f"sturdyboost.{name}") for name in MODULES if name != "_core"
    ]
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
