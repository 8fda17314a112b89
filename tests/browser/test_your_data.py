import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.driving import Tab
from tests.samples import HOSTILE_CLASSES, HOSTILE_COLUMN, HOSTILE_TARGET, blobs, hostile_frame


def messy_file():
    """As a spreadsheet in Portugal saves it."""
    X, y = blobs(90, 2)
    labels = [[" não", "NÃO ", "Não"], ["sim ", "Sim", "Sim "]]
    rows = [
        f"{i + 1};{1500 + 100 * a:,.2f};{'?' if i % 20 == 0 else f'{b:.2f}'};{labels[label][min(i // 2, 2)]}"
        for i, (a, b, label) in enumerate(zip(*X.T, y, strict=True))
    ]
    body = "\r\n".join([*rows[:40], ";;;", *rows[40:], "91;1,400.00;0.5;"]).translate(str.maketrans(",.", ".,"))
    return f"Relatório de clientes;;;\r\n;;;\r\nId;Preço;Satisfação;Renovação\r\n{body}\r\n".encode("cp1252")


def test_a_messy_file_goes_through_to_a_verdict_and_downloads(visit, server, tmp_path):
    tab = visit("/your_data")
    tab.upload("clientes.csv", messy_file())
    tab.shows("Predict “Renovação”, one of 2 classes, from 2 features in 90 rows")
    tab.shows("Dropped 1 row with no value")
    tab.go_to("Explore")
    expect(tab.finished(dataset="your-table").answer).to_contain_text("Good fit")
    numbers = pd.read_csv(tab.download("Numbers (CSV)", tmp_path))
    assert tab.curve() == pytest.approx(1 - numbers.test.to_numpy())

    tab.choose("Model", "Logistic regression")
    on_page = tab.finished(model="logistic").curve()
    tab.download("Table for the script", tmp_path)
    printed = subprocess.check_output(
        [sys.executable, tab.download("Script (Python)", tmp_path)], text=True, cwd=tmp_path
    )
    assert [1 - float(line.split()[2]) for line in printed.splitlines()[2:]] == pytest.approx(on_page, abs=1e-6)

    other = visit("/?" + tab.page.url.partition("?")[2])
    other.shows("needs that file")
    other.go_to("Your data")
    other.upload("clientes.csv", messy_file())
    other.shows("Ready")
    other.go_to("Explore")
    assert other.finished(model="logistic").curve() == on_page
    assert not any(word in server.log + tab.page.url for word in ("clientes", "Renova"))


def test_an_ambiguous_file_asks_and_a_bad_one_loses_nothing(visit):
    tab = visit("/your_data")
    tab.upload(
        "unclear.csv", "\n".join(["size;kind", *(f"{i % 9 + 1}.{100 + i};{'ab'[i % 2]}" for i in range(30))]).encode()
    )
    tab.shows("could hold a decimal mark or a thousands mark")
    tab.choose("Decimal mark", "Decimal point")
    tab.shows("Predict “kind”")
    tab.choose("Target", "size")
    tab.shows("Predict “size”, a number")
    tab.upload("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    tab.shows("The lab still uses “unclear.csv”")
    tab.shows("Predict “size”, a number")
    tab.press("Remove the file")
    tab.press("Use the sample file")
    tab.shows("Predict “species”, one of 3 classes")


def test_a_users_words_are_plain_text_everywhere(visit, browser, tmp_path):
    def assert_plain(tab):
        assert tab.page.locator("img[src*=beacon], a[href*=beacon], .katex, .lab-plot a, .main-svg a").count() == 0
        assert not any("beacon" in url for url in tab.requests)

    tab = visit("/your_data")
    tab.upload("<b>![f](beacon.png).csv", hostile_frame().assign(leak=lambda f: f[HOSTILE_TARGET]).to_csv().encode())
    tab.choose("Target", HOSTILE_TARGET)
    tab.shows(f"Predict “{HOSTILE_TARGET}”")
    tab.shows("File: <b>![f](beacon.png).csv")
    tab.shows(HOSTILE_COLUMN[:20])
    assert_plain(tab)
    for title, words in (
        ("Bias and variance", "Rows with the most"),
        ("Learning curve", "Decision tree, unlimited depth"),
    ):
        tab.go_to(title)
        tab.shows(words)
        assert_plain(tab.finished())
    tab.go_to("Explore")
    tab.shows("The fit at")
    tab.choose("Metric", "Recall")
    tab.finished(metric="recall").shows("nearly gives away the target")
    tab.shows(HOSTILE_CLASSES[1][:12])
    assert_plain(tab)

    report = Tab(browser, tab.download("Report (HTML)", tmp_path).as_uri())
    expect(report.page.locator(".js-plotly-plot")).to_have_count(4)
    for words in (HOSTILE_TARGET, tab.answer.locator("span").last.inner_text(), "scikit-learn", "nearly gives away"):
        report.shows(words)
    assert_plain(report)
    assert (len(report.requests), report.errors) == (1, [])
    report.page.close()
