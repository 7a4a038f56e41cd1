// Every entity of one type, by the number of papers that name it.
const SAVED_RANKS = 30;
const rankingState = { type: null, within: false };

function openRanking(type) {
  Object.assign(rankingState, { type, within: false });
  openView("rankings");
}

function rankingChart(leaders, counts, width) {
  const left = widest(leaders.map(nameOf), 380) + 12;
  const scale = (width - left - 50) / counts[leaders[0].index];
  const rows = leaders.flatMap((node, position) => {
    const [count, y] = [counts[node.index], 24 * position + 12];
    return [
      caption(left - 10, y, shortened(nameOf(node), left - 12), { "text-anchor": "end" }),
      shape("rect", { x: left, y: y - 8, width: count * scale, height: 16, rx: 2, fill: colour(node.type) }),
      caption(left + count * scale + 6, y, number(count), SOFT),
    ];
  });
  return drawing(width, 24 * leaders.length, rows);
}

function rankingsView() {
  const types = selection.types.filter((type) => selection.byType.has(type));
  if (!types.length) return [notice(words.noEntities)];
  const type = types.includes(rankingState.type) ? rankingState.type : types[0];
  const nests = type === data.placeType && nodes.some((node) => node.whole);
  const within = nests && rankingState.within;
  const counts = within ? selection.countsWithin() : selection.counts;
  const all = within
    ? ranked(
        nodes.filter((node) => node.type === type),
        counts,
      )
    : selection.byType.get(type);

  const change = changeOf(rankingState);
  const controls = toolbar(
    types.length > 1 &&
      segments(
        "ranked",
        types.map((other) => [other, headingOf(other)]),
        type,
        change("type"),
      ),
    nests && checkbox("within", words.countWithin, within, change("within")),
  );
  const list = pagedList(all, 50, (node, position) => {
    const row = entry(node, counts[node.index], counts[all[0].index], within ? "within" : "named");
    row.prepend(element("span", "rank faint", number(position + 1)));
    return row;
  });
  const leaders = all.slice(0, SAVED_RANKS);
  const title = [headingOf(type), words.topOf(leaders.length, all.length), within && words.placesWithin];
  const save = saveButton(title.filter(Boolean).join(" · "), (width) => rankingChart(leaders, counts, width));
  return [
    tinted(
      colour(type),
      card("ranking full", headingOf(type), words.topOf(all.length, all.length), save, controls, list),
    ),
  ];
}
