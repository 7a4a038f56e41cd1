// The filters, and the cards that they keep.
const BATCH = 60;
let limit = BATCH;

const plain = (text) => text.normalize("NFKC").toLowerCase();
const searchText = data.cards.map((card) =>
  plain([card.summary.name, ...unitsOf(card), ...card.facts.map((fact) => (fact.part ?? "") + fact.value)].join("\n")),
);
// Each with the units above it, so that namesakes stay apart.
const placesOf = (card) => unitsOf(card).map((_, last, units) => units.slice(0, last + 1).join(" "));

function isKept(card, index) {
  const [kind, place, volume] = ["class", "place", "volume"].map((id) => byId(id).value);
  return (
    (!kind || card.class.zh === kind) &&
    (!place || placesOf(card).includes(place)) &&
    (!volume || (card.volume !== null && card.volume >= Number(volume))) &&
    plain(byId("search").value)
      .split(/\s+/)
      .every((word) => searchText[index].includes(word))
  );
}

function drawCards() {
  const kept = data.cards.filter(isKept);
  byId("count").textContent = WORDS[language].count(kept.length, data.cards.length);
  byId("cards").replaceChildren(...(kept.length ? kept.slice(0, limit).map(cardOf) : [WORDS[language].none]));
  byId("more").hidden = kept.length <= limit;
}

function fillChoices(id, any, choices) {
  const [list, chosen] = [byId(id), byId(id).value];
  list.replaceChildren(new Option(any, ""));
  choices.forEach(([value, text]) => list.append(new Option(text, value)));
  [list.value, list.ariaLabel] = [chosen, any];
}

function drawPage() {
  const words = WORDS[language];
  document.documentElement.lang = language;
  document.title = byId("heading").textContent = words.heading;
  byId("language").textContent = words.otherLanguage;
  byId("more").textContent = words.more;
  for (const id of ["search", "volume"]) byId(id).placeholder = byId(id).ariaLabel = words[id];
  fillChoices("class", words.anyClass, [...new Map(data.cards.map((card) => [card.class.zh, card.class[language]]))]);
  const places = [...new Set(data.cards.flatMap((card) => placesOf(card).slice(0, 4)))].sort();
  fillChoices("place", words.anyPlace, places.map((place) => [place, place]));
  drawCards();
}

byId("filters").onsubmit = (event) => event.preventDefault();
byId("filters").oninput = () => {
  limit = BATCH;
  drawCards();
};
byId("more").onclick = () => {
  limit += BATCH;
  drawCards();
};
byId("language").onclick = () => {
  language = language === "zh" ? "en" : "zh";
  drawPage();
};
drawPage();
