"""A tab in Chromium that times itself, from the navigation or the last input to a chart whose data is new."""

import itertools
from contextlib import contextmanager

from tests.browser.driving import FINISHED, Tab, chromium
from tests.serving import serve

from .usage import seconds_until_quiet

STOPWATCH = f"""
window.watch = {{ start: 0 }};
const drawn = () => [...document.querySelectorAll('.lab-plot:has(.trace)')].map(chart => chart.drawn);
for (const kind of ['keydown', 'click'])
  addEventListener(kind, () => (window.watch = {{ start: performance.now(), before: drawn() }}), true);
const look = () => {{
  const seconds = (performance.now() - watch.start) / 1000;
  if (drawn().some(figure => !watch.before?.includes(figure))) watch.first ??= seconds;
  if (document.querySelector('.st-key-sample button')) watch.offered ??= seconds;
  if (watch.first && !watch.finished && {FINISHED}) watch.finished = seconds;
}};
setInterval(look, 20);
// A timer would wait behind the page's next chart, though this one is on the screen by then.
addEventListener('lab-drawn', () => requestAnimationFrame(look));
"""
# Each step lasts until the browser has painted it.
STEP_THROUGH = """async slider => {
  const times = [];
  for (let position = 0; position <= slider.max; position++) {
    const start = performance.now();
    slider.value = position;
    slider.dispatchEvent(new Event('input'));
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    times.push((performance.now() - start) / 1000);
  }
  return times;
}"""


class TimedTab:
    """Each step starts on a quiet server, and returns the seconds to the first chart and to the last round."""

    def __init__(self, server, tab):
        self.server, self.tab, self.seeds = server, tab, itertools.count(1)

    def open(self, path):
        seconds_until_quiet(self.server)
        self.tab.page.goto(f"{self.server.url}{path}seed={next(self.seeds)}")
        return self._reading()

    def use_menu(self, title):
        self.tab.page.goto(f"{self.server.url}/your_data?seed={next(self.seeds)}")
        self.tab.page.locator("input[type=file]").wait_for(state="attached")
        seconds_until_quiet(self.server)
        self.tab.go_to(title)
        return self._reading()

    def nudge(self, label):
        seconds_until_quiet(self.server)
        self.tab.nudge(label)
        return self._reading()

    def step_through(self, path):
        """The seconds for each value of the inspected slider."""
        self.open(path)
        seconds_until_quiet(self.server)
        return self.tab.page.get_by_role("slider", name="Inspect").first.evaluate(STEP_THROUGH)

    def _reading(self):
        self.tab.page.wait_for_function("watch.finished", polling=250, timeout=60_000)
        return self.tab.page.evaluate("[watch.first, watch.finished]")


@contextmanager
def timed_tab():
    with serve() as server, chromium() as browser:
        browser.add_init_script(STOPWATCH)
        yield TimedTab(server, Tab(browser, server.url).finished())
