function loadPlotly(path) {
  window.labPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: new URL(path, location.href) });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      window.labPlotly = null;
      reject(new Error("plotly.js did not load"));
    };
    document.head.append(script);
  });
  return window.labPlotly;
}

// Draws the latest data, unless it is on screen already in the present theme and width.
async function draw(chart) {
  const Plotly = await loadPlotly(chart.wanted.library);
  const { figure, ink, height } = chart.wanted;
  const width = chart.clientWidth;
  const colour = getComputedStyle(chart).color;
  const state = `${width} ${height} ${colour} ${figure}`;
  if (!figure || !width || state === chart.drawn) return;
  chart.drawn = state;
  const { data, layout, frames } = JSON.parse(figure, (_, value) => (value === ink ? colour : value));
  const config = { displayModeBar: false, showTips: false };
  // A figure that cannot shrink to a phone scrolls sideways.
  const least = layout.meta?.least_width ?? 0;
  chart.style.overflowX = least > width ? "auto" : "hidden";
  Object.assign(layout, { width: Math.max(width, least), height });
  await Plotly.react(chart, { data, layout, frames: frames ?? [], config });
}

function clickedPoint(chart, event) {
  const area = chart.querySelector(".nsewdrag")?.getBoundingClientRect();
  if (!area) return null;
  const across = (event.clientX - area.left) / area.width;
  const up = (area.bottom - event.clientY) / area.height;
  if (Math.min(across, up) < 0 || Math.max(across, up) > 1) return null;
  const along = ({ range }, share) => range[0] + share * (range[1] - range[0]);
  const row = chart.hovered?.customdata;
  return { x: along(chart.layout.xaxis, across), y: along(chart.layout.yaxis, up), row };
}

function create(parent) {
  const chart = Object.assign(document.createElement("div"), { className: "lab-plot", role: "img" });
  parent.append(chart);
  const sizes = new ResizeObserver(() => draw(chart));
  sizes.observe(chart);
  // Streamlit gives no signal when the theme changes or a component leaves the page.
  const timer = setInterval(() => {
    if (chart.isConnected) return draw(chart);
    clearInterval(timer);
    sizes.disconnect();
    window.Plotly?.purge(chart);
  }, 500);
  chart.addEventListener("click", (event) => {
    const point = chart.wanted.picks && clickedPoint(chart, event);
    if (point) chart.pick(point);
  });
  return chart;
}

export default async function ({ data, parentElement, setTriggerValue }) {
  const chart = parentElement.querySelector(".lab-plot") ?? create(parentElement);
  if (data.version < chart.wanted?.version) return;
  chart.wanted = data;
  chart.pick = (point) => setTriggerValue("pick", point);
  chart.ariaLabel = data.title;
  chart.style.height = `${data.height}px`;
  chart.classList.toggle("waiting", !data.figure);
  chart.classList.toggle("picks", data.picks);
  await draw(chart);
  if (data.picks && chart.on && !chart.listens) {
    chart.listens = true;
    chart.on("plotly_hover", ({ points }) => (chart.hovered = points[0]));
  }
}
