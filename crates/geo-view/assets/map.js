const LINE = 15;
const GRAIN = 5;
const canvas = byId("map");
const pen = canvas.getContext("2d");
const hidden = new Set();
const key = (text) => text.normalize("NFKC").trim().toLowerCase().replace(/[\s-]+/g, "_");
const tint = (label) => (label === null ? "#6b737a" : colour(data.labels.indexOf(label)));
const points = data.points.map((point) => ({ ...point, key: key(point.word), tint: tint(point.label) }));

let view = { x: 0.5, y: 0.5, zoom: 1 };
let matches = [];
let hovered;

const scales = () => [(canvas.clientWidth - 140) * view.zoom, (canvas.clientHeight - 50) * view.zoom];

function onScreen() {
  const [across, down] = scales();
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  for (const point of points) {
    point.x = width / 2 + (point.at[0] - view.x) * across;
    point.y = height / 2 + (point.at[1] - view.y) * down;
  }
  return points.filter(({ x, y, label }) => x > 0 && y > 0 && x < width && y < height && !hidden.has(label));
}

// Takes the squares under a name, if they are all free.
function takeRoom(taken, left, top, width) {
  const squares = [];
  for (let x = Math.floor(left / GRAIN); x * GRAIN < left + width + 2; x++) {
    for (let y = Math.floor(top / GRAIN); y * GRAIN < top + LINE - 2; y++) {
      if (taken.has(x * 4096 + y)) return false;
      squares.push(x * 4096 + y);
    }
  }
  for (const square of squares) taken.add(square);
  return true;
}

function draw() {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `13px ${getComputedStyle(document.body).fontFamily}`;
  pen.textBaseline = "top";
  pen.strokeStyle = "#fff";
  pen.lineWidth = 3;
  pen.lineJoin = "round";

  const shown = onScreen();
  pen.globalAlpha = 0.55;
  for (const point of shown) {
    pen.fillStyle = point.tint;
    pen.beginPath();
    pen.arc(point.x, point.y, 2.5, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.globalAlpha = 1;
  const marked = new Set([hovered, ...matches]);
  const taken = new Set();
  for (const point of [...shown.filter((p) => marked.has(p)), ...shown.filter((p) => !marked.has(p))]) {
    const { x, y, word } = point;
    const width = (point.width ??= pen.measureText(word).width);
    const corners = [[x + 5, y - 7], [x - 5 - width, y - 7], [x - width / 2, y - 4 - LINE], [x - width / 2, y + 5]];
    const corner = corners.find(([left, top]) => left > 0 && left + width < canvas.clientWidth && takeRoom(taken, left, top, width));
    if (!corner) continue;
    if (marked.has(point)) {
      pen.fillStyle = "#ffe680";
      pen.fillRect(corner[0] - 2, corner[1] - 2, width + 4, LINE + 2);
    } else {
      pen.strokeText(word, ...corner);
    }
    pen.fillStyle = point.tint;
    pen.fillText(word, ...corner);
  }
}

// The point under (x, y), measured from the middle, stays where it is.
function zoom(factor, x = 0, y = 0) {
  const before = scales();
  view.zoom = Math.min(500, Math.max(0.5, view.zoom * factor));
  const after = scales();
  view.x += x / before[0] - x / after[0];
  view.y += y / before[1] - y / after[1];
  draw();
}

function search() {
  const typed = key(byId("search").value);
  matches = typed ? points.filter((point) => point.key.includes(typed)) : [];
  const best = matches.find((point) => point.key === typed) ?? matches[0];
  if (best) view = { x: best.at[0], y: best.at[1], zoom: Math.max(view.zoom, Math.sqrt(points.length / 120)) };
  hovered = best;
  byId("words").replaceChildren(...matches.slice(0, 12).map((point) => new Option(point.word)));
  byId("status").textContent = typed ? `${matches.length} / ${points.length}` : `${points.length} words · 词`;
  draw();
}

for (const label of [...data.labels, null].filter((label) => points.some((point) => point.label === label))) {
  const button = element("button", "plain", `● ${label ?? "other · 其他"}`);
  button.style.setProperty("--colour", tint(label));
  button.setAttribute("aria-pressed", true);
  button.onclick = () => {
    if (!hidden.delete(label)) hidden.add(label);
    button.setAttribute("aria-pressed", !hidden.has(label));
    draw();
  };
  if (data.labels.length > 0) byId("legend").append(button);
}

canvas.onwheel = (event) => {
  event.preventDefault();
  const factor = Math.exp(-Math.sign(event.deltaY) * Math.min(0.25, Math.abs(event.deltaY) / 60));
  zoom(factor, event.offsetX - canvas.clientWidth / 2, event.offsetY - canvas.clientHeight / 2);
};
canvas.onpointerdown = (event) => canvas.setPointerCapture(event.pointerId);
canvas.onpointermove = (event) => {
  if (event.buttons) {
    view.x -= event.movementX / scales()[0];
    view.y -= event.movementY / scales()[1];
  } else {
    const under = onScreen().find(({ x, y }) => Math.hypot(x - event.offsetX, y - event.offsetY) < 5);
    if (under === hovered) return;
    hovered = under;
  }
  draw();
};
byId("in").onclick = () => zoom(1.6);
byId("out").onclick = () => zoom(1 / 1.6);
byId("all").onclick = () => {
  view = { x: 0.5, y: 0.5, zoom: 1 };
  draw();
};
byId("search").oninput = search;
new ResizeObserver(draw).observe(canvas);
search();
