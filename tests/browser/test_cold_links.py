"""The first visit to a new server is a deep link. One server a page, started as the README says."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import Tab
from tests.serving import STREAMLIT_RUN, alive, serve
from tests.waiting import until

LINKS = {
    "/?dataset=titanic&model=tree&param=max_depth&from=1&to=20&rounds=5&at=20": "The fit at depth 20",
    "/bias_variance?dataset=bumps&model=tree&a.max_depth=unlimited&model_b=knn&rounds=10": "B: k-nearest",
    "/compare?dataset=iris&models=knn,tree&rounds=5": "Pareto front",
    "/learning_curve?dataset=gaussians&model=gaussian&versus=knn&rounds=10": "B: k-nearest neighbours",
    "/lessons?lesson=neighbours&guess=2&k=7": "The vote at k = 7",
}


@pytest.mark.parametrize(("link", "words"), LINKS.items(), ids=[link.partition("?")[0] for link in LINKS])
def test_a_cold_server_opens_a_deep_link_and_leaves_no_worker_behind(browser, link, words):
    with serve(STREAMLIT_RUN) as server:
        tab = Tab(browser, server.url + link).finished()
        tab.shows(words)
        expect(tab.page.get_by_test_id("stHeader").get_by_role("link", name="Compare models")).to_be_visible()
        assert dict(pair.split("=") for pair in link.partition("?")[2].split("&")).items() <= tab.settings.items()
        assert "Traceback" not in server.log
        tab.page.close()
        family = server.family
    assert len(family) > 1
    until(lambda: not any(map(alive, family)))
