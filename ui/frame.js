// Mends two things in Streamlit's page, once: what Back undoes, and where the focus goes when a control is redrawn.
export function mendFrame() {
  if (window.labFrame) return;
  window.labFrame = true;

  // Streamlit adds to the history whenever the address changes, also when the lab only fills in the defaults.
  // A change is a step only if the visitor has done something since the last one.
  let acted = false;
  for (const type of ["pointerup", "keydown", "input", "change", "drop"]) {
    addEventListener(type, () => (acted = true), true);
  }
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const otherPage = new URL(url, location).pathname !== location.pathname;
    const filledIn = !location.search && !history.state?.settled;
    if (otherPage || (acted && !filledIn)) push(state, title, url);
    else history.replaceState({ settled: true }, title, url);
    acted = false;
  };
  // Only the entry that the tab was opened with has no state. If the defaults were filled in before this script
  // came, it is a copy of the next one, and Back passes over it.
  if (history.state === null) history.replaceState({}, "");
  addEventListener("popstate", ({ state }) => {
    acted = false;
    if (state === null && !location.hash) history.back();
  });

  // A control whose choices or value the lab changes is a new element. It gets the focus that the old one had.
  const CONTROLS = "input, button, summary, [tabindex='0']";
  const WAIT_MS = 3000;
  const nameOf = (control) => `${control.tagName} ${control.type} ${control.ariaLabel ?? control.textContent}`;
  let held = null;
  addEventListener("focusin", ({ target }) => (held = { control: target, name: nameOf(target) }));
  addEventListener("pointerdown", () => (held = null), true);
  new MutationObserver(() => {
    if (!held || held.control.isConnected || document.activeElement !== document.body) return;
    const isTwin = (control) => nameOf(control) === held.name && control.checkVisibility?.() !== false;
    const twin = [...document.querySelectorAll(CONTROLS)].find(isTwin);
    held.lost ??= performance.now();
    if (performance.now() - held.lost > WAIT_MS) held = null;
    else twin?.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true });
}
