import { Graph, layout } from "@dagrejs/dagre";
import type { Edge } from "./edges.ts";
import type { Picture } from "./picture.ts";

export const box = { width: 230, height: 42 };
/** From one row of boxes to the next. */
export const pitch = 66;

export interface Position {
  /** Of the box's left side. */
  readonly x: number;
  readonly row: number;
}

export interface Route extends Edge {
  /** Where the edge crosses each row between its ends. */
  readonly via: readonly number[];
}

export interface Layout {
  readonly positions: ReadonlyMap<string, Position>;
  readonly routes: readonly Route[];
}

export function layOutGraph({ nodes, edges }: Picture): Layout {
  const graph = new Graph().setGraph({ ranksep: pitch - box.height, nodesep: 20, edgesep: 12 });
  for (const { key } of nodes) graph.setNode(key, { ...box });
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  layout(graph);

  const rowAt = (y: number): number => (y - box.height / 2) / pitch;
  const positions = nodes.map(({ key }): [string, Position] => {
    const { x, y } = graph.node(key);
    return [key, { x: Math.round(x - box.width / 2), row: Math.round(rowAt(y)) }];
  });
  const routes = edges.map((edge): Route => {
    const points: { x: number; y: number }[] = graph.edge(edge.from, edge.to).points;
    const onRows = points.slice(1, -1).filter(({ y }) => Number.isInteger(rowAt(y)));
    return { ...edge, via: onRows.map(({ x }) => Math.round(x)) };
  });
  return { positions: new Map(positions), routes };
}
