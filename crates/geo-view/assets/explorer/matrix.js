// The leaders of one type against those of another, such as methods against data.
const matrixState = { rows: null, columns: null, size: 15 };

// Leaders are ranked among the papers that pair the two types, so that rows and columns are not left empty.
function crossTable(rowType, columnType, size) {
  const countOf = (paper, type) => paper.mentions.reduce((sum, [node]) => sum + (nodes[node].type === type), 0);
  const pairing = selection.papers.filter((paper) => {
    return countOf(paper, rowType) && countOf(paper, columnType) > (rowType === columnType ? 1 : 0);
  });
  const leaders = (type, among) =>
    ranked(
      nodes.filter((node) => node.type === type),
      countMentions(among),
    ).slice(0, size);
  const columns = leaders(columnType, pairing);
  const rows = leaders(rowType, papersNaming(columns, pairing));
  const shared = rows.map((row) => countMentions(papersNaming([row], pairing)).fill(0, row.index, row.index + 1));
  const filled = columns.filter(({ index }) => shared.some((counts) => counts[index]));
  return { rows, columns: filled, cells: shared.map((counts) => filled.map(({ index }) => counts[index])) };
}

function matrixChart({ rows, columns, cells }, width) {
  // A table of ones and twos stays pale.
  const largest = Math.max(6, ...cells.flat());
  const left = widest(rows.map(nameOf), width < 500 ? 110 : 230) + 12;
  const slant = widest(columns.map(nameOf), width < 500 ? 110 : 160);
  const overhang = Math.ceil(slant * Math.SQRT1_2);
  const above = overhang + 22;
  const narrowest = Math.max(28, textWidth(`${largest}`, "12px") + 8);
  const across = Math.max(narrowest, Math.min(64, Math.floor((width - left - overhang) / columns.length)));
  const down = 28;

  const heading = (node, side, label) => {
    return hotspot("label", `${side}-${node.index}`, nameOf(node), () => showDetail(entitySubject(node)), label);
  };
  const marks = columns.map((node, column) => {
    const transform = `translate(${left + across * (column + 0.5)} ${above - 10}) rotate(-45)`;
    const label = caption(0, 0, shortened(nameOf(node), slant), { transform });
    return withAttributes(heading(node, "column", label), { "data-column": column });
  });
  rows.forEach((node, row) => {
    const y = above + down * row;
    marks.push(
      heading(
        node,
        "row",
        caption(left - 10, y + down / 2, shortened(nameOf(node), left - 12), { "text-anchor": "end" }),
      ),
    );
    cells[row].forEach((count, column) => {
      const box = { x: left + across * column + 1, y: y + 1, width: across - 2, height: down - 2, rx: 3 };
      if (!count) return marks.push(shape("rect", { ...box, "fill-opacity": 0.04 }));
      // Shades skip the middle, on which neither dark nor white figures are legible.
      const strength = Math.sqrt(count / largest);
      const isDark = strength > 0.75;
      const shade = shape("rect", {
        ...box,
        fill: colour(node.type),
        "fill-opacity": isDark ? 0.6 + 0.4 * strength : 0.8 * strength,
      });
      const style = { "text-anchor": "middle", "font-size": 12, fill: isDark ? "#fff" : "currentColor" };
      const figure = caption(box.x + box.width / 2, y + down / 2, `${count}`, style);
      const other = columns[column];
      const label = `${nameOf(node)} × ${nameOf(other)}: ${words.paperCount(count)}`;
      const cell = hotspot(
        "cell",
        `cell-${row}-${column}`,
        label,
        () => showDetail(pairSubject(node, other)),
        shade,
        figure,
      );
      marks.push(withAttributes(cell, { "data-column": column }));
    });
  });
  return drawing(left + across * columns.length + overhang, above + down * rows.length + 2, marks);
}

function matrixView() {
  const rowType = filters.type ?? matrixState.rows ?? usedTypes[0];
  const columnType = matrixState.columns ?? usedTypes.find((type) => type !== rowType) ?? rowType;
  const change = changeOf(matrixState);
  const choice = (key, options, current) => {
    const made = dropdown(key, words[key], options, current, change(key));
    made.disabled = options.length < 2;
    return element("label", "", element("span", "faint", words[key]), made);
  };
  const named = (types) => types.map((type) => [type, headingOf(type)]);
  const tools = toolbar(
    choice("rows", named(selection.types), rowType),
    choice("columns", named(usedTypes), columnType),
    choice(
      "size",
      [5, 10, 15, 20, 30].map((size) => [size, `${size} × ${size}`]),
      matrixState.size,
    ),
  );
  const title = `${headingOf(rowType)} × ${headingOf(columnType)}`;
  const table = crossTable(rowType, columnType, matrixState.size);
  if (!table.columns.length) return [card("chart", title, "", "", tools, notice(words.noPairs))];
  return [chartCard(title, words.matrixHint, (width) => matrixChart(table, width), { controls: [tools] })];
}
