"""What a visitor waits for in Chromium, on a warm server. Each run has its own seed, so none is cached."""

import itertools
import statistics

from tests.browser.driving import FINISHED, Tab, chromium
from tests.serving import serve

from .usage import seconds_until_quiet

COLUMNS = ("Step", "First chart", "Finished", "Target")
REPEATS = 5
PAGES = {
    "Explore, default": ("/?", "finished in 2 s"),
    "Explore, Titanic, depth 1–20, 30 rounds": ("/?dataset=titanic&from=1&to=20&rounds=30&", "finished in 3 s"),
    "Bias and variance": ("/bias_variance?", "1.5 s and 15 s"),
    "Compare models": ("/compare?", "1.5 s and 15 s"),
    "Learning curve": ("/learning_curve?", "1.5 s and 15 s"),
    "Lesson `five-models`": ("/lessons?lesson=five-models&guess=skip&", "first chart in 3 s"),
}
# The browser keeps the time itself, from the navigation or the last input to a chart whose data is new.
STOPWATCH = f"""
window.watch = {{ start: 0 }};
const drawn = () => [...document.querySelectorAll('.lab-plot:has(.trace)')].map(chart => chart.drawn);
for (const kind of ['keydown', 'click'])
  addEventListener(kind, () => (window.watch = {{ start: performance.now(), before: drawn() }}), true);
setInterval(() => {{
  const seconds = (performance.now() - watch.start) / 1000;
  if (drawn().some(figure => !watch.before?.includes(figure))) watch.first ??= seconds;
  if (watch.first && !watch.finished && {FINISHED}) watch.finished = seconds;
}}, 20);
"""
_seeds = itertools.count(1)


def stopwatch(tab):
    tab.page.wait_for_function("watch.finished", polling=250, timeout=180_000)
    return tab.page.evaluate("[watch.first, watch.finished]")


def medians(server, step, repeats=REPEATS):
    readings = []
    for _ in range(repeats):
        seconds_until_quiet(server)
        readings.append(step())
    return [f"{statistics.median(column):.2f} s" for column in zip(*readings, strict=True)]


def measure():
    with serve() as server, chromium() as browser:
        browser.add_init_script(STOPWATCH)
        tab = Tab(browser, server.url).finished()

        def open_link(path):
            tab.page.goto(f"{server.url}{path}seed={next(_seeds)}")
            return stopwatch(tab)

        def use_menu(title):
            tab.page.goto(f"{server.url}/your_data?seed={next(_seeds)}")
            tab.page.locator("input[type=file]").wait_for(state="attached")
            seconds_until_quiet(server)
            tab.go_to(title)
            return stopwatch(tab)

        def nudge(label):
            tab.nudge(label)
            return stopwatch(tab)

        for name, (path, target) in PAGES.items():
            yield name, *medians(server, lambda path=path: open_link(path), 1 if "lesson" in path else REPEATS), target
        for title in ("Bias and variance", "Compare models", "Learning curve"):
            yield f"{title}, from the menu", *medians(server, lambda title=title: use_menu(title)), PAGES[title][1]
        open_link("/?")
        yield "A changed control (noise)", *medians(server, lambda: nudge("Noise")), "first chart in 0.5 s"
        yield "A moved inspected value", *medians(server, lambda: nudge("Inspect")), "0.3 s"
