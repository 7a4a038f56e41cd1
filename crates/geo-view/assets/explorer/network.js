// Chooses what a neighbourhood shows: few enough entities to read, however many are expanded.
// Neighbours of each hub, by the number of hubs. One more expansion folds the oldest but the centre.
const NEIGHBOURS = [24, 13, 9, 7];
const FEWEST_NEW = 5;
const networkState = { hubs: null };

const currentHubs = () => networkState.hubs ?? selection.ranking.slice(0, 1);

function openNetwork(node) {
  networkState.hubs = [node];
  openView("network");
}

function toggleHub(node) {
  const hubs = currentHubs();
  if (hubs.length === 1 && hubs[0] === node)
    return showDetail(entitySubject(node, node.papers.length ? "named" : "within"));
  if (hubs.includes(node)) return changeOf(networkState)("hubs")(hubs.filter((hub) => hub !== node));
  changeOf(networkState)("hubs")([hubs[0], ...[...hubs.slice(1), node].slice(1 - NEIGHBOURS.length)]);
  setSubject(entitySubject(node));
}

// Everything that shares a paper with `hub`, the most shared first.
function tiesOf(hub) {
  const own = papersNaming(standsFor(hub), selection.papers);
  const counts = countMentions(own);
  counts[hub.index] = 0;
  const selected = new Set(own);
  const stated = groupBy(
    hub.links.filter((link) => selected.has(link.paper)),
    (link) => (link.from === hub ? link.to : link.from),
  );
  return ranked(nodes, counts).map((node) => ({ hub, node, count: counts[node.index], links: stated.get(node) ?? [] }));
}

function neighbourhoodOf(hubs) {
  const quota = Math.ceil(NEIGHBOURS[hubs.length - 1] / (chartWidth() < NARROW_NETWORK ? 2 : 1));
  const shown = new Set(hubs);
  const [between, outward] = [[], []];
  hubs.forEach((hub, position) => {
    const ties = tiesOf(hub);
    between.push(...ties.filter(({ node }) => hubs.indexOf(node) > position));
    const candidates = ties.filter(({ node }) => selection.shows(node) && !hubs.includes(node));
    // Stated links are rarer and say more, so they may take half the places whatever their counts.
    const stated = candidates.filter(({ links }) => links.length).slice(0, quota / 2);
    const strongest = [...new Set([...stated, ...candidates.slice(0, quota)])].slice(0, quota);
    const unseen = candidates.filter(({ node }) => !shown.has(node)).slice(0, FEWEST_NEW);
    for (const tie of new Set([...strongest, ...unseen])) {
      outward.push(tie);
      shown.add(tie.node);
    }
  });
  const leaves = [...groupBy(outward, ({ node }) => node)].map(([node, ties]) => ({
    node,
    ties,
    count: Math.max(...ties.map(({ count }) => count)),
    level: ties.reduce((sum, { hub }) => sum + hubs.indexOf(hub), 0) / ties.length,
  }));
  leaves.sort((a, b) => a.level - b.level || a.node.type - b.node.type || b.count - a.count);
  return { hubs, leaves, edges: [...outward, ...between] };
}

function networkView() {
  const hubs = currentHubs();
  if (!hubs.length) return [notice(words.noEntities)];
  const neighbourhood = neighbourhoodOf(hubs);
  const title = words.around(hubs.map(nameOf).join(" · "));
  const centre = entityPicker(
    "centre",
    words.centreOn,
    () => true,
    (node) => changeOf(networkState)("hubs")([node]),
  );
  if (!neighbourhood.edges.length) return [card("chart", title, "", "", toolbar(centre), notice(words.noNeighbours))];

  const types = new Set([...hubs, ...neighbourhood.leaves.map(({ node }) => node)].map(({ type }) => type));
  const legend = usedTypes.filter((type) => types.has(type)).map((type) => [headingOf(type), colour(type)]);
  if (neighbourhood.edges.some(({ links }) => links.length)) legend.push([`→ ${words.stated}`, null]);
  const keys = legend.map(([label, tint]) =>
    tinted(tint, element("span", "key faint", tint ? element("span", "dot") : "", label)),
  );
  const draw = (width) => networkChart(neighbourhood, width);
  return [chartCard(title, words.networkHint, draw, { controls: [toolbar(centre, ...keys)], legend })];
}
