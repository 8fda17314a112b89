// A slider, and the banner, numbers, charts and text that follow it. The frames come from core/charts/steps.py.
/* global WORDS, createChart, element, inked, onPick, pointAt, saveButtons, showChart */

// Play takes about this long in all, but no step is too quick to see or slow enough to look stuck.
const PLAY_MS = { whole: 8000, least: 140, most: 700 };

export async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  const text = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text();
  const [steps, pieces] = text.split("\n");
  const byColour = {};
  return { ...JSON.parse(steps), id: Math.random(), pieces: (colour) => (byColour[colour] ??= inked(pieces, colour)) };
}

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// An element whose text is in its first child, and for which `keepRoom` can be called.
function roomy(tag, properties) {
  return element(tag, properties, element("span"));
}

// The style sheet keeps room for the longest text, so that nothing moves under the hand.
function keepRoom(node, texts) {
  node.dataset.longest = texts.reduce((longest, text) => (text.length > longest.length ? text : longest), "");
}

// Has `count` children, and returns them.
function filled(parent, count, make) {
  while (parent.children.length > count) parent.lastChild.remove();
  while (parent.children.length < count) parent.append(make(parent.children.length));
  return [...parent.children];
}

// It tells of what the visitor does by the events "step", "pick" and "switch" on `root`.
export class Stage {
  constructor(parent) {
    this.banner = element("div", { className: "lab-answer", role: "status" }, roomy("strong"), roomy("span"));
    this.play = element("button", { type: "button", textContent: WORDS.play, onclick: () => this.togglePlay() });
    this.slider = element("input", { type: "range", min: 0, max: 0, step: 1, disabled: true });
    this.label = element("span");
    this.name = roomy("b", { ariaHidden: "true" });
    this.numbers = element("dl", { className: "lab-numbers" });
    this.figures = element("div", { className: "lab-figures" });
    this.text = element("div", { className: "lab-stage-text" });
    const slider = element("label", {}, element("span", {}, this.label, " ", this.name), this.slider);
    const stepper = element("div", { className: "lab-stepper" }, this.play, slider, this.numbers);
    this.root = element("div", { className: "lab-stage" }, this.banner, stepper, this.figures, this.text);
    parent.append(this.root);
    this.looks = { picks: [], switches: {} };
    this.slider.addEventListener("input", () => this.moveByHand(this.slider.valueAsNumber));
    // A clicker sends these, and means the next slide.
    this.slider.addEventListener("keydown", (event) => event.key.startsWith("Page") && event.preventDefault());
    const timer = setInterval(() => (this.root.isConnected ? this.measure() : clearInterval(timer)), 500);
  }

  // For a layout that fills the rest of the first screen.
  measure() {
    let top = 0;
    for (let node = this.root; node; node = node.offsetParent) top += node.offsetTop;
    this.root.style.setProperty("--top", `${top}px`);
  }

  tell(name, detail) {
    this.root.dispatchEvent(new CustomEvent(name, { detail }));
  }

  get position() {
    return this.steps?.values.indexOf(this.value) ?? -1;
  }

  load(steps, looks = {}) {
    this.steps = steps;
    this.looks = { picks: [], switches: {}, ...looks };
    this.root.className = `lab-stage ${looks.layout ?? ""}`;
    this.measure();
    this.root.dataset.columns = steps.columns;
    this.root.style.setProperty("--columns", steps.columns);
    this.slider.closest(".lab-stepper").hidden = !steps.label;
    this.slider.max = steps.values.length - 1;
    this.slider.disabled = this.play.disabled = steps.values.length < 2;
    this.slider.ariaLabel = this.label.textContent = steps.label;
    const frames = Object.values(steps.frames);
    keepRoom(this.name, steps.names);
    keepRoom(this.banner.firstChild, frames.map((frame) => frame.banner?.label ?? ""));
    keepRoom(this.banner.lastChild, frames.map((frame) => frame.banner?.text ?? ""));
    filled(this.figures, frames[0].charts.length, (c) => this.createFigure(c)).forEach((cell, c) => {
      const { heading, caption, chart, views } = cell.parts;
      setText(heading, steps.headings[c] ?? "");
      keepRoom(caption, frames.map((frame) => frame.charts[c].caption));
      chart.classList.remove("waiting");
      chart.classList.toggle("picks", this.looks.picks.includes(c));
      this.showSwitch(views, this.looks.switches[c]);
    });
    this.show(this.value);
  }

  // Until there is a result. The last charts stay, dimmed.
  wait(banner, layout) {
    this.pause();
    this.steps = null;
    this.root.className = `lab-stage waiting ${layout}`;
    this.measure();
    this.slider.disabled = this.play.disabled = true;
    this.showBanner(banner);
    for (const { parts } of this.figures.children) {
      parts.chart.classList.add("waiting");
      parts.chart.ariaBusy = true;
    }
  }

