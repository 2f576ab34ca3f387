import fc from "fast-check";
import { expect, test } from "vitest";
import { essentialEdges, type Vertex } from "./edges.ts";

const graphs = fc.array(fc.record({ picks: fc.array(fc.nat(), { maxLength: 4 }), drawn: fc.nat(3) }), {
  maxLength: 20,
  size: "max",
});

function ancestorsOf(key: string, inputsOf: (key: string) => readonly string[]) {
  const found = new Set(inputsOf(key));
  for (const input of found) for (const next of inputsOf(input)) found.add(next);
  return found;
}

test("the edges that are kept give the same ancestors, and none of them is implied", () => {
  const property = fc.property(graphs, (graph) => {
    const vertices = graph.map(
      ({ picks }, at): Vertex => ({
        key: `${at}`,
        inputs: at > 0 ? picks.map((pick) => `${pick % at}`) : [],
      }),
    );
    const drawn = new Set(graph.flatMap(({ drawn }, at) => (drawn > 0 ? `${at}` : [])));
    const edges = essentialEdges(vertices, drawn);
    const written = (key: string) => vertices[Number(key)]?.inputs ?? [];
    const among = (kept: typeof edges) => (key: string) =>
      kept.filter(({ to }) => to === key).map(({ from }) => from);

    for (const key of drawn) {
      const expected = [...ancestorsOf(key, written)].filter((ancestor) => drawn.has(ancestor));
      expect(ancestorsOf(key, among(edges))).toEqual(new Set(expected));
    }
    for (const edge of edges) {
      expect(ancestorsOf(edge.to, among(edges.filter((other) => other !== edge)))).not.toContain(edge.from);
      expect(edge.indirect).toBe(!written(edge.to).includes(edge.from));
    }
  });
  fc.assert(property, { seed: 1 });
});
