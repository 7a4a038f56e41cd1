// The controls that set the filters, and the chips that lift them.
function yearControls() {
  const options = (label) => [[null, label], ...allYears.map((year) => [year, `${year}`])];
  // The other end gives way, so that the range is never upside down.
  const setFrom = (from) => setFilters({ from, to: from !== null && filters.to < from ? null : filters.to });
  const setTo = (to) => setFilters({ to, from: to !== null && filters.from > to ? null : filters.from });
  return [
    dropdown("from", words.fromYear, options(words.fromYear), filters.from, setFrom),
    dropdown("to", words.toYear, options(words.toYear), filters.to, setTo),
  ];
}

function placePicker() {
  // A new place replaces the old one, so its count must not depend on the old one.
  let counts;
  return picker("place", words.inPlace, (query) => {
    counts ??= (filters.place ? select({ ...filters, place: null }) : selection).countsWithin();
    return entitySuggestions(query, (node) => node.type === data.placeType, counts, filterBy);
  });
}

function drawFilters() {
  const controls = [];
  if (usedTypes.length > 1) {
    const options = [[null, words.allTypes], ...usedTypes.map((type) => [type, headingOf(type)])];
    controls.push(dropdown("type", words.type, options, filters.type, (type) => setFilters({ type })));
  }
  if (allYears.length > 1) controls.push(...yearControls());
  if (usedTypes.includes(data.placeType)) controls.push(placePicker());
  if (nodes.length) {
    const add = (node) => setFilters({ entities: [...filters.entities, node] });
    controls.push(entityPicker("with", words.withEntity, (node) => !requiredNodes(filters).includes(node), add));
  }
  byId("controls").replaceChildren(...controls);

  const chips = activeFilters().map(({ label, type, lift }) => {
    return chip(label, type === null ? "var(--faint)" : colour(type), () => setFilters(lift));
  });
  if (chips.length > 1)
    chips.push(
      keyed(
        "clear",
        button("link", () => setFilters(NO_FILTERS), words.clear),
      ),
    );
  byId("chips").replaceChildren(...chips);

  const kept = selection.papers.length;
  byId("matching").textContent = kept < papers.length ? words.papersOf(kept, papers.length) : words.paperCount(kept);
}
