"""The first visit to a new server is a deep link. The server is started as the docs say."""

import http.client

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Tab
from tests.serving import STREAMLIT_RUN, alive, free_port, serve
from tests.waiting import until

COLD = "/compare?dataset=iris&models=knn,tree&rounds=5"
LINKS = {
    "/?dataset=titanic&model=tree&param=max_depth&from=1&to=20&rounds=5&at=20": "The fit at depth 20",
    "/bias_variance?dataset=bumps&model=tree&a.max_depth=unlimited&model_b=knn&rounds=10": "B: k-nearest",
    "/learning_curve?dataset=gaussians&model=gaussian&versus=knn&rounds=10": "B: k-nearest neighbours",
    "/lessons?lesson=neighbours&guess=2&k=7": "The vote at k = 7",
}


def assert_opened_whole(tab, link):
    tab.finished()
    expect(tab.page.get_by_test_id("stHeader").get_by_role("link", name="Compare models")).to_be_visible()
    assert dict(pair.split("=") for pair in link.partition("?")[2].split("&")).items() <= tab.settings.items()


def socket_status(port, host):
    connection = http.client.HTTPConnection("127.0.0.1", port)
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    connection.request("GET", "/_stcore/stream", headers=upgrade | {"Host": host, "Sec-WebSocket-Key": "A" * 22 + "=="})
    with connection.getresponse() as reply:
        connection.close()
        return reply.status


@pytest.mark.parametrize(("link", "words"), LINKS.items(), ids=[link.partition("?")[0] for link in LINKS])
def test_a_deep_link_opens_whole(visit, link, words):
    tab = visit(link)
    tab.shows(words)
    assert_opened_whole(tab, link)


def test_a_cold_server_opens_a_deep_link_and_a_restart_loses_no_setting(browser):
    port = free_port()
    with serve([*STREAMLIT_RUN, port], port) as server:
        tab = Tab(browser, server.url + COLD)
        assert_opened_whole(tab, COLD)
        hosts = (f"localhost:{port}", f"[::1]:{port}", f"lab.test:{port}")
        assert [socket_status(port, host) for host in hosts] == [101, 101, 403]

        tab.page.reload()
        sizes = "performance.getEntriesByType('resource').filter(r => /plotly/.test(r.name)).map(r => r.transferSize)"
        assert set(tab.finished().page.evaluate(sizes)) == {0}
        assert "lab/plotly" in tab.page.request.get(server.url + COLD).text()

        tab.go_to("Your data")
        tab.page.wait_for_function("sessionStorage['overfit-lab'].includes('iris')")
        before = tab.page.evaluate("labTab.memo.visitor")
        assert "Traceback" not in server.log
        family = server.family
    assert len(family) > 1
    until(lambda: not any(map(alive, family)))

    with serve([*STREAMLIT_RUN, port], port):
        tab.page.wait_for_function("before => labTab.memo.visitor !== before", arg=before)
        tab.go_to("Compare models")
        assert_opened_whole(tab, COLD)
        tab.page.close()
