const [{ models, unseen_share, warnings }, mistakes] = data;
const runs = models[0].runs.length;
const labels = [...new Set(models.flatMap((model) => Object.keys(model.types)))].sort();
const FIGURES = { precision: "Precision", recall: "Recall", f1: "F1" };

byId("summary").textContent =
  `Exact spans${runs > 1 ? `, mean ± standard deviation of ${runs} runs` : ""}. ` +
  `${unseen_share.toFixed(0)}% of the test entities have a name unseen in training; “memorise” only looks up the training names.`;
byId("warnings").append(...warnings.map((warning) => element("p", "", warning)));

function figure(figures, key, rivals) {
  if (!figures) return element("td", "", "–");
  const best = key === "f1" && rivals.every((rival) => !rival || rival.f1 <= figures.f1);
  const spread = runs > 1 ? element("span", "faint", ` ±${figures[key + "_sd"].toFixed(1)}`) : "";
  return element("td", best ? "best" : "", figures[key].toFixed(2), spread);
}

const row = (tag, ...cells) => element("tr", "", ...cells.map((cell) => (cell instanceof Node ? cell : element(tag, "", cell))));
const figures = (of, rivals) => Object.keys(FIGURES).map((key) => figure(of, key, rivals));

byId("overall").append(
  row("th", "Model", ...Object.values(FIGURES), "Unseen recall", "Token F1", "Seconds"),
  ...models.map((model) => {
    const seconds = model.runs.reduce((sum, run) => sum + run.seconds, 0) / runs;
    return row("td", model.name, ...figures(model, models), model.unseen_recall?.toFixed(2) ?? "–", model.token_f1.toFixed(2), seconds.toFixed(1));
  }),
);
byId("types").append(
  row("th", "Type", "Model", ...Object.values(FIGURES), "Gold in all runs"),
  ...labels.flatMap((label) => {
    const all = models.map((model) => (Object.hasOwn(model.types, label) ? model.types[label] : null));
    return models.map((model, index) => row("td", index ? "" : label, model.name, ...figures(all[index], all), index ? "" : `${all[0]?.gold ?? 0}`));
  }),
);

function drawn(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

// Models differ in their number of epochs, so each run fills the width.
function chart(title, key, scale, unscale) {
  const lines = models.flatMap((model, index) =>
    model.runs.map(({ curve }) => {
      const known = curve.filter((point) => Number.isFinite(scale(point[key] ?? NaN)));
      return { index, points: known.map((point) => [point.epoch / curve.at(-1).epoch, scale(point[key])]) };
    }),
  );
  const values = lines.flatMap((line) => line.points.map((point) => point[1]));
  if (!values.length) return "";
  const low = values.reduce((a, b) => Math.min(a, b));
  const range = values.reduce((a, b) => Math.max(a, b)) - low || 1;
  const [x, y] = [(share) => 46 + 420 * share, (value) => 210 - (185 * (value - low)) / range];
  const quarters = [0, 0.25, 0.5, 0.75, 1];
  return drawn(
    "svg",
    { viewBox: "0 0 490 245", role: "img", "aria-label": title },
    drawn("text", { x: x(0), y: 12 }, title),
    drawn("text", { x: x(0.5), y: 242, "text-anchor": "middle" }, "share of the run"),
    ...quarters.flatMap((share) => {
      const level = y(low + share * range);
      return [
        drawn("line", { x1: x(0), x2: x(1), y1: level, y2: level }),
        drawn("text", { x: 40, y: level + 4, "text-anchor": "end" }, unscale(low + share * range)),
        drawn("text", { x: x(share), y: 226, "text-anchor": "middle" }, `${100 * share}%`),
      ];
    }),
    ...lines.map(({ index, points }) =>
      drawn("polyline", { stroke: colour(index - 1), points: points.concat(points.slice(-1)).map(([share, value]) => `${x(share)},${y(value)}`).join(" ") }),
    ).filter((line) => line.getAttribute("points")),
  );
}

byId("curves").append(
  chart("Loss for a token", "loss", Math.log, (value) => Math.exp(value).toPrecision(2)),
  chart("Dev F1", "dev_f1", (value) => value, (value) => value.toFixed(0)),
);
models.slice(1).forEach((model, index) => {
  const key = element("span", "", `━ ${model.name}`);
  key.style.color = colour(index);
  byId("legend").append(key);
});

const KINDS = { missed: "Missed", spurious: "Spurious", boundary: "Wrong boundary", type: "Wrong type" };
byId("model").append(...models.map((model, index) => new Option(model.name, index)));
byId("kind").append(new Option("All kinds", ""), ...Object.entries(KINDS).map(([kind, name]) => new Option(name, kind)));
byId("label").append(new Option("All types", ""), ...labels.map((label) => new Option(label, label)));
byId("model").value = models.length - 1;

function showMistakes() {
  const [index, kind, label] = ["model", "kind", "label"].map((id) => byId(id).value);
  const hasLabel = ({ expected, found }) => !label || [...expected, ...found].some((name) => name[1] === label);
  const chosen = mistakes[index].filter((mistake) => (!kind || mistake.kind === kind) && hasLabel(mistake));
  const names = (side, list) => (list.length ? ` · ${side} ${list.map(([name, type]) => `${name} (${type})`).join(", ")}` : "");
  const item = ({ kind, context: [before, at, after], expected, found }) =>
    element("li", "", element("p", "", before, element("mark", "", at), after), element("p", "faint", KINDS[kind] + names("gold", expected) + names("found", found)));
  byId("mistakes").replaceChildren(...chosen.map(item));
  byId("shown").textContent = `${chosen.length} shown, of ${Object.values(models[index].mistake_counts).reduce((a, b) => a + b, 0)}`;
}
byId("filters").addEventListener("change", showMistakes);
showMistakes();
