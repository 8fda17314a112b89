"""Using the app in Chromium as a visitor would, for the tests and the benchmarks."""

import os
import shutil
import tempfile
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect, sync_playwright

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
# The tests need no windows, and their pages close before optimised scripts would pay. Benchmarks time the real thing.
HEADLESS_SHELL = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or CHROMIUM
UNOPTIMISED = "--js-flags=--max-opt=1"
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
FLAGS = [*QUIET, "--process-per-site"]
PATIENCE_MS = 60_000
IDLE = "document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'"
FINISHED = f"""{IDLE} && /\\b(\\d+) of \\1 rounds/.test(document.querySelector('.st-key-status')?.innerText)
  && !document.querySelector('.lab-plot[aria-busy=true], .lab-stage:is([aria-busy=true], .waiting, .behind)')
  && document.querySelector('.lab-plot .main-svg')"""

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium(program=CHROMIUM, *flags):
    """With a profile on disk, so that scripts are cached as they are for a real visitor."""
    with (
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as profile,
        playwright.chromium.launch_persistent_context(
            profile, executable_path=program, args=[*FLAGS, *flags]
        ) as browser,
    ):
        # A new renderer costs as much as a page. This empty tab, which sends no request, keeps one for all.
        browser.pages[0].route("**", lambda route: route.fulfill(body=""))
        browser.pages[0].goto("http://127.0.0.1/")
        yield browser


class Tab:
    def __init__(self, browser, url, width=1366, color_scheme="light"):
        self.page = browser.new_page()
        self.page.set_viewport_size({"width": width, "height": 768})
        self.page.emulate_media(color_scheme=color_scheme)
        self.page.set_default_timeout(PATIENCE_MS)
        self.requests, self.errors = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto(url)

    def finished(self, **settings):
        """Wait until the address holds `settings`, and every round is drawn."""
        for key, value in settings.items():
            self.page.wait_for_function(
                "([k, v]) => new URL(location).searchParams.get(k) === v", arg=[key, str(value)]
            )
        self.page.wait_for_function(FINISHED)
        # A chart's script gets its data a moment after the page around it has changed.
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 30)))")
        self.page.wait_for_function(FINISHED)
        return self

    def idle(self):
        self.page.wait_for_function(IDLE)

    @property
    def settings(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    @property
    def answer(self):
        return self.page.locator(".lab-answer").first

    def shows(self, text):
        expect(self.page.get_by_text(text).filter(visible=True).first).to_be_visible()

    def curve(self, name="Test", chart=None):
        """From the chart at that position, or else from the first that has it."""
        script = "(charts, name) => charts.map(chart => chart.data?.find(trace => trace.name === name)?.y)"
        found = self.page.locator(".lab-plot").evaluate_all(script, name)
        return next(filter(None, found), None) if chart is None else found[chart]

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()

    def choose(self, label, option):
        self.idle()
        box = self.page.get_by_role("combobox", name=label, exact=True)
        box.click()
        box.fill(option[:12])
        self.page.get_by_role("option", name=option).first.click()

    def nudge(self, label, key="ArrowRight"):
        self.page.get_by_role("slider", name=label).first.press(key)

    def go_to(self, title):
        self.page.get_by_test_id("stHeader").get_by_role("link", name=title).click()

    def upload(self, name, content):
        self.page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": content})

    def download(self, label, folder):
        with self.page.expect_download() as started:
            self.press(label)
        path = folder / started.value.suggested_filename
        started.value.save_as(path)
        return path
