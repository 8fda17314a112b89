// One Plotly chart that follows the page's theme and width, and can be saved.
/* global INK, STYLE, WORDS */

// In pixels: the least size of a saved chart, and the room for its title.
const SAVED = { width: 640, height: 360, title: 36 };

document.head.append(element("style", { textContent: STYLE }));

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A figure's JSON, with its ink in the given colour.
export function inked(json, colour) {
  return JSON.parse(json.replaceAll(`"${INK}"`, JSON.stringify(colour)));
}

export function createChart() {
  const chart = element("div", { className: "lab-plot", role: "img", ariaBusy: "true" });
  const sizes = new ResizeObserver(() => drawChart(chart));
  sizes.observe(chart);
  // Streamlit gives no signal when the theme changes or a component leaves the page.
  const timer = setInterval(() => {
    if (chart.isConnected) return drawChart(chart);
    clearInterval(timer);
    sizes.disconnect();
    window.Plotly?.purge(chart);
  }, 500);
  return chart;
}

// `figure` takes a colour of ink, and returns data and layout. Figures with the same `id` are the same.
// `marker` is an upright line, as a Plotly shape. It is kept apart, because moving it needs no new drawing.
export function showChart(chart, id, figure, title, marker) {
  chart.wanted = { id, figure, marker };
  chart.ariaLabel = title;
  drawChart(chart);
  placeMarker(chart);
}

function placeMarker(chart) {
  const { marker } = chart.wanted;
  const area = marker && chart.querySelector(".nsewdrag");
  if (!area) return chart.marker?.remove();
  chart.marker ??= element("div", { className: "lab-marker" });
  if (!chart.marker.isConnected) chart.append(chart.marker);
  const [left, top, width, height] = ["x", "y", "width", "height"].map((name) => Number(area.getAttribute(name)));
  const [low, high] = chart.layout.xaxis.range;
  const across = left + (width * (marker.x0 - low)) / (high - low);
  chart.marker.style.cssText = `left: ${across}px; top: ${top}px; height: ${height}px`;
}

// A first drawing is slow, so new charts take turns, and each is painted before the next is begun.
const turns = { waiting: new Set(), taken: false };

function takeTurn(chart) {
  if (turns.taken) return !turns.waiting.add(chart);
  turns.taken = true;
  requestAnimationFrame(() =>
    setTimeout(() => {
      const waiting = [...turns.waiting];
      Object.assign(turns, { waiting: new Set(), taken: false });
      waiting.forEach(drawChart);
    }),
  );
  return true;
}

function drawChart(chart) {
  const { clientWidth: width, clientHeight: height, wanted } = chart;
  if (!wanted || !width || !window.Plotly || (!chart.drawn && !takeTurn(chart))) return;
  const colour = getComputedStyle(chart).color;
  const state = `${width} ${height} ${colour} ${wanted.id}`;
  if (state !== chart.drawn) {
    chart.drawn = state;
    const { data, layout, frames } = wanted.figure(colour);
    // A figure that cannot shrink to a phone scrolls sideways.
    const least = layout.meta?.least_width ?? 0;
    chart.style.overflowX = least > width ? "auto" : "hidden";
    if (least > width) chart.tabIndex = 0;
    const sized = { ...layout, width: Math.max(width, least), height };
    const config = { displayModeBar: false, showTips: false };
    window.Plotly.react(chart, { data, layout: sized, frames, config }).then(() => {
      placeMarker(chart);
      chart.dispatchEvent(new Event("lab-drawn", { bubbles: true }));
    });
  }
  chart.ariaBusy = chart.classList.contains("waiting");
}

// Where the pointer is, in the units of the first axes.
export function pointAt(chart, { clientX, clientY }) {
  const area = chart.querySelector(".nsewdrag")?.getBoundingClientRect();
  if (!area) return null;
  const across = (clientX - area.left) / area.width;
  const up = (area.bottom - clientY) / area.height;
  const along = ({ range }, share) => range && range[0] + share * (range[1] - range[0]);
  const inside = Math.min(across, up) >= 0 && Math.max(across, up) <= 1;
  return { x: along(chart.layout.xaxis, across), y: along(chart.layout.yaxis, up), inside, area };
}

// While the chart has the class "picks", `pick` gets the place of a click, and the row under it.
export function onPick(chart, pick) {
  chart.addEventListener("pointerover", () => {
    if (!chart.on || chart.listens) return;
    chart.listens = true;
    chart.on("plotly_hover", ({ points }) => (chart.hovered = points[0]));
  });
  chart.addEventListener("click", (event) => {
    const point = chart.classList.contains("picks") && pointAt(chart, event);
    if (point?.inside) pick({ x: point.x, y: point.y, row: chart.hovered?.customdata });
  });
}

export function saveButtons(chart) {
  const button = (format) => {
    const words = { textContent: format.toUpperCase(), ariaLabel: WORDS[format], title: WORDS[format] };
    return element("button", { type: "button", ...words, onclick: () => save(chart, format) });
  };
  return element("span", { className: "lab-save" }, button("png"), button("svg"));
}

// With its title, dark on white whatever the theme, so that it can be put on any slide.
function save(chart, format) {
  if (!chart.drawn) return;
  const { data, layout } = chart.wanted.figure(INK);
  const text = element("span", { textContent: chart.ariaLabel }).innerHTML;
  const title = { text, x: 0.01, y: 1, yanchor: "top", pad: { t: 12 } };
  const margin = { ...layout.margin, t: (layout.margin?.t ?? 0) + SAVED.title };
  const { width, height } = chart.layout;
  const size = { width: Math.max(width, SAVED.width), height: Math.max(height, SAVED.height) + SAVED.title };
  const shapes = [...(layout.shapes ?? []), chart.wanted.marker].filter(Boolean);
  const filename = chart.ariaLabel.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
  // A picture cannot use the page's web font, so its labels are measured in one that it has.
  const font = { ...layout.font, family: "Arial, sans-serif" };
  const figure = { data, layout: { ...layout, font, title, margin, shapes, paper_bgcolor: "white" } };
  window.Plotly.downloadImage(figure, { format, filename, ...size, scale: format === "png" ? 2 : 1 });
}
