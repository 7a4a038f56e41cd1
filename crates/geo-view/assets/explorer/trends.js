// Chosen entities, year by year.
const MOST_SERIES = 8;
// Until the reader chooses, the series are the leaders under the filters.
const trendState = { chosen: null, measure: "count" };

const withSeries = (chosen, node) => [...new Set([...chosen, node])].slice(-MOST_SERIES);

function openTrend(node) {
  if (!selection.shows(node)) setFilters({ type: null });
  trendState.chosen = withSeries(trendState.chosen ?? [], node);
  openView("trends");
}

function pointSubject(node, year) {
  return () => {
    const marks = withParts(node);
    return {
      title: `${nameWithin(node)} · ${year}`,
      marks,
      papers: papersNaming(marks, selection.byYear.get(year) ?? []),
    };
  };
}

// A year without papers has a count of 0, but no share.
function trendPoints(node, years) {
  const byYear = groupBy(papersNaming(withParts(node), selection.papers), (paper) => paper.year);
  let total = 0;
  return years.flatMap((year, position) => {
    const count = byYear.get(year)?.length ?? 0;
    const all = selection.byYear.get(year)?.length ?? 0;
    if (trendState.measure === "count") return { year, position, count, value: count, label: words.paperCount(count) };
    total += count;
    if (trendState.measure === "total")
      return { year, position, count, value: total, label: `${number(total)} (+${number(count)})` };
    const value = (100 * count) / all;
    return all ? { year, position, count, value, label: `${value.toFixed(1)}% (${words.papersOf(count, all)})` } : [];
  });
}

function trendChart(chosen, width) {
  const years = yearAxis();
  const series = chosen.map((node) => trendPoints(node, years));
  const height = width < 500 ? 300 : 440;
  const format = trendState.measure === "share" ? (value) => `${value}%` : number;
  const { marks, x, y, band } = yearAxes(
    years,
    Math.max(...series.flat().map(({ value }) => value)),
    width,
    height,
    format,
  );
  const lines = series.map((points, index) => {
    const [node, tint] = [chosen[index], colour(index)];
    const corners = points.map(({ position, value }) => `${x(position)},${y(value)}`).join(" ");
    const line = shape("polyline", {
      points: corners,
      fill: "none",
      stroke: tint,
      "stroke-width": 2,
      "stroke-linejoin": "round",
    });
    const dots = points
      .filter(({ count }) => count)
      .map(({ year, position, value, label }) => {
        const [cx, cy] = [x(position), y(value)];
        const parts = [
          hitBox(cx - 9, cy - 9, 18, 18),
          shape("circle", { cx, cy, r: band < 16 ? 2.2 : 3.5, fill: tint }),
        ];
        const read = () => showDetail(pointSubject(node, year));
        const dot = hotspot(
          "point",
          `point-${node.index}-${year}`,
          `${nameWithin(node)}, ${year}: ${label}`,
          read,
          ...parts,
        );
        return withAttributes(dot, { "data-column": year });
      });
    return shape("g", { class: "series" }, line, ...dots);
  });
  return drawing(width, height, [...marks, ...lines]);
}

function trendsView() {
  if (!yearAxis().length) return [notice(words.noYears)];
  const leaders = selection.byType.get(selection.types.find((type) => selection.byType.has(type))) ?? [];
  const kept = trendState.chosen ?? leaders.slice(0, 3);
  const chosen = kept.filter(selection.shows);
  const change = changeOf(trendState);
  const choose = change("chosen");

  const isNew = (node) => selection.shows(node) && !chosen.includes(node);
  const tools = toolbar(
    segments(
      "measure",
      ["count", "share", "total"].map((key) => [key, words[key]]),
      trendState.measure,
      change("measure"),
    ),
    entityPicker("series", words.addEntity, isNew, (node) => choose(withSeries(kept, node))),
    trendState.chosen &&
      keyed(
        "leaders",
        button("link", () => choose(null), words.leaders),
      ),
  );
  const title = { count: words.perYear, share: words.sharePerYear, total: words.totalByYear }[trendState.measure];
  if (!chosen.length) return [card("chart", title, "", "", tools, notice(words.noSeries))];

  const legend = chosen.map((node, index) => [nameWithin(node), colour(index)]);
  const chips = legend.map(([label, tint], index) => {
    return chip(label, tint, () => choose(kept.filter((node) => node !== chosen[index])));
  });
  return [
    chartCard(title, words.trendHint, (width) => trendChart(chosen, width), {
      controls: [tools, toolbar(...chips)],
      legend,
    }),
  ];
}
