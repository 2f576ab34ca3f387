// Places the boxes of a page that `sasy explain --html` wrote, and lights the chosen check's path.
const byId = (id) => document.getElementById(id);
const canvas = byId("canvas");
const { box, pitch, positions, routes, stories } = JSON.parse(canvas.dataset.drawing);
const places = Object.entries(positions);
const rowCount = Math.max(...places.map(([, { row }]) => row)) + 1;
const margin = { left: 64, top: 16 };
const foldHeight = 54;
/** Rows that the reader has unfolded. */
const opened = new Set();

const chosen = () => document.querySelector("[name=check]:checked").value;

/** Each row's top, and the runs of rows that are folded away. */
function arrange(keys) {
  const kept = new Set(keys.flatMap((key) => [-1, 0, 1].map((near) => positions[key].row + near)));
  const isFolded = (row) => byId("fold").checked && row < rowCount && !kept.has(row) && !opened.has(row);
  const tops = [];
  const folds = [];
  let top = margin.top;
  while (tops.length < rowCount) {
    const first = tops.length;
    let end = first;
    while (isFolded(end)) end++;
    const folded = end - first > 1;
    if (folded) folds.push({ first, end, top });
    tops.push(...Array(folded ? end - first : 1).fill(top));
    top += folded ? foldHeight : pitch;
  }
  return {
    tops,
    folds,
    height: top,
    isHidden: (row) => folds.some(({ first, end }) => first <= row && row < end),
  };
}

function line(className, path, [x, y]) {
  const group = document.createElementNS(byId("edges").namespaceURI, "g");
  group.setAttribute("class", className);
  for (const outline of [path, `M${x},${y}l-4,-7h8z`]) {
    group.appendChild(document.createElementNS(group.namespaceURI, "path")).setAttribute("d", outline);
  }
  return group;
}

/** Straight through each row, and curved between rows. */
function routeLine({ from, to, via }, className, { tops, isHidden }) {
  const middle = (key) => margin.left + positions[key].x + box.width / 2;
  const stops = [middle(from), ...via, middle(to)].map((x, step) => {
    const row = positions[from].row + step;
    const height = isHidden(row) ? foldHeight - (pitch - box.height) : box.height;
    return { x, top: tops[row], bottom: tops[row] + height };
  });
  const curves = stops.slice(1).map(({ x, top, bottom }, step) => {
    const above = stops[step];
    const half = (above.bottom + top) / 2;
    if (above.top === top) return `M${x},${bottom}`;
    return `C${above.x},${half} ${x},${half - 4} ${x},${top - 6}V${step === via.length ? top - 2 : bottom}`;
  });
  const last = stops.at(-1);
  return line(className, `M${stops[0].x},${stops[0].bottom}${curves.join("")}`, [last.x, last.top]);
}

/** A step of the path that the graph leaves out as implied. It runs down the left of the rows that it passes. */
function bypassLine({ from, to }, className, lane, { tops, isHidden }) {
  const [start, end] = [positions[from], positions[to]];
  const passed = places.filter(([, { row }]) => start.row <= row && row <= end.row && !isHidden(row));
  const side = margin.left + Math.min(...passed.map(([, { x }]) => x)) - 20 - 8 * (lane % 5);
  // It turns between the rows, where it cannot run behind another box.
  const [x1, y1] = [margin.left + start.x + 24, tops[start.row] + box.height];
  const [x2, y2] = [margin.left + end.x + 24, tops[end.row]];
  const path = `M${x1},${y1}v4q0,6 -6,6H${side + 6}q-6,0 -6,6V${y2 - 22}q0,6 6,6H${x2 - 6}q6,0 6,6V${y2 - 2}`;
  return line(className, path, [x2, y2]);
}

function foldButton({ first, end, top }) {
  const inside = places
    .filter(([, { row }]) => first <= row && row < end)
    .map(([key]) => byId(key).classList);
  const counts = [
    [inside.filter((classes) => !classes.contains("check")).length, "message"],
    [inside.filter((classes) => classes.contains("check")).length, "check"],
  ];
  const words = counts.flatMap(([count, noun]) =>
    count > 0 ? `${count} ${noun}${count > 1 ? "s" : ""}` : [],
  );
  const button = document.createElement("button");
  button.textContent = `Show ${words.join(" and ")}`;
  button.style.top = `${top}px`;
  button.addEventListener("click", () => {
    for (let row = first; row < end; row++) opened.add(row);
    draw();
    byId("view").focus({ preventScroll: true });
  });
  return button;
}

function draw() {
  const check = chosen();
  const { lit, named, hops } = stories[check] ?? { lit: [], named: [], hops: [] };
  const rows = arrange([check, ...lit, ...named]);
  for (const [key, { x, row }] of places) {
    const node = byId(key);
    node.hidden = rows.isHidden(row);
    node.style.cssText = `left:${margin.left + x}px;top:${rows.tops[row]}px;width:${box.width}px;height:${box.height}px`;
    node.classList.toggle("lit", key === check || lit.includes(key));
    node.classList.toggle("named", named.includes(key));
  }

  const same = (a) => (b) => a.from === b.from && a.to === b.to;
  const style = ({ indirect }, isLit) => `${isLit ? "lit" : "edge"}${indirect ? " indirect" : ""}`;
  const plain = routes.filter(
    (route) =>
      !hops.some(same(route)) && rows.tops[positions[route.from].row] < rows.tops[positions[route.to].row],
  );
  byId("edges").replaceChildren(
    ...plain.map((route) => routeLine(route, style(route, false), rows)),
    ...hops.map((hop, lane) => {
      const route = routes.find(same(hop));
      return route ? routeLine(route, style(hop, true), rows) : bypassLine(hop, style(hop, true), lane, rows);
    }),
  );
  byId("folds").replaceChildren(...rows.folds.map(foldButton));
  const width = Math.max(...places.map(([, { x }]) => x + box.width), ...routes.flatMap(({ via }) => via));
  canvas.style.cssText = `width:${margin.left + width + 16}px;height:${rows.height}px`;
}

function choose() {
  opened.clear();
  draw();
  for (const article of byId("panel").children) article.hidden = article.id !== `about-${chosen()}`;
  byId("panel").scrollTop = 0;
  // The source first and the check last, so that both show where both fit.
  byId(stories[chosen()]?.lit[0] ?? chosen()).scrollIntoView({ block: "center", inline: "center" });
  byId(chosen()).scrollIntoView({ block: "nearest", inline: "nearest" });
  document.querySelector("[name=check]:checked").parentElement.scrollIntoView({ block: "nearest" });
}

document.querySelector("[role=radiogroup]").addEventListener("change", choose);
byId("fold").addEventListener("change", choose);
canvas.addEventListener("click", ({ target }) => {
  const node = target.closest(".check");
  if (!node) return;
  const radio = document.querySelector(`[value=${node.id}]`);
  radio.checked = true;
  choose();
  radio.focus({ preventScroll: true });
});
byId("fold").checked = rowCount * pitch > 2 * byId("view").clientHeight;
choose();
