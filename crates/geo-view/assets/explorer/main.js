// The frame around the views. A view that this graph could never fill is not offered.
const VIEWS = {
  overview: { draw: overviewView, available: true },
  rankings: { draw: rankingsView, available: nodes.length > 0 },
  trends: { draw: trendsView, available: nodes.length > 0 && allYears.length > 1 },
  matrix: { draw: matrixView, available: nodes.length > 1 },
  network: { draw: networkView, available: nodes.length > 1 },
  classes: { draw: classesView, available: classes.length > 0 },
};
let currentView = "overview";
let drawnWidth = 0;

// `changeOf(state)("size")` is a handler that sets `state.size` and draws the view again.
function changeOf(state) {
  return (key) => (value) => {
    state[key] = value;
    redraw(drawView);
  };
}

function openView(view) {
  currentView = view;
  redraw(drawTabs, drawView);
  scrollTo(0, 0);
}

function drawTabs() {
  const tab = (view) => {
    const made = keyed(
      `tab-${view}`,
      button("", () => openView(view), words[view]),
    );
    return withAttributes(made, { "aria-current": view === currentView && "page" });
  };
  byId("tabs").replaceChildren(
    ...Object.keys(VIEWS)
      .filter((view) => VIEWS[view].available)
      .map(tab),
  );
}

function drawView() {
  drawnWidth = byId("view").clientWidth;
  const isFilteredOut = papers.length && !selection.papers.length;
  byId("view").replaceChildren(...(isFilteredOut ? [notice(words.noPapers)] : VIEWS[currentView].draw()));
}

function drawPage() {
  document.documentElement.lang = language;
  document.title = byId("heading").textContent = words.heading;
  byId("language").textContent = words.otherLanguage;
  byId("search").replaceChildren(picker("search", words.search, searchSuggestions));
  redraw(drawTabs, drawFilters, drawView, drawDetail);
}

byId("language").onclick = () => {
  language = language === "zh" ? "en" : "zh";
  words = WORDS[language];
  drawPage();
};
byId("matching").onclick = () => showDetail(allPapers);
narrowScreen.onchange = () => setSheetOpen(false);
addEventListener("keydown", (event) => event.key === "Escape" && !event.isComposing && closeDetail());
// A phone's keyboard changes only the height, and must not take away the box that is being typed in.
addEventListener("resize", () => byId("view").clientWidth !== drawnWidth && redraw(drawView));
drawPage();
