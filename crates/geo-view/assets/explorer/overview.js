// The opening view: totals, papers per year, and the leaders of each type.
const LEADERS = 15;

function totals() {
  const years = yearAxis();
  // A paper is related to each entity that it names, and entities to each other by stated links.
  const relations = selection.papers.reduce((sum, paper) => sum + paper.mentions.length + paper.linkCount, 0);
  const figures = [
    [words.papers, number(selection.papers.length)],
    [words.entities, number(selection.ranking.length)],
    [words.relations, number(relations)],
  ];
  if (years.length) figures.push([words.years, yearRange(years[0], years.at(-1))]);
  const figure = ([label, value]) => element("div", "", element("dt", "faint", label), element("dd", "", value));
  return withAttributes(element("dl", "card", ...figures.map(figure)), { id: "totals" });
}

function yearChart(width) {
  const years = yearAxis();
  const inYear = (year) => selection.byYear.get(year) ?? [];
  const height = width === SAVED_WIDTH ? 300 : 124;
  const { marks, x, y, band } = yearAxes(years, Math.max(...years.map((year) => inYear(year).length)), width, height);
  const thickness = Math.min(48, band * 0.72);
  years.forEach((year, position) => {
    const count = inYear(year).length;
    if (!count) return;
    const bar = { x: x(position) - thickness / 2, y: y(count), width: thickness, height: y(0) - y(count) };
    const read = () => showDetail(() => ({ title: `${year}`, papers: inYear(year) }));
    const parts = [
      hitBox(x(position) - band / 2, 4, band, y(0) - 4),
      shape("rect", { ...bar, rx: 1.5, fill: "#7b91a6" }),
    ];
    marks.push(hotspot("year", `year-${year}`, `${year}: ${words.paperCount(count)}`, read, ...parts));
  });
  return drawing(width, height, marks);
}

function leaderCard(type) {
  const all = selection.byType.get(type);
  const leaders = all.slice(0, LEADERS);
  const { counts } = selection;
  const note = words.topOf(leaders.length, all.length);
  const rows = leaders.map((node) => element("li", "", entry(node, counts[node.index], counts[all[0].index])));
  const save = saveButton(`${headingOf(type)} · ${note}`, (width) => rankingChart(leaders, counts, width));
  const rest =
    all.length > LEADERS
      ? keyed(
          `all-${type}`,
          button("link more", () => openRanking(type), words.seeAll),
        )
      : "";
  return tinted(colour(type), card("ranking", headingOf(type), note, save, element("ol", "", ...rows), rest));
}

function overviewView() {
  const undated = selection.byYear.get(null)?.length;
  const cards = selection.types.filter((type) => selection.byType.has(type)).map(leaderCard);
  return [
    totals(),
    yearAxis().length > 1 ? chartCard(words.perYear, undated ? words.undated(undated) : "", yearChart) : "",
    cards.length ? element("div", "leaders", ...cards) : notice(words.noEntities),
  ];
}
