"""A file lasts for as long as the page says, and no longer."""

import urllib.error
import urllib.request
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from tests.browser.driving import Tab
from tests.browser.proxy import Proxy
from tests.waiting import until

WORD = "zebrafinch"
CONNECTED = "document.querySelector('[data-testid=stApp]').dataset.testConnectionState === 'CONNECTED'"


def birds(rows=120):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 3)), columns=[f"{WORD} {part}" for part in ("wing", "tail", "beak")])
    frame.insert(0, "kind", np.where(frame.iloc[:, 0] > 0, f"{WORD} a", f"{WORD} b"))
    return frame.to_csv(index=False).encode()


def explore_birds(tab):
    tab.upload("birds.csv", birds())
    tab.choose("Target", "kind")
    tab.shows("Predict “kind”")
    tab.go_to("Explore")
    return tab.finished(dataset="your-table", target=1).curve()


def downloaded_table(tab, server):
    with tab.page.expect_download() as started:
        tab.press("Table for the script")
    started.value.path()
    return f"{server.url}/media/{started.value.url.rpartition('/')[2]}"


def traces(server):
    return [text[::-1] for text in server.probe(f"traces/{WORD[::-1]}")]


def assert_gone(server, download):
    until(lambda: traces(server) == [], patience=20)
    with pytest.raises(urllib.error.HTTPError, match="404") as refusal:
        urllib.request.urlopen(download)
    refusal.value.close()


def test_a_file_outlasts_a_blip_a_reload_and_a_sleep_but_not_its_tab(browser, server, visit):
    def lose_the_network(seconds):
        proxy.cut()
        until(lambda: server.probe(f"wait/{seconds}") == 0 or seconds < 60)
        tab.page.wait_for_function(f"!({CONNECTED})")
        proxy.up = True
        tab.page.wait_for_function(CONNECTED)

    def assert_kept():
        tab.go_to("Your data")
        tab.shows("Predict “kind”")
        tab.go_to("Explore")
        assert tab.finished(dataset="your-table", target=1, rounds=3).curve() == curve

    with closing(Proxy(server.url)) as proxy:
        tab = Tab(browser, f"{proxy.url}/your_data?rounds=3")
        curve = explore_birds(tab)
        visit("/?" + tab.page.url.partition("?")[2]).shows("needs that file")
        tab.page.bring_to_front()  # a tab behind another draws once a second

        lose_the_network(2)
        assert server.probe("wait/3600") == 1
        assert_kept()

        tab.page.reload()
        assert tab.finished().curve() == curve

        before = tab.page.evaluate("labTab.memo.visitor")
        lose_the_network(15 * 60)
        tab.page.wait_for_function("before => labTab.memo.visitor !== before", arg=before)
        assert_kept()

        download = downloaded_table(tab, server)
        assert "Table" in traces(server)
        tab.page.close()
    until(lambda: server.probe("wait/61") == 0)
    assert traces(server) == [birds()[:40].decode()]
    server.probe(f"wait/{19 * 60}")
    assert_gone(server, download)


def test_a_removed_file_leaves_no_trace_though_the_tab_stays(server, visit):
    tab = visit("/your_data?rounds=3")
    explore_birds(tab)
    tab.page.reload()
    download = downloaded_table(tab.finished(), server)
    tab.go_to("Bias and variance")
    tab.shows("Rows with the most")
    tab.finished().go_to("Your data")
    tab.press("Remove the file")
    tab.shows("Use the sample file")
    assert_gone(server, download)
