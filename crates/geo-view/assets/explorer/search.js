// Finding entities and titles, in a box that suggests as one types.
const SUGGESTIONS = 8;
const folded = (text) => text.normalize("NFKC").toLowerCase();
const termsOf = (query) => folded(query).split(/\s+/).filter(Boolean);

// Each name stands between line breaks, so that a whole name can be told from a part of one.
const searchText = (node) => (node.searchText ??= folded(`\n${[node.zh, node.en, ...node.spellings].join("\n")}\n`));

function papersTitled(query) {
  const terms = termsOf(query);
  return selection.papers.filter((paper) =>
    terms.every((term) => (paper.searchText ??= folded(paper.title)).includes(term)),
  );
}

// Whole names come first, then the most named. Entities that the filters hide are still found, with a count of 0.
function entitySuggestions(query, accepts, counts, onPick) {
  const terms = termsOf(query);
  const whole = `\n${terms.join(" ")}\n`;
  const found = [];
  for (const node of nodes) {
    if (!accepts(node)) continue;
    const count = counts[node.index];
    if (!terms.length ? count : terms.every((term) => searchText(node).includes(term))) {
      found.push({ node, count, exact: terms.length > 0 && searchText(node).includes(whole) });
    }
  }
  found.sort((a, b) => b.exact - a.exact || b.count - a.count);
  return found.slice(0, SUGGESTIONS).map(({ node, count }) => ({
    label: nameOf(node),
    note: node.whole ? nameOf(node.whole) : headingOf(node.type),
    count,
    tint: colour(node.type),
    pick: () => onPick(node),
  }));
}

function searchSuggestions(query) {
  const openEntity = (node) => showDetail(entitySubject(node, "within"));
  const entities = entitySuggestions(query, selection.shows, selection.countsWithin(), openEntity);
  const text = query.trim();
  const titled = text ? papersTitled(text) : [];
  if (!titled.length) return entities;
  const pick = () => showDetail(() => ({ title: words.titlesWith(text), papers: papersTitled(text) }));
  return [...entities, { label: words.titlesWith(text), note: "", count: titled.length, tint: "var(--faint)", pick }];
}

function entityPicker(key, label, accepts, onPick) {
  return picker(key, label, (query) => entitySuggestions(query, accepts, selection.countsWithin(), onPick));
}

function picker(key, label, suggest) {
  const list = withAttributes(element("ul", "card suggestions"), { id: `${key}-list`, role: "listbox", tabindex: -1 });
  const input = withAttributes(keyed(key, element("input", "plain")), {
    type: "search",
    role: "combobox",
    placeholder: label,
    autocomplete: "off",
    spellcheck: false,
    "aria-label": label,
    "aria-controls": list.id,
    "aria-autocomplete": "list",
  });
  let suggestions = [];
  let active = 0;

  const setOpen = (isOpen) => {
    list.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
    input.removeAttribute("aria-activedescendant");
  };
  const activate = (position) => {
    if (!suggestions.length) return;
    active = (position + suggestions.length) % suggestions.length;
    [...list.children].forEach((option, at) => option.setAttribute("aria-selected", at === active));
    input.setAttribute("aria-activedescendant", list.children[active].id);
  };
  const choose = (suggestion) => {
    input.value = "";
    setOpen(false);
    suggestion.pick();
  };
  const option = (suggestion, position) => {
    const { label, note, count, tint } = suggestion;
    const parts = { dot: "", name: label, faint: note, count: number(count) };
    const made = element(
      "li",
      "",
      ...Object.entries(parts).map(([className, text]) => element("span", className, text)),
    );
    made.onclick = () => choose(suggestion);
    return tinted(tint, withAttributes(made, { id: `${list.id}-${position}`, role: "option" }));
  };
  const refresh = () => {
    suggestions = suggest(input.value);
    list.replaceChildren(...(suggestions.length ? suggestions.map(option) : [element("li", "faint", words.noMatch)]));
    setOpen(true);
    activate(0);
    list.style.left = "0";
    list.style.left = `${Math.min(0, document.documentElement.clientWidth - 12 - list.getBoundingClientRect().right)}px`;
  };

  input.oninput = input.onclick = refresh;
  input.onblur = () => setOpen(false);
  // Otherwise the box loses the focus, and closes the list, before the click lands.
  list.onmousedown = (event) => event.preventDefault();
  input.onkeydown = (event) => {
    // While Chinese is being composed, these keys belong to the input method.
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) refresh();
    else if (step) activate(active + step);
    else if (event.key === "Enter" && !list.hidden && suggestions.length) choose(suggestions[active]);
    else if (event.key === "Escape" && !list.hidden) setOpen(false);
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  setOpen(false);
  return element("div", "picker", input, list);
}
