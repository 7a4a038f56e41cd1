// The ontology as a tree. A class with several parents stands under each, and a cycle is cut where it closes.
const classState = { showEmpty: false, unfolded: new Map() };

const withSubclasses = (roots) => reachable(roots, (other) => other.children);
const classesOf = ({ class: own }) => (own ? (own.lineage ??= [...reachable([own], (other) => other.parents)]) : []);

function rootClasses() {
  const roots = classes.filter(({ parents }) => !parents.length);
  const covered = withSubclasses(roots);
  for (const stray of classes) {
    if (covered.has(stray)) continue;
    // It hangs from a cycle: climb until the climb repeats itself.
    const root = [...reachable([stray], (other) => [other.parents[0]])].at(-1).parents[0];
    roots.push(root);
    for (const below of withSubclasses([root])) covered.add(below);
  }
  return roots;
}

function classSubject(chosen) {
  return () => {
    const marks = [...withSubclasses([chosen])].flatMap(({ members }) => members).filter(selection.shows);
    return { title: nameOf(chosen), marks, papers: papersNaming(marks, selection.papers) };
  };
}

function classCounts() {
  const entities = new Int32Array(classes.length);
  for (const node of selection.ranking) for (const { index } of classesOf(node)) entities[index]++;
  return {
    entities,
    papers: countPapers(selection.papers, classes.length, (node) => (selection.shows(node) ? classesOf(node) : [])),
  };
}

function visibleClasses(candidates, path, counts) {
  const visible = candidates.filter(
    (other) => !path.includes(other) && (classState.showEmpty || counts.papers[other.index]),
  );
  return visible.sort((a, b) => counts.papers[b.index] - counts.papers[a.index]);
}

function classBranch(path, counts, startsUnfolded) {
  const current = path.at(-1);
  const key = path.map(({ index }) => index).join("-");
  const children = visibleClasses(current.children, path, counts);
  const members = ranked(current.members.filter(selection.shows), selection.counts);

  const contents = element("div", "contents");
  const setUnfolded = (isUnfolded) => {
    fold.setAttribute("aria-expanded", isUnfolded);
    if (!isUnfolded) return contents.replaceChildren();
    contents.replaceChildren(
      pagedList(children, 50, (child) => classBranch([...path, child], counts, false)),
      pagedList(members, 10, (node) => entry(node, selection.counts[node.index], selection.counts[members[0].index])),
    );
  };
  const toggle = () => {
    classState.unfolded.set(key, !contents.hasChildNodes());
    setUnfolded(classState.unfolded.get(key));
  };
  const fold = withAttributes(keyed(`fold-${key}`, button("fold", toggle)), {
    "aria-label": words.unfold(nameOf(current)),
  });
  fold.disabled = !children.length && !members.length;
  setUnfolded(classState.unfolded.get(key) ?? startsUnfolded);

  const figures = `${words.entityCount(counts.entities[current.index])} · ${words.paperCount(counts.papers[current.index])}`;
  const parts = [element("span", "name", nameOf(current)), element("span", "faint", figures)];
  const label = keyed(
    `class-${key}`,
    button("class", () => showDetail(classSubject(current)), ...parts),
  );
  return element("div", "", element("div", "branch", fold, label), contents);
}

function classesView() {
  const counts = classCounts();
  const roots = visibleClasses(rootClasses(), [], counts);
  const tools = toolbar(checkbox("empty", words.showEmpty, classState.showEmpty, changeOf(classState)("showEmpty")));
  const tree = pagedList(roots, 50, (root) => classBranch([root], counts, roots.length <= 6));
  return [card("tree", words.classes, words.classHint, "", tools, roots.length ? tree : notice(words.noClasses))];
}
