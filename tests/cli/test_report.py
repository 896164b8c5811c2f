"""The audit's page, in a real browser."""

import pytest

MARKUP = "<img src=x onerror=\"document.title='run'\"></script>{{ rows }}"


@pytest.fixture(scope="module")
def summary(module_desk, noisy_loans):
    table = (
        noisy_loans[0].replace({"late": MARKUP, "Oslo": MARKUP}).rename(columns={"debt": MARKUP})
    )
    name = module_desk.write(table, "<b>loans.csv")
    return module_desk.cli.json("audit", name, "--report", "page.html", "-o", "sheet.csv")


@pytest.fixture
def page(browser, module_desk, summary):
    browser.get((module_desk.cli.folder / "page.html").as_uri())
    return browser


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent.trim())"
    return page.execute_script(script, selector)


def test_the_verdict_comes_first(page, summary):
    assert f"{summary['wrong_share_interval'][0]:.1%} or more" in texts(page, "h1")[0]
    assert " ".join(texts(page, "#verdict > *")) == summary["verdict"]
    tops = [page.find_element("id", name).rect["y"] for name in ["verdict", "matrix", "suspects"]]
    assert tops == sorted(tops)


def test_the_pictures_show_the_audits_figures(page, summary, module_desk):
    shares = [f"{share:.1%}" for row in summary["noise_matrix"] for share in row]
    assert texts(page, "#matrix tbody td") == shares
    assert sum(int(rows.replace(",", "")) for rows in texts(page, "#histogram span")) == 1200
    bars = page.find_elements("css selector", "#histogram div")
    assert bars[0].rect["height"] > bars[9].rect["height"] > bars[5].rect["height"]
    rows = [int(row) for row in texts(page, "#suspects td:first-child")]
    assert rows == list(module_desk.read("sheet.csv").row[: summary["flagged"]])


def test_a_heading_sorts_the_suspects(page):
    column = texts(page, "#suspects th").index("income") + 1
    heading = page.find_element("css selector", f"#suspects th:nth-child({column})")
    for descending in [False, True]:
        heading.click()
        incomes = [float(text) for text in texts(page, f"#suspects td:nth-child({column})")]
        assert incomes == sorted(incomes, reverse=descending)


def test_the_users_text_stays_text_and_nothing_is_loaded(page):
    assert page.title == "Label audit of <b>loans.csv"
    for selector in ["#matrix th", "#suspects th", "#suspects td"]:
        assert MARKUP in texts(page, selector)
    assert texts(page, "img, b, link, [src]") == []


def test_the_page_fits_a_narrow_window(page):
    size = page.get_window_size()
    page.set_window_size(500, 900)
    overflow = page.execute_script("return document.body.scrollWidth - document.body.clientWidth")
    page.set_window_size(**size)
    assert overflow == 0


def test_errors_that_were_not_counted_are_not_pictured_as_few(browser, desk, loans):
    shown = desk.cli("audit", desk.write(loans), "--report", "page.html").stdout
    browser.get((desk.cli.folder / "page.html").as_uri())
    assert texts(browser, "#wrong") == ["Unknown"]
    assert not texts(browser, "#matrix, #milestones")
    assert "to expect" not in shown
    assert "p_wrong" in shown
