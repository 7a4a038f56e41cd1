// A paper, with the sentences that name the entities in question.

// Of two spans that overlap, the later keeps only what the earlier leaves.
function marked(sentence, spans) {
  const parts = [];
  let done = 0;
  for (const { node, start, end } of [...spans].sort((a, b) => a.start - b.start)) {
    if (end <= done) continue;
    const mark = element("mark", "", sentence.slice(Math.max(start, done), end));
    parts.push(sentence.slice(done, start), tinted(colour(node.type), mark));
    done = end;
  }
  return [...parts, sentence.slice(done)];
}

function citation({ authors, year, journal, id }) {
  const names = authors.split("; ").filter(Boolean);
  const byline = names.length > 2 ? names[0] + words.etAl : authors;
  const source = [byline, year, journal, id.startsWith("10.") ? `DOI ${id}` : id].filter(Boolean).join(" · ");
  return withAttributes(element("p", "faint", source), { title: authors });
}

function entityTag(node) {
  const tag = button("tag", () => showDetail(entitySubject(node)), element("span", "dot"), nameOf(node));
  return tinted(colour(node.type), withAttributes(tag, { title: headingOf(node.type) }));
}

function paperEntities(paper) {
  const named = paper.mentions.map(([node]) => nodes[node]).sort((a, b) => a.type - b.type);
  const made = element("details", "", element("summary", "faint", words.entityCount(named.length)));
  made.addEventListener("toggle", () => made.append(element("div", "tags", ...named.map(entityTag))), { once: true });
  return named.length ? made : "";
}

function linkQuote({ from, to, relation, paper, sentence, offsets: [fromStart, fromEnd, toStart, toEnd] }) {
  const spans = [
    { node: from, start: fromStart, end: fromEnd },
    { node: to, start: toStart, end: toEnd },
  ];
  const statement = element("span", "statement", `${nameOf(from)} → ${relation} → ${nameOf(to)}`);
  return element("blockquote", "quote", statement, ...marked(paper.sentences[sentence], spans));
}

// Quotes the stated `links`, then the other sentences that name any of `wanted`.
function paperItem(paper, wanted, links = []) {
  const shownByLink = (node, sentence) => {
    return links.some((link) => link.sentence === sentence && (link.from === node || link.to === node));
  };
  const spans = paper.mentions
    .map(([node, sentence, start, end]) => ({ node: nodes[node], sentence, start, end }))
    .filter(({ node, sentence }) => wanted.has(node) && !shownByLink(node, sentence))
    .sort((a, b) => a.sentence - b.sentence);
  const title = element("h3", "", paper.title || words.untitled);
  const quotes = links.map(linkQuote);
  for (const [index, inSentence] of groupBy(spans, (span) => span.sentence)) {
    const parts = marked(paper.sentences[index], inSentence);
    if (paper.sentences[index].trim() === paper.title) title.replaceChildren(...parts);
    else quotes.push(element("blockquote", "quote", ...parts));
  }
  return element("article", "paper", title, citation(paper), ...quotes, paperEntities(paper));
}
