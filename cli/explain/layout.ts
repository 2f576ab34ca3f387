// Each node has a row of its own, in the order of the session. dagre orders the lines that cross each row.
import { Graph, layout } from "@dagrejs/dagre";
import type { Edge, Vertex } from "./edges.ts";

const laneWidth = 14;
const fullLanes = 8;

/** The lanes past the first few share as much room again, so that a wide graph leaves space for the text. */
function offsetOf(lane: number, count: number): number {
  const narrowed = Math.min(1, fullLanes / Math.max(count - fullLanes, 1));
  return Math.round(laneWidth * (Math.min(lane, fullLanes) + Math.max(lane - fullLanes, 0) * narrowed));
}

/** For each node: how far from the left its line runs, from its own row to the row above its last reader. */
export type Lanes = Record<string, number[]>;

/** A node's edges share one line, so that a prompt with a hundred readers takes one lane. */
function lineLengths(nodes: readonly Vertex[], edges: readonly Edge[]): Map<string, number> {
  const rows = new Map(nodes.map(({ key }, row) => [key, row]));
  const lengths = new Map(nodes.map(({ key }) => [key, 1]));
  // Edges come in the order of their readers, so the last from a node is its longest.
  for (const { from, to } of edges) lengths.set(from, (rows.get(to) as number) - (rows.get(from) as number));
  return lengths;
}

/** The points that dagre would have to place. */
export function layoutSize(nodes: readonly Vertex[], edges: readonly Edge[]): number {
  return [...lineLengths(nodes, edges).values()].reduce((sum, length) => sum + length, 0);
}

export function lanesOf(nodes: readonly Vertex[], edges: readonly Edge[]): Lanes {
  const rows = new Map(nodes.map(({ key }, row) => [key, row]));
  const rowOf = (key: string): number => rows.get(key) as number;
  const graph = new Graph().setGraph({ align: "UL" });
  const crossing: string[][] = nodes.map(() => []);
  for (const [key, length] of lineLengths(nodes, edges)) {
    for (let row = rowOf(key); row < rowOf(key) + length; row++) {
      graph.setNode(`${row} ${key}`, { width: 0, height: 0 });
      if (row > rowOf(key)) graph.setEdge(`${row - 1} ${key}`, `${row} ${key}`, {});
      crossing[row]?.push(key);
    }
  }
  for (const { from, to } of edges) graph.setEdge(`${rowOf(to) - 1} ${from}`, `${rowOf(to)} ${to}`, {});
  layout(graph);

  // Only the order within each row is kept: dagre's own positions drift sideways at every fork.
  const widest = Math.max(...crossing.map(({ length }) => length));
  const readers = new Set(edges.map(({ to }) => to));
  const lanes: Lanes = Object.fromEntries(nodes.map(({ key }) => [key, []]));
  for (const [row, keys] of crossing.entries()) {
    // A message without inputs starts at the side, or it would seem to continue the line above it.
    const place = (key: string): number =>
      rowOf(key) === row && !readers.has(key) ? Number.MAX_VALUE : -graph.node(`${row} ${key}`).x;
    keys.sort((a, b) => place(a) - place(b));
    for (const [lane, key] of keys.entries()) lanes[key]?.push(offsetOf(lane, widest));
  }
  return lanes;
}
