// The filters, and the papers and counts that they leave. A type narrows the entities; the rest narrow the papers.
const NO_FILTERS = { type: null, from: null, to: null, place: null, entities: [] };
let filters = NO_FILTERS;
let selection = select(filters);

function requiredNodes({ place, entities }) {
  return place ? [place, ...entities] : entities;
}

function select(wanted) {
  const { type, from, to } = wanted;
  let kept = newestFirst;
  if (from !== null) kept = kept.filter(({ year }) => year !== null && year >= from);
  if (to !== null) kept = kept.filter(({ year }) => year !== null && year <= to);
  for (const node of requiredNodes(wanted)) kept = papersNaming(withParts(node), kept);

  const counts = countMentions(kept);
  const shows = (node) => type === null || node.type === type;
  const ranking = ranked(nodes.filter(shows), counts);
  let within;
  return {
    papers: kept,
    counts,
    shows,
    ranking,
    byType: groupBy(ranking, (node) => node.type),
    byYear: groupBy(kept, (paper) => paper.year),
    types: type === null ? usedTypes : [type],
    countsWithin: () => (within ??= countWithin(kept)),
  };
}

function setFilters(changes) {
  filters = { ...filters, ...changes };
  selection = select(filters);
  redraw(drawFilters, drawView, drawDetail);
}

function filterBy(node) {
  if (node.type === data.placeType) setFilters({ place: node });
  else setFilters({ entities: [...new Set([...filters.entities, node])] });
}

const nameWithin = (node) => (node.parts.length ? words.andWithin(nameOf(node)) : nameOf(node));

// Each filter in force, as its words and the change that lifts it.
function activeFilters() {
  const { type, from, to, place, entities } = filters;
  const active = [];
  if (type !== null) active.push({ label: headingOf(type), type, lift: { type: null } });
  if (from !== null || to !== null) {
    const label = to === null ? words.since(from) : from === null ? words.until(to) : yearRange(from, to);
    active.push({ label, type: null, lift: { from: null, to: null } });
  }
  if (place) active.push({ label: nameWithin(place), type: place.type, lift: { place: null } });
  for (const node of entities) {
    active.push({
      label: nameWithin(node),
      type: node.type,
      lift: { entities: entities.filter((other) => other !== node) },
    });
  }
  return active;
}

const yearRange = (from, to) => (from === to ? `${from}` : `${from}–${to}`);

// The years of a chart's axis. Gaps are kept, unless a mistyped year would make thousands of them.
function yearAxis() {
  const present = allYears.filter((year) => selection.byYear.has(year));
  const span = present.at(-1) - present[0] + 1;
  return span <= 150 ? Array.from({ length: span }, (_, step) => present[0] + step) : present;
}
