const PAGE_SIZE = 50;
const number = (value) => value.toLocaleString("en");
const counted = (value, one, many) => `${number(value)} ${value === 1 ? one : many}`;
const WORDS = {
  en: {
    heading: "Knowledge graph",
    other: "中文",
    papers: (n) => counted(n, "paper", "papers"),
    entities: (n) => counted(n, "entity", "entities"),
    edges: (n) => counted(n, "relation", "relations"),
    top: (shown, total) => `top ${shown} of ${number(total)}, by papers`,
    more: "Show more",
    nothing: "No entities were found in these papers.",
  },
  zh: {
    heading: "知识图谱",
    other: "English",
    papers: (n) => `${number(n)} 篇文献`,
    entities: (n) => `${number(n)} 个实体`,
    edges: (n) => `${number(n)} 条关系`,
    top: (shown, total) => `共 ${number(total)} 个，文献数前 ${shown}`,
    more: "显示更多",
    nothing: "这些文献中没有找到实体。",
  },
};

let language = data.language;
let chosen = data.rankings[0]?.entities[0];

function paperItem([index, before, name, after]) {
  const paper = data.papers[index];
  const source = [paper.year, paper.journal, paper.id].filter(Boolean).join(" · ");
  const quote = element("p", "quote", before, element("mark", "", name), after);
  return element("li", "", element("h3", "", paper.title), element("p", "faint", source), quote);
}

function showMore() {
  const shown = byId("papers").childElementCount;
  byId("papers").append(...chosen.quotes.slice(shown, shown + PAGE_SIZE).map(paperItem));
  byId("more").hidden = shown + PAGE_SIZE >= chosen.quotes.length;
}

function choose(entity, button, tint) {
  chosen = entity;
  for (const other of document.querySelectorAll(".entry")) other.setAttribute("aria-pressed", other === button);
  byId("detail").style.setProperty("--colour", tint);
  byId("name").replaceChildren(entity.name[language], element("span", "faint", WORDS[language].papers(entity.quotes.length)));
  byId("spellings").textContent = entity.spellings.length > 1 ? entity.spellings.join(" · ") : "";
  byId("papers").replaceChildren();
  byId("detail").scrollTop = 0;
  showMore();
}

function addRanking({ heading, total, entities }, index) {
  const title = element("h2", "", heading[language], element("span", "faint", WORDS[language].top(entities.length, total)));
  const list = element("ol", "");
  const card = element("section", "card ranking", title, list);
  card.style.setProperty("--colour", colour(index));
  byId("rankings").append(card);
  for (const entity of entities) {
    const bar = element("span", "bar");
    bar.style.width = `${(100 * entity.quotes.length) / entities[0].quotes.length}%`;
    const count = element("span", "count", number(entity.quotes.length));
    const button = element("button", "entry", element("span", "name", entity.name[language]), count, bar);
    button.onclick = () => {
      choose(entity, button, colour(index));
      // On a narrow screen the papers stand below the rankings.
      byId("name").scrollIntoView({ block: "nearest" });
    };
    list.append(element("li", "", button));
    if (entity === chosen) choose(entity, button, colour(index));
  }
}

function draw() {
  const words = WORDS[language];
  const entities = data.rankings.reduce((sum, ranking) => sum + ranking.total, 0);
  document.documentElement.lang = language;
  document.title = byId("heading").textContent = words.heading;
  byId("totals").textContent = [words.papers(data.paper_count), words.entities(entities), words.edges(data.edge_count)].join(" · ");
  byId("language").textContent = words.other;
  byId("more").textContent = words.more;
  byId("detail").hidden = !chosen;
  byId("rankings").replaceChildren(chosen ? "" : words.nothing);
  data.rankings.forEach(addRanking);
}

byId("language").onclick = () => {
  language = language === "zh" ? "en" : "zh";
  draw();
};
byId("more").onclick = showMore;
draw();
