// Joins the charts and the stage of core/charts/browser to Streamlit. It is served in one module with them.
/* global CONNECTION, PLOTLY, Stage, createChart, element, inked, onPick, saveButtons, showChart, unpack */

// The address follows this long after the last move, and a move that got no reply is sent again after this long.
const SETTLE_MS = 400;
const RESEND_MS = 2000;
// A busy server holds back the other frames. Its visitors ask for them within this long, and not all at once.
const PATIENCE_MS = 20000;

function loadPlotly() {
  window.labPlotly ??= new Promise((resolve, reject) => {
    const onerror = () => {
      window.labPlotly = null;
      reject(new Error("plotly.js did not load"));
    };
    document.head.append(element("script", { src: new URL(PLOTLY, location.href), onload: resolve, onerror }));
  });
  return window.labPlotly;
}

// The page names this module, so plotly.js is ready by the first chart. That chart tries again if this fails.
loadPlotly().catch(() => {});

// Streamlit can run a component's updates out of order.
export function isNewest(holder, { version }) {
  if (version < holder.version) return false;
  holder.version = version;
  return true;
}

function loneChart(parent) {
  const chart = createChart();
  parent.append(element("div", { className: "lab-lone" }, chart, saveButtons(chart)));
  onPick(chart, (point) => chart.send("pick", point));
  return chart;
}

export async function plot({ data, parentElement, setTriggerValue }) {
  const chart = parentElement.querySelector(".lab-plot") ?? loneChart(parentElement);
  if (!isNewest(chart, data)) return;
  chart.send = setTriggerValue;
  chart.ariaLabel = data.title;
  chart.ariaBusy = true;
  chart.style.height = `${data.height}px`;
  chart.classList.toggle("waiting", !data.figure);
  chart.classList.toggle("picks", data.picks);
  await loadPlotly();
  if (data.figure && isNewest(chart, data)) {
    showChart(chart, data.version, (colour) => inked(data.figure, colour), data.title);
  }
}

// Tells the server of a value that the browser changes first, once the hand is still and the socket is up.
export class Reporter {
  constructor(root, value, busy) {
    Object.assign(this, { root, value, busy });
  }

  moved(wait) {
    this.move = Math.random();
    this.reportIn(wait);
  }

  reportIn(wait) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (!this.move || !this.root.isConnected) return;
      const up = document.querySelector(CONNECTION.element).getAttribute(CONNECTION.attribute) === CONNECTION.up;
      const ready = up && !this.busy();
      if (ready) this.report();
      this.reportIn(ready ? RESEND_MS : SETTLE_MS);
    }, wait);
  }

  report(more) {
    this.send("act", { ...(this.move && { move: this.move, value: this.value() }), ...more });
  }

  // The server's value counts only once it has heard of the last move here.
  settledBy(move) {
    if (move === this.move) this.move = null;
    return !this.move;
  }
}

// A stage is two components, so that a new position does not bring the frames with it again. They meet here.
const lines = new Map();

class Line {
  static to(key) {
    return lines.get(key) ?? lines.set(key, new Line()).get(key);
  }

  attach(parent) {
    if (this.stage?.root.parentElement === parent) return;
    const stage = (this.stage = new Stage(parent));
    stage.value = this.value;
    this.loaded = null;
    // While rounds arrive, the other frames come only once they are asked for.
    const behind = () => stage.root.classList.contains("behind");
    const busy = () => (stage.playing || stage.root.querySelector(":active")) && !behind();
    const reporter = (this.reporter = new Reporter(stage.root, () => stage.value, busy));
    reporter.send = (...message) => this.send(...message);
    for (const name of ["pointerenter", "focus"]) stage.slider.addEventListener(name, () => this.askForMore());
    stage.root.addEventListener("step", () => reporter.moved(behind() ? 0 : SETTLE_MS));
    for (const name of ["pick", "switch"]) {
      stage.root.addEventListener(name, ({ detail }) => reporter.report({ [name]: detail }));
    }
  }

  askForMore() {
    clearTimeout(this.timer);
    const { root, steps } = this.stage;
    const lacking = root.isConnected && steps && Object.keys(steps.frames).length < steps.values.length;
    if (lacking && this.settled) this.reporter.report({ more: true });
  }

  hear({ value, move }) {
    this.value = value;
    if (this.reporter?.settledBy(move) && !this.stage.playing) this.stage.show(value);
  }
}

export function position({ data, setTriggerValue }) {
  const line = Line.to(data.key);
  line.send = setTriggerValue;
  if (isNewest((line.heard ??= {}), data)) line.hear(data);
}

export async function frames({ data, parentElement }) {
  const line = Line.to(data.key);
  line.attach(parentElement);
  const { stage } = line;
  if (!isNewest(stage, data) || line.loaded === data.version) return;
  line.loaded = data.version;
  if (!data.packed) return stage.wait(data.banner, data.looks.layout);
  stage.root.ariaBusy = true;
  const [steps] = await Promise.all([unpack(data.packed), loadPlotly()]);
  if (!isNewest(stage, data)) return;
  if (!steps.values.includes(stage.value)) [line.reporter.move, stage.value] = [null, line.value];
  stage.load(steps, data.looks);
  stage.root.ariaBusy = false;
  line.settled = data.settled;
  clearTimeout(line.timer);
  line.timer = setTimeout(() => line.askForMore(), PATIENCE_MS * (0.3 + 0.7 * Math.random()));
}
