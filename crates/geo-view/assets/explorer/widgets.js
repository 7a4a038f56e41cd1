// The small controls that the views are made of.
function withAttributes(made, attributes) {
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  return made;
}

// A key lets a control keep the keyboard's focus when it is drawn anew.
const keyed = (key, made) => withAttributes(made, { "data-key": key });

function redraw(...painters) {
  const key = document.activeElement?.dataset.key;
  for (const paint of painters) paint();
  if (key && document.activeElement === document.body) focusOn(key);
}

function focusOn(key) {
  const target = document.querySelector(`[data-key="${CSS.escape(key)}"]`) ?? byId("matching");
  target.focus({ preventScroll: true });
}

function tinted(tint, made) {
  made.style.setProperty("--colour", tint);
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.onclick = onClick;
  return made;
}

// `options` are pairs of a value and its words, here and in `segments`.
function dropdown(key, label, options, current, onChange) {
  const made = element("select", "plain", ...options.map(([, text]) => element("option", "", text)));
  made.selectedIndex = options.findIndex(([value]) => value === current);
  made.onchange = () => onChange(options[made.selectedIndex][0]);
  return keyed(key, withAttributes(made, { "aria-label": label }));
}

function segments(key, options, current, onChange) {
  const segment = ([value, text]) => {
    return keyed(
      `${key}-${value}`,
      withAttributes(
        button("", () => onChange(value), text),
        { "aria-pressed": value === current },
      ),
    );
  };
  return element("div", "segments", ...options.map(segment));
}

function checkbox(key, label, checked, onChange) {
  const box = keyed(key, Object.assign(element("input", ""), { type: "checkbox", checked }));
  box.onchange = () => onChange(box.checked);
  return element("label", "", box, label);
}

function chip(label, tint, onRemove) {
  const made = button(
    "chip",
    onRemove,
    element("span", "dot"),
    element("span", "name", label),
    element("span", "faint", "✕"),
  );
  return tinted(
    tint,
    keyed(`chip-${label}`, withAttributes(made, { "aria-label": words.remove(label), title: label })),
  );
}

const toolbar = (...controls) => element("div", "toolbar", ...controls.filter(Boolean));
const notice = (text) => element("p", "notice", text);

function card(className, title, note, action, ...content) {
  const heading = element("div", "", element("h2", "", title), element("p", "faint", note));
  return element("section", `card ${className}`, element("div", "card-head", heading, action), ...content);
}

// Draws only the first page of a long list.
function pagedList(items, pageSize, drawItem) {
  const list = element("ol", "");
  const showPage = () => {
    const start = list.childElementCount;
    const page = items
      .slice(start, start + pageSize)
      .map((item, step) => element("li", "", drawItem(item, start + step)));
    list.append(...page);
    const left = items.length - list.childElementCount;
    if (!left && document.activeElement === more) page[0].querySelector("button, summary")?.focus();
    more.textContent = words.more(left);
    if (!left) more.remove();
  };
  const more = button("link more", showPage);
  const made = element("div", "", list, more);
  showPage();
  return made;
}

// An entity with its count and a bar, which opens its papers.
function entry(node, count, largest, scope = "named") {
  const bar = element("span", "bar");
  bar.style.width = `${(100 * count) / largest}%`;
  const parts = [
    element("span", "name", nameOf(node)),
    element("span", "count", number(count)),
    element("span", "track", bar),
  ];
  const made = button("entry", () => showDetail(entitySubject(node, scope)), ...parts);
  withAttributes(made, { title: nameOf(node), "data-node": node.index, "aria-pressed": subject?.node === node });
  return tinted(colour(node.type), keyed(`entry-${node.index}`, made));
}
