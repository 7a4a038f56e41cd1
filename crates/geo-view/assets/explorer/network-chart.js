// Draws a neighbourhood: the expanded entities (hubs) in a column, and their neighbours (leaves) in arcs beside it.
// Every name has a row of its own, so labels cannot collide.
const HUB_FONT = "bold 13px";
const HUB_HEIGHT = 32;
// Below this width, all the leaves stand on one side.
const NARROW_NETWORK = 640;

function networkLayout({ hubs, leaves }, width) {
  const isNarrow = width < NARROW_NETWORK;
  const perSide = isNarrow ? leaves.length : Math.ceil(leaves.length / 2);
  const height = Math.max(perSide * (isNarrow ? 36 : 42), hubs.length * 90, 180);
  const hubWidth = Math.min(
    isNarrow ? Math.max(84, width - 222) : 170,
    Math.max(...hubs.map((hub) => textWidth(nameOf(hub), HUB_FONT))) + 24,
  );
  const middle = isNarrow ? hubWidth / 2 + (hubs.length > 2 ? 14 : 0) : width / 2;
  const spots = new Map();
  hubs.forEach((hub, position) => {
    spots.set(hub, { x: middle, y: (height * (position + 0.5)) / hubs.length, radius: hubWidth / 2, side: 0 });
  });

  const most = Math.max(...leaves.map(({ count }) => count));
  // Dealing the leaves to the two sides in turn keeps each near the height of its hubs.
  for (const [side, dealt] of groupBy(leaves, (leaf) => (isNarrow || leaves.indexOf(leaf) % 2 === 0 ? 1 : -1))) {
    dealt.forEach(({ node, count }, position) => {
      const y = (height * (position + 0.5)) / dealt.length;
      const bulge = Math.sqrt(1 - (1.8 * (y / height - 0.5)) ** 2);
      const x = isNarrow ? width - 168 : middle + side * (hubWidth / 2 + 36 + (width / 2 - hubWidth / 2 - 226) * bulge);
      spots.set(node, { x, y, side, radius: 4 + 6 * Math.sqrt(count / most), room: (side > 0 ? width - x : x) - 18 });
    });
  }
  return { spots, height };
}

// A cubic curve from the rim of a hub to the rim of another node.
function edgeCurve(start, end, areAdjacentHubs) {
  if (areAdjacentHubs) {
    const [y1, y2] = [start.y + HUB_HEIGHT / 2, end.y - HUB_HEIGHT / 2];
    return [
      [start.x, y1],
      [start.x, y1],
      [start.x, y2],
      [start.x, y2],
    ];
  }
  if (!end.side) {
    const x = start.x - start.radius;
    return [
      [x, start.y],
      [x - 18, start.y],
      [x - 18, end.y],
      [x, end.y],
    ];
  }
  const [x1, x2] = [start.x + end.side * start.radius, end.x - end.side * (end.radius + 2)];
  return [
    [x1, start.y],
    [(x1 + x2) / 2, start.y],
    [(x1 + x2) / 2, end.y],
    [x2, end.y],
  ];
}

// Sits on the curve at `t`, pointing along it (`way` 1) or back (`way` -1).
function arrowhead([a, b, c, d], t, way) {
  const at = (s, axis) =>
    (1 - s) ** 3 * a[axis] + 3 * (1 - s) * s * ((1 - s) * b[axis] + s * c[axis]) + s ** 3 * d[axis];
  const ahead = t + 0.01 * way;
  const degrees = (Math.atan2(at(ahead, 1) - at(t, 1), at(ahead, 0) - at(t, 0)) * 180) / Math.PI;
  return shape("path", { d: "M6 0L-5 5V-5Z", transform: `translate(${at(t, 0)} ${at(t, 1)}) rotate(${degrees})` });
}

const relationsOf = (links) => [...new Set(links.map((link) => link.relation))].join(", ");
const tieNote = ({ count, links }) => [words.paperCount(count), relationsOf(links)].filter(Boolean).join(" · ");

function edgeShape(edge, curve, most) {
  const { hub, node, count, links } = edge;
  const d = `M${curve[0]}C${curve.slice(1).join(" ")}`;
  const stroke = links.length ? "currentColor" : colour(node.type);
  const look = { stroke, "stroke-opacity": links.length ? 0.7 : 0.4, "stroke-width": 1 + 3.5 * (count / most) };
  const parts = [
    shape("path", { class: "hit", d, fill: "none", "stroke-width": 12 }),
    shape("path", { class: "line", d, fill: "none", ...look }),
  ];
  if (links.some((link) => link.from === hub)) parts.push(arrowhead(curve, 0.8, 1));
  if (links.some((link) => link.to === hub)) parts.push(arrowhead(curve, 0.65, -1));
  const label = `${nameOf(hub)} × ${nameOf(node)}: ${tieNote(edge)}`;
  return hotspot("edge", `edge-${hub.index}-${node.index}`, label, () => showDetail(pairSubject(hub, node)), ...parts);
}

function hubShape(hub, { x, y, radius }) {
  const box = { x: x - radius, y: y - HUB_HEIGHT / 2, width: 2 * radius, height: HUB_HEIGHT, rx: HUB_HEIGHT / 2 };
  const style = { "text-anchor": "middle", "font-weight": "bold", fill: "#fff" };
  const parts = [
    shape("rect", { ...box, fill: colour(hub.type) }),
    caption(x, y, shortened(nameOf(hub), 2 * radius - 14, HUB_FONT), style),
  ];
  return hotspot("node hub", `node-${hub.index}`, nameOf(hub), () => toggleHub(hub), ...parts);
}

function leafShape({ node, ties }, { x, y, side, radius, room }) {
  const anchor = { "text-anchor": side > 0 ? "start" : "end" };
  // With several lines, the note gives each one's count, in the order of the hubs.
  const note =
    ties.length > 1 ? words.paperCounts(ties.map(({ count }) => number(count)).join(" / ")) : tieNote(ties[0]);
  const lines = [shortened(nameOf(node), room), shortened(note, room, "11px")];
  const span = Math.max(textWidth(lines[0]), textWidth(lines[1], "11px")) + 30;
  const parts = [
    hitBox(side > 0 ? x - 12 : x + 12 - span, y - 17, span, 34),
    shape("circle", { cx: x, cy: y, r: radius, fill: colour(node.type) }),
    caption(x + 15 * side, y - 8, lines[0], anchor),
    caption(x + 15 * side, y + 8, lines[1], { ...anchor, ...SOFT, "font-size": 11 }),
  ];
  return hotspot("node leaf", `node-${node.index}`, nameOf(node), () => toggleHub(node), ...parts);
}

function networkChart(neighbourhood, width) {
  const { hubs, leaves, edges } = neighbourhood;
  const { spots, height } = networkLayout(neighbourhood, width);
  const most = Math.max(...edges.map(({ count }) => count));
  const curveOf = ({ hub, node }) => edgeCurve(spots.get(hub), spots.get(node), hubs[hubs.indexOf(hub) + 1] === node);
  return drawing(width, height, [
    ...edges.map((edge) => edgeShape(edge, curveOf(edge), most)),
    ...hubs.map((hub) => hubShape(hub, spots.get(hub))),
    ...leaves.map((leaf) => leafShape(leaf, spots.get(leaf.node))),
  ]);
}
