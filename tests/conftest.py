import gc
import os

import pytest
from threadpoolctl import threadpool_limits

from core.experiments import running
from tests.browser.driving import HEADLESS_SHELL, UNOPTIMISED, chromium


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The oracles' small fits are quicker on one thread, and sum in the same order as ours."""
    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True, scope="session")
def no_workers_unasked():
    """The tests keep both processors busy already."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(running, "WORTH_NEW_WORKERS", float("inf"))
        patch.setattr(running, "WORTH_WARM_WORKERS", float("inf"))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process takes every test with a server, since two browsers starve each other on two cores."""
    for item in items:
        if item.path.parent.name in ("browser", "installed"):
            item.add_marker(pytest.mark.xdist_group("servers"))


def pytest_collection_finish():
    gc.freeze()  # the libraries' objects need no more searching


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI nothing may be skipped. {report.longrepr[-1]}"
    return report


@pytest.fixture(scope="session")
def browser():
    if not HEADLESS_SHELL:
        pytest.skip("Chromium is not installed. Put `chromium` on the PATH, or its path in the variable CHROMIUM.")
    with chromium(HEADLESS_SHELL, UNOPTIMISED) as launched:
        yield launched
