// Draws the edges of a page that `sasy explain --html` wrote, and lights the chosen check's path.
const byId = (id) => document.getElementById(id);
const canvas = byId("canvas");
const { lanes, edges, stories } = JSON.parse(canvas.dataset.drawing);
const nodes = [...canvas.querySelectorAll(".node")];
const rows = new Map(nodes.map(({ id }, row) => [id, row]));
/** Left of the lanes, for the steps of a path that the graph leaves out as implied. */
const margin = 48;
/** The nodes that the reader has unfolded. */
const opened = new Set();

const chosen = () => document.querySelector("[name=check]:checked");
const storyOf = (key) => stories[key] ?? { lit: [], named: [], hops: [] };

function foldButton(run) {
  const checks = run.filter(({ classList }) => classList.contains("check")).length;
  const counted = (count, noun) => (count > 0 ? [`${count} ${noun}${count > 1 ? "s" : ""}`] : []);
  const button = document.createElement("button");
  button.textContent = `Show ${[...counted(run.length - checks, "message"), ...counted(checks, "check")].join(" and ")}`;
  button.addEventListener("click", () => {
    for (const node of run) opened.add(node);
    draw();
    byId("view").focus({ preventScroll: true });
  });
  return button;
}

/** Hides the runs of rows that are far from `keys`. Returns, for each row, the element that stands for it. */
function fold(keys) {
  for (const button of canvas.querySelectorAll("button")) button.remove();
  const near = new Set(keys.flatMap((key) => [-1, 0, 1].map((step) => nodes[rows.get(key) + step])));
  const isFar = (node) => node && byId("fold").checked && !near.has(node) && !opened.has(node);
  const shown = [];
  while (shown.length < nodes.length) {
    let end = shown.length;
    while (isFar(nodes[end])) end++;
    const run = nodes.slice(shown.length, Math.max(end, shown.length + 1));
    const element = run.length > 1 ? canvas.insertBefore(foldButton(run), run[0]) : run[0];
    for (const node of run) node.hidden = node !== element;
    shown.push(...run.map(() => element));
  }
  return shown;
}

/** The points of an edge: down its source's lane, and over to its reader. */
function along({ from, to }, heights) {
  const [first, last] = [rows.get(from), rows.get(to)];
  const points = [...lanes[from].slice(0, last - first), lanes[to][0]].map((x, step) => [
    margin + x,
    heights[first + step],
  ]);
  return points.filter(([, y], at) => y !== points[at - 1]?.[1]);
}

function around({ from, to }, heights, lane) {
  const [top, bottom] = [heights[rows.get(from)], heights[rows.get(to)]];
  const [x, bend] = [margin - 20 - 7 * (lane % 4), Math.min(20, (bottom - top) / 2)];
  return [
    [margin + lanes[from][0], top],
    [x, top + bend],
    [x, bottom - bend],
    [margin + lanes[to][0], bottom],
  ];
}

function curve(points, className) {
  const path = document.createElementNS(byId("edges").namespaceURI, "path");
  const bends = points.slice(1).map(([x, y], at) => {
    const [fromX, fromY] = points[at];
    return `C${fromX},${(fromY + y) / 2} ${x},${(fromY + y) / 2} ${x},${y}`;
  });
  path.setAttribute("d", `M${points[0]}${bends.join("")}`);
  path.setAttribute("class", className);
  return path;
}

function draw() {
  const check = chosen().value;
  const { lit, named, hops } = storyOf(check);
  const heights = fold([check, ...lit, ...named]).map(
    (element) => element.offsetTop + element.offsetHeight / 2,
  );
  for (const { id, classList, style } of nodes) {
    classList.toggle("lit", id === check || lit.includes(id));
    classList.toggle("named", named.includes(id));
    style.setProperty("--dot", `${margin + lanes[id][0]}px`);
  }

  const plain = edges
    .map((edge) => ({ ...edge, points: along(edge, heights) }))
    .filter(({ points }) => points.length > 1);
  const style = (name, { indirect }) => (indirect ? `${name} indirect` : name);
  byId("edges").replaceChildren(
    ...plain.map((edge) => curve(edge.points, style("edge", edge))),
    ...hops.map((hop, lane) => {
      const edge = plain.find(({ from, to }) => from === hop.from && to === hop.to);
      return curve(edge?.points ?? around(hop, heights, lane), style("lit", hop));
    }),
  );
  const lefts = nodes.filter(({ hidden }) => !hidden).map(({ id }) => margin + lanes[id][0]);
  const right = Math.max(...lefts, ...plain.map(({ points }) => Math.max(...points.map(([x]) => x))));
  canvas.style.setProperty("--gutter", `${right + 18}px`);
}

function choose() {
  const { value, parentElement } = chosen();
  opened.clear();
  draw();
  for (const article of byId("panel").children) article.hidden = article.id !== `about-${value}`;
  byId("panel").scrollTop = 0;
  // The source first and the check last, so that both show where both fit.
  byId(storyOf(value).lit[0] ?? value).scrollIntoView({ block: "center" });
  for (const element of [byId(value), parentElement]) element.scrollIntoView({ block: "nearest" });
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
byId("fold").checked = canvas.offsetHeight > 1.5 * byId("view").clientHeight;
choose();
