// One hazard's card. A value opens to the sentences that give it.
const UNITS = ["province", "city", "county", "township", "village"];
const classNames = [...new Set(data.cards.map((card) => card.class.zh))].sort();
const unitsOf = (card) => UNITS.map((unit) => card.summary[unit]).filter(Boolean);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.set(key, groups.get(key) ?? []).get(key).push(item);
  }
  return groups;
}

function quotation([sentence, start, end]) {
  const [file, section, page, text] = data.sentences[sentence];
  const source = [file, section, page && WORDS[language].page(page)].filter(Boolean).join(" › ");
  const marked = element("mark", "", text.slice(start, end));
  return element("blockquote", "", text.slice(0, start), marked, text.slice(end), element("div", "faint", source));
}

function factRow(facts) {
  const [{ part, attribute, value, problem }] = facts;
  const label = element("span", "label", [part, attribute].filter(Boolean).join(" · "));
  const shown = element("span", "value", value, problem ? element("div", "problem", `⚠ ${problem}`) : "");
  const row = element("details", "", element("summary", "", label, shown));
  row.addEventListener("toggle", () => row.append(...facts.map((fact) => quotation(fact.evidence))), { once: true });
  return row;
}

function factorSection([factor, facts]) {
  const name = factor === null ? WORDS[language].other : data.factors[factor][language === "zh" ? 0 : 1];
  const same = groupBy(facts, (fact) => JSON.stringify([fact.part, fact.attribute, fact.value, fact.problem]));
  const section = element("section", "", element("h3", "", name), ...[...same.values()].map(factRow));
  section.style.setProperty("--factor", factor === null ? "var(--line)" : colour(factor));
  return section;
}

function cardOf(card) {
  const badge = element("span", "class", card.class[language]);
  badge.style.background = colour(classNames.indexOf(card.class.zh));
  const groups = [...groupBy(card.facts, (fact) => fact.factor)];
  groups.sort(([a], [b]) => (a ?? Infinity) - (b ?? Infinity));
  return element(
    "article",
    "card",
    element("h2", "", badge, card.summary.name),
    element("p", "faint", unitsOf(card).join(" ")),
    ...groups.map(factorSection),
  );
}
