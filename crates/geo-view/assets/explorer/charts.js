// Drawing and saving SVG. Charts are styled by attributes alone, so that they look the same outside the page.
const CHART_FONT = "Arial, 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif";
const SAVED_WIDTH = 920;
const SOFT = { "fill-opacity": 0.7, "font-size": 12 };
const ruler = document.createElement("canvas").getContext("2d");

function shape(tag, attributes, ...children) {
  const made = withAttributes(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  made.append(...children);
  return made;
}

function drawing(width, height, children) {
  const frame = { width, height, viewBox: `0 0 ${width} ${height}` };
  return shape("svg", { ...frame, "font-family": CHART_FONT, "font-size": 13, fill: "currentColor" }, ...children);
}

// `y` is the middle of the line; not every drawing program honours `dominant-baseline`.
const caption = (x, y, text, attributes = {}) => shape("text", { x, y: y + 4.5, ...attributes }, text);

function textWidth(text, font = "13px") {
  ruler.font = `${font} ${CHART_FONT}`;
  return Math.ceil(ruler.measureText(text).width);
}

const widest = (texts, limit) => Math.min(limit, Math.max(0, ...texts.map((text) => textWidth(text))));

function shortened(text, width, font) {
  if (textWidth(text, font) <= width) return text;
  const letters = [...text].slice(0, Math.ceil(width / 3));
  while (letters.length && textWidth(`${letters.join("")}…`, font) > width) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

// A part of a chart that answers the pointer and the keyboard.
function hotspot(className, key, label, onClick, ...children) {
  const attributes = { class: `hotspot ${className}`, role: "button", tabindex: -1, "aria-label": label };
  const made = keyed(key, shape("g", attributes, shape("title", {}, label), ...children));
  made.onclick = onClick;
  return made;
}

// Invisible, but it widens what can be clicked and shows the hover.
const hitBox = (x, y, width, height) => shape("rect", { class: "hit", x, y, width, height, rx: 4, fill: "none" });

// A chart is one tab stop, and the arrow keys move within it: up and down keep to a column, if it has columns.
function steerByKeys(chart) {
  const spots = [...chart.querySelectorAll(".hotspot")];
  spots[0]?.setAttribute("tabindex", 0);
  chart.onkeydown = (event) => {
    const { target, key } = event;
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[key];
    if (step) {
      const vertical = key === "ArrowUp" || key === "ArrowDown";
      const line = vertical ? spots.filter((spot) => spot.dataset.column === target.dataset.column) : spots;
      const next = line[line.indexOf(target) + step] ?? target;
      for (const spot of spots) spot.setAttribute("tabindex", spot === next ? 0 : -1);
      next.focus();
    } else if (key === "Enter" || key === " ") target.onclick?.();
    else return;
    event.preventDefault();
  };
}

const chartWidth = () => Math.max(260, byId("view").clientWidth - 34);

// `draw` takes a width: the card's on the page, and a fixed one when saving.
function chartCard(title, note, draw, { controls = [], legend = [] } = {}) {
  const chart = draw(chartWidth());
  steerByKeys(chart);
  return card("chart", title, note, saveButton(title, draw, legend), ...controls, element("div", "canvas", chart));
}

function saveButton(title, draw, legend = []) {
  const made = button("link save", () => saveChart(title, draw(SAVED_WIDTH), legend), words.save);
  return withAttributes(made, { "aria-label": words.saveChart(title) });
}

// Pairs of words and a colour (or null), flowing over as many lines as they need.
function legendRows(legend, width) {
  let [x, y] = [0, 0];
  const keys = legend.flatMap(([label, tint]) => {
    const text = shortened(label, width - 20);
    const span = textWidth(text) + 16;
    if (x && x + span > width) [x, y] = [0, y + 22];
    const key = [caption(x + (tint ? 16 : 0), y + 10, text)];
    if (tint) key.push(shape("circle", { cx: x + 5, cy: y + 10, r: 5, fill: tint }));
    x += span + 20;
    return key;
  });
  return { keys, height: legend.length ? y + 28 : 0 };
}

// The file says what it shows and which filters made it, since it will be seen without the page.
function saveChart(title, chart, legend) {
  for (const hit of chart.querySelectorAll(".hit")) hit.remove();
  for (const spot of chart.querySelectorAll(".hotspot")) {
    for (const attribute of ["role", "tabindex", "data-key"]) spot.removeAttribute(attribute);
  }
  const scope = [words.paperCount(selection.papers.length), ...activeFilters().map(({ label }) => label)].join(" · ");
  const width = Math.max(Number(chart.getAttribute("width")), textWidth(title, "bold 17px"), textWidth(scope, "12px"));
  const { keys, height: legendHeight } = legendRows(legend, width);
  const height = Number(chart.getAttribute("height")) + legendHeight + 96;
  const file = drawing(width + 48, height, [
    shape("title", {}, title),
    shape("rect", { width: width + 48, height, fill: "#fff" }),
    caption(24, 30, title, { "font-size": 17, "font-weight": "bold" }),
    caption(24, 52, scope, SOFT),
    shape("g", { transform: "translate(24 72)" }, ...keys),
    shape("g", { transform: `translate(24 ${72 + legendHeight})` }, ...chart.childNodes),
  ]);
  file.setAttribute("color", "#1f2428");
  // Names taken from PDFs can hold control characters, which XML forbids.
  const text = new XMLSerializer().serializeToString(file).replace(/[\0-\x08\v\f\x0e-\x1f\ufffe\uffff]/g, " ");
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  link.download = `${[...title.replace(/[^\p{L}\p{N}]+/gu, "-")].slice(0, 60).join("")}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Grid lines and labels for values over years, with the scales that place a value on them.
function yearAxes(years, largest, width, height, format = number) {
  const roughStep = Math.max(1, largest / (height > 200 ? 5 : 3));
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= roughStep);
  const ceiling = Math.max(1, Math.ceil(largest / step)) * step;
  const left = textWidth(format(ceiling), "12px") + 10;
  const band = (width - left) / years.length;
  const x = (position) => left + band * (position + 0.5);
  const y = (value) => 10 + (height - 36) * (1 - value / ceiling);

  const marks = [];
  for (let value = 0; value <= ceiling; value += step) {
    const line = { x1: left, x2: width, y1: y(value), y2: y(value) };
    marks.push(shape("line", { ...line, stroke: "currentColor", "stroke-opacity": value ? 0.1 : 0.35 }));
    marks.push(caption(left - 8, y(value), format(value), { ...SOFT, "text-anchor": "end" }));
  }
  const every = [1, 2, 5, 10, 20].find((count) => count * band >= 38) ?? 50;
  years.forEach((year, position) => {
    if ((years[0] + position) % every) return;
    marks.push(
      caption(Math.min(x(position), width - 15), height - 11, `${year}`, { ...SOFT, "text-anchor": "middle" }),
    );
  });
  return { marks, x, y, band };
}
