// The panel of papers: beside the view on a wide screen, over it on a narrow one.
// Its subject is a function, so that it follows the filters and the language. It returns a `title` and `papers`, and
// may add the `marks` (entities) to quote, stated `links`, a `tint`, and `extras` to stand above the list.
const narrowScreen = matchMedia("(max-width: 1040px)");
const allPapers = () => ({ title: words.papers, papers: selection.papers });
let subject = allPapers;
let openerKey = null;

function setSubject(chosen) {
  subject = chosen;
  redraw(drawDetail);
  for (const row of document.querySelectorAll(".entry")) {
    row.setAttribute("aria-pressed", Number(row.dataset.node) === subject.node?.index);
  }
}

// The keyboard follows into the panel, and Escape brings it back.
function showDetail(chosen) {
  const opener = document.activeElement;
  const follows = narrowScreen.matches || opener.matches(":focus-visible");
  if (!byId("detail").contains(opener)) openerKey = opener.dataset.key;
  setSubject(chosen);
  setSheetOpen(narrowScreen.matches);
  if (follows) byId("detail").focus({ preventScroll: true });
}

function setSheetOpen(isOpen) {
  document.body.classList.toggle("reading", isOpen);
  for (const behind of document.querySelectorAll("header, #filters, #view")) behind.inert = isOpen;
}

function closeDetail() {
  const hadFocus = byId("detail").contains(document.activeElement);
  setSubject(allPapers);
  setSheetOpen(false);
  if (hadFocus && openerKey) focusOn(openerKey);
}

function entityFacts(node) {
  const others = [...new Set([node.zh, node.en, ...node.spellings])].filter((text) => text && text !== nameOf(node));
  const facts = [
    [words.partOf, [...withWholes(node)].slice(1).map(nameOf).join(" · ")],
    [words.ofClass, node.class && nameOf(node.class)],
    [words.written, others.slice(0, 8).join(" · ") + (others.length > 8 ? " …" : "")],
  ];
  return facts.filter(([, text]) => text).map(([label, text]) => element("p", "faint", label, text));
}

function entityActions(node) {
  const action = (key, act) => {
    const run = () => {
      setSheetOpen(false);
      act(node);
    };
    return keyed(key, button("plain", run, words[key]));
  };
  return toolbar(
    !requiredNodes(filters).includes(node) && action("useAsFilter", filterBy),
    VIEWS.trends.available && action("showTrend", openTrend),
    VIEWS.network.available && action("showNetwork", openNetwork),
  );
}

// `scope` is "named", for the entity alone, or "within", for its parts too.
function entitySubject(node, scope = "named") {
  const describe = () => {
    const marks = scope === "within" ? withParts(node) : [node];
    const extras = [...entityFacts(node), entityActions(node)];
    if (node.parts.length) {
      const options = [
        ["named", `${words.namedItself} · ${number(selection.counts[node.index])}`],
        ["within", `${words.withWithin} · ${number(selection.countsWithin()[node.index])}`],
      ];
      extras.push(segments("scope", options, scope, (other) => setSubject(entitySubject(node, other))));
    }
    const found = papersNaming(marks, selection.papers);
    return { title: nameOf(node), tint: colour(node.type), papers: found, marks, links: node.links, extras };
  };
  return Object.assign(describe, { node });
}

// A place that no paper names itself stands for the places within it.
const standsFor = (node) => (node.papers.length ? [node] : [...withParts(node)]);

function pairSubject(first, second) {
  return () => {
    const links = first.links.filter((link) => link.from === second || link.to === second);
    const stating = new Set(links.map((link) => link.paper));
    const both = new Set(papersNaming(standsFor(first), papersNaming(standsFor(second), selection.papers)));
    const found = selection.papers.filter((paper) => both.has(paper) || stating.has(paper));
    return {
      title: `${nameOf(first)} × ${nameOf(second)}`,
      papers: found.sort((a, b) => stating.has(b) - stating.has(a)),
      marks: [...standsFor(first), ...standsFor(second)],
      links,
      extras: [element("div", "tags", entityTag(first), entityTag(second))],
    };
  };
}

function drawDetail() {
  const { title, papers: found, tint = "var(--faint)", marks = [], links = [], extras = [] } = subject();
  const wanted = new Set([...marks, ...requiredNodes(filters).flatMap((node) => [...withParts(node)])]);
  const linksIn = groupBy(links, (link) => link.paper);

  const heading = withAttributes(element("h2", "", subject.node ? element("span", "dot") : "", title), {
    id: "subject",
  });
  const order = subject === allPapers && allYears.length > 1 ? ` · ${words.newestFirst}` : "";
  const count = withAttributes(element("p", "faint", words.paperCount(found.length), order), { id: "found" });
  const closer = withAttributes(button("close", closeDetail, "✕"), { "aria-label": words.close });
  const list = pagedList(found, 20, (paper) => paperItem(paper, wanted, linksIn.get(paper)));

  byId("detail").classList.toggle("resting", subject === allPapers);
  byId("detail").replaceChildren(
    tinted(tint, element("div", "card-head", element("div", "", heading, count), keyed("close", closer))),
    element("div", "extras", ...extras),
    withAttributes(found.length ? list : notice(words.noPapers), { id: "papers" }),
  );
  byId("detail").scrollTop = 0;
}
