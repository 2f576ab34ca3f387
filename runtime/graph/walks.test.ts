import { expect, test } from "vitest";
import { agentsSharingFiles, seeded, shapes, tangles } from "../testing/shapes.ts";
import { blankContent } from "./content.ts";
import { inputsFrom } from "./edges.ts";
import { MessageGraph } from "./graph.ts";

/** The shapes take nodes for IDs. */
function graphOf(shape, count, onNode) {
  const graph = new MessageGraph("");
  const add = ({ inherit, inputs = [], startOf }) =>
    graph.addNumbered("m", { ...blankContent, started: startOf }, inputsFrom(inherit, inputs));
  shape((message) => {
    const node = add(message);
    onNode(graph, node, message, add);
    return node;
  }, count);
  return graph;
}

test.each(Object.entries({ ...shapes, ...tangles, agentsSharingFiles }))(
  "ancestry agrees with plain sets: %s",
  (name, shape) => {
    const random = seeded();
    const ancestors = [];
    const wrong = [];
    const graph = graphOf(shape, 8000, (graph, node, { inherit, inputs = [] }) => {
      const all = inherit === undefined ? inputs : [inherit, ...inputs];
      ancestors.push(all.reduce((set, { index }) => set | ancestors[index] | (1n << BigInt(index)), 0n));
      // Old messages too, whose walks have been dropped.
      const later = random(4) === 0 ? graph.nodes[random(ancestors.length)] : node;
      for (let probe = 0; probe < 12; probe++) {
        const earlier = Math.max(0, node.index - random(probe % 2 === 0 ? 100 : ancestors.length));
        const expected = ((ancestors[later.index] >> BigInt(earlier)) & 1n) === 1n;
        if (graph.dependsOn(later, graph.nodes[earlier]) !== expected) wrong.push([later.index, earlier]);
      }
    });
    expect(wrong).toEqual([]);
    expect(graph.nodes.at(-1).clock === undefined).toBe(name in tangles);
  },
);

test.each([
  ["a message of the history", (node) => node],
  ["a draft that nothing reads", (node, add) => add({ inputs: [add({ inputs: [node] })] })],
])("past the cap, a probe on %s visits only what is new", (_, subjectOf) => {
  let [visits, probes] = [0, 0];
  graphOf(tangles["peers that read one another"], 20_000, (graph, node, _, add) => {
    const { rest } = node;
    const counted = () => {
      visits++;
      return rest;
    };
    Object.defineProperty(node, "rest", { get: counted });
    if (node.index < 15_000 || node.index % 10 !== 0) return;
    probes++;
    expect(graph.dependsOn(subjectOf(node, add), graph.nodes[0])).toBe(true);
  });
  expect(visits / probes).toBeLessThan(3000);
});
