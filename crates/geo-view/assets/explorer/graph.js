// The graph as linked objects, indexed once.
const classes = data.classes.map(([zh, en], index) => ({ index, zh, en, parents: [], children: [], members: [] }));
for (const child of classes) {
  child.parents = [...new Set(data.classes[child.index][2])].map((index) => classes[index]);
  for (const parent of child.parents) parent.children.push(child);
}

const nodes = data.nodes.map(([type, zh, en, spellings, , classIndex], index) => {
  return { index, type, zh, en, spellings, class: classes[classIndex], whole: null, parts: [], papers: [], links: [] };
});
for (const node of nodes) {
  node.whole = nodes[data.nodes[node.index][4]];
  node.whole?.parts.push(node);
  node.class?.members.push(node);
}

const papers = data.papers.map(([title, year, journal, id, authors, sentences, mentions], index) => {
  return { index, title, year, journal, id, authors, sentences, mentions, linkCount: 0 };
});
const newestFirst = [...papers].sort((a, b) => (b.year ?? 0) - (a.year ?? 0));
for (const paper of newestFirst) for (const [node] of paper.mentions) nodes[node].papers.push(paper);

for (const [from, to, relation, paper, sentence, ...offsets] of data.links) {
  const link = {
    from: nodes[from],
    to: nodes[to],
    relation: data.relations[relation],
    paper: papers[paper],
    sentence,
    offsets,
  };
  link.paper.linkCount++;
  link.from.links.push(link);
  if (to !== from) link.to.links.push(link);
}

const allYears = [...new Set(papers.map((paper) => paper.year))].filter((year) => year !== null).sort((a, b) => a - b);
const usedTypes = [...new Set(nodes.map((node) => node.type))].sort((a, b) => a - b);

// A set visits what is added during the walk, and only once, so cycles are harmless.
function reachable(starts, next) {
  const found = new Set(starts);
  for (const item of found) for (const other of next(item)) found.add(other);
  return found;
}

const withParts = (node) => reachable([node], (other) => other.parts);
const withWholes = (node) => reachable([node], (other) => (other.whole ? [other.whole] : []));

// Those of the papers `among` that name any of `group`, in the same order.
function papersNaming(group, among) {
  const named = new Uint8Array(papers.length);
  for (const node of group) for (const paper of node.papers) named[paper.index] = 1;
  return among.filter((paper) => named[paper.index]);
}

// For each of `size` things, how many papers name a node that `thingsOf` maps to it.
function countPapers(among, size, thingsOf) {
  const counts = new Int32Array(size);
  const lastPaper = new Int32Array(size).fill(-1);
  for (const paper of among) {
    for (const mention of paper.mentions) {
      for (const { index } of thingsOf(nodes[mention[0]])) {
        if (lastPaper[index] !== paper.index) counts[index]++;
        lastPaper[index] = paper.index;
      }
    }
  }
  return counts;
}

function countMentions(among) {
  const counts = new Int32Array(nodes.length);
  for (const paper of among) for (const mention of paper.mentions) counts[mention[0]]++;
  return counts;
}

const countWithin = (among) => countPapers(among, nodes.length, (node) => (node.chain ??= [...withWholes(node)]));

function ranked(candidates, counts) {
  return candidates.filter((node) => counts[node.index]).sort((a, b) => counts[b.index] - counts[a.index]);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}