  show(value) {
    this.value = value;
    const { steps, position } = this;
    if (position < 0) return;
    this.slider.value = position;
    this.slider.ariaValueText = steps.names[position];
    setText(this.name.firstChild, steps.names[position]);
    const frame = steps.frames[position];
    this.root.classList.toggle("behind", !frame);
    if (!frame) return;
    this.showBanner(frame.banner);
    const term = () => element("div", {}, element("dt"), element("dd"));
    filled(this.numbers, frame.numbers.length, term).forEach((node, n) => {
      [node.firstChild.textContent, node.lastChild.textContent, node.title] = frame.numbers[n];
    });
    filled(this.text, frame.text.length, () => element("p")).forEach((node, p) => setText(node, frame.text[p]));
    frame.charts.forEach((chart, c) => this.showFigure(this.figures.children[c].parts, chart));
  }

  showBanner(banner) {
    this.banner.hidden = !banner;
    if (!banner) return;
    this.banner.className = `lab-answer ${banner.tone}`;
    setText(this.banner.firstChild.firstChild, `${banner.label} `);
    setText(this.banner.lastChild.firstChild, banner.text);
  }

  createFigure(c) {
    const chart = createChart();
    const [title, about, caption] = [element("strong"), element("p"), roomy("div", { className: "lab-caption" })];
    const heading = element("p", { className: "lab-stage-heading" });
    const views = element("span", { className: "lab-switch" });
    const summary = element("summary", { textContent: "?", ariaLabel: WORDS.about, title: WORDS.about });
    const help = element("details", { className: "lab-about", name: "about" }, summary, about);
    help.addEventListener("focusout", () => (help.open = false));
    const top = element("figcaption", {}, title, help, views, saveButtons(chart));
    onPick(chart, (point) => this.tell("pick", { chart: c, point }));
    this.followPointer(chart);
    const cell = element("div", {}, heading, element("figure", {}, top, chart, caption));
    return Object.assign(cell, { parts: { heading, title, about, views, chart, caption } });
  }

  showFigure(parts, { title, about, caption, data, layout, marker }) {
    const { pieces, id, scale } = this.steps;
    const plain = pieces(getComputedStyle(parts.chart).color);
    setText(parts.title, title);
    setText(parts.about, plain[about]);
    setText(parts.caption.firstChild, caption);
    parts.chart.style.setProperty("--own-height", `${plain[layout.height] * scale}px`);
    parts.chart.classList.toggle("steps", Boolean(plain[layout.meta]?.places));
    const figure = (colour) => ({
      data: data.map((piece) => ({ ...pieces(colour)[piece] })),
      layout: Object.fromEntries(Object.entries(layout).map(([name, piece]) => [name, pieces(colour)[piece]])),
    });
    showChart(parts.chart, `${id} ${data} ${Object.values(layout)}`, figure, title, marker);
  }

  showSwitch(parent, { key, options, value } = { options: [] }) {
    filled(parent, options.length, () => element("button", { type: "button" })).forEach((button, n) => {
      const [option, label] = options[n];
      setText(button, label);
      button.ariaPressed = option === value;
      button.onclick = () => this.tell("switch", { key, value: option });
    });
  }

  followPointer(chart) {
    const follow = (event) => {
      const { x } = pointAt(chart, event);
      const distances = chart.layout.meta.places.map((place) => Math.abs(place - x));
      this.moveByHand(distances.indexOf(Math.min(...distances)));
    };
    chart.addEventListener("pointerdown", (event) => {
      if (event.button || !this.steps || !chart.layout?.meta?.places || !pointAt(chart, event)?.inside) return;
      chart.setPointerCapture(event.pointerId);
      // A finger may be about to scroll the page.
      if (event.pointerType !== "touch") follow(event);
    });
    for (const name of ["pointermove", "pointerup"]) {
      chart.addEventListener(name, (event) => {
        if (this.steps && chart.layout?.meta?.places && chart.hasPointerCapture(event.pointerId)) follow(event);
      });
    }
  }

  move(position) {
    if (position === this.position) return;
    this.show(this.steps.values[position]);
    this.tell("step");
  }

  moveByHand(position) {
    this.pause();
    this.pausedAt = null;
    this.move(position);
  }

  togglePlay() {
    if (this.playing) return this.pause();
    const { values, backwards } = this.steps;
    const pace = Math.min(Math.max(PLAY_MS.whole / values.length, PLAY_MS.least), PLAY_MS.most);
    this.playing = setInterval(() => {
      if (!this.root.isConnected) return this.pause();
      if (!this.steps.frames[this.position]) return;
      const next = this.position + (backwards ? -1 : 1);
      if (next in this.steps.values) return this.move(next);
      this.pause();
      this.pausedAt = null;
    }, pace);
    this.play.textContent = WORDS.pause;
    if (this.pausedAt !== this.value) this.move(backwards ? values.length - 1 : 0);
  }

  pause() {
    if (!this.playing) return;
    clearInterval(this.playing);
    this.playing = null;
    this.pausedAt = this.value;
    this.play.textContent = WORDS.play;
  }
}

// For a page with no server.
export async function standAlone(parent, packed, value, layout) {
  const steps = await unpack(packed);
  const stage = new Stage(parent);
  stage.value = value;
  stage.load(steps, { layout });
}
