import fc from "fast-check";
import { expect, test } from "vitest";
import { blankContent } from "./content.ts";
import { DuplicateFinder } from "./duplicates.ts";
import { inputsFrom } from "./edges.ts";
import { MessageGraph } from "./graph.ts";

const distance = fc.oneof(fc.nat(1), fc.nat(4), fc.nat(80));
const step = fc.record({
  style: fc.constantFrom("plain", "plain", "inherit", "spelt out"),
  from: distance,
  inputs: fc.oneof(
    { weight: 12, arbitrary: fc.array(distance, { maxLength: 3 }) },
    fc.array(distance, { minLength: 25, maxLength: 40 }),
  ),
  started: fc.constantFrom(undefined, undefined, { tool: "t", args: "{}" }),
  text: fc.constantFrom("a", "b"),
});
const steps = fc.array(step, { maxLength: 80, size: "max" });

/** Gives each step as the graph takes it, and as a plain list of the numbers of its inputs. */
function planOf({ style, from, inputs }, nodes, lists) {
  const back = (distance) => nodes.length - 1 - (distance % nodes.length);
  if (nodes.length === 0) return { inputs: inputsFrom(undefined, []), list: [] };
  const listed = inputs.map(back);
  const all = style === "plain" ? listed : [...lists[back(from)], back(from), ...listed];
  const written = (style === "inherit" ? listed : all).map((index) => nodes[index]);
  return {
    inputs: inputsFrom(style === "inherit" ? nodes[back(from)] : undefined, written),
    list: [...new Set(all)],
  };
}

const indexes = (nodes) => nodes.map((node) => node.index);

test.each([
  ["the usual cap", undefined],
  ["a tiny cap", { bytesPerMessage: 8, allowance: 100 }],
  ["no room for clocks", { bytesPerMessage: 0, allowance: -1 }],
])("the graph agrees with plain lists and sets under %s", (_, cap) => {
  fc.assert(
    fc.property(steps, (steps) => {
      const graph = new MessageGraph("", cap);
      const lists = [];
      const ancestors = [];
      for (const step of steps) {
        const { inputs, list } = planOf(step, graph.nodes, lists);
        const node = graph.addNumbered("m", { ...blankContent, started: step.started }, inputs);
        lists.push(list);
        ancestors.push(new Set(list.flatMap((input) => [input, ...ancestors[input]])));
        // Probes between records must leave the index sound.
        graph.dependsOn(node, graph.nodes[0]);
      }
      const { nodes } = graph;
      const all = indexes(nodes);
      const actual = nodes.map((node) => ({
        inputs: indexes(graph.inputsOf(node)),
        count: node.inputCount,
        places: nodes.map((source) => graph.placeOf(source, node)),
        readers: indexes(graph.readersOf(node)).sort((a, b) => a - b),
        isRead: graph.isRead(node),
        ancestors: all.filter((index) => graph.dependsOn(node, nodes[index])),
      }));
      const expected = lists.map((list, index) => ({
        inputs: list,
        count: list.length,
        places: all.map((source) => list.indexOf(source)),
        readers: all.filter((reader) => lists[reader].includes(index)),
        isRead: lists.some((other) => other.includes(index)),
        ancestors: all.filter((other) => ancestors[index].has(other)),
      }));
      expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("equal content and inputs are one message, however the inputs were written", () => {
  fc.assert(
    fc.property(steps, (steps) => {
      const graph = new MessageGraph("");
      const twins = new DuplicateFinder(graph.nodes);
      const lists = [];
      const model = new Map();
      const append = (content, inputs) => graph.addNumbered("m", content, inputs);
      const written = [];
      for (const step of steps) {
        const { inputs, list } = planOf(step, graph.nodes, lists);
        const name = `${step.text} ${list}`;
        if (!model.has(name)) model.set(name, lists.push(list) - 1);
        // The texts differ where the quick hash does not look.
        const content = { ...blankContent, contents: `${"x".repeat(100)}${step.text}x` };
        expect(twins.intern(content, inputs, append).index).toBe(model.get(name));
        written.push([content, list, model.get(name)]);
      }
      const reloaded = new DuplicateFinder(graph.nodes);
      for (const [content, list, index] of written) {
        const inputs = inputsFrom(
          undefined,
          list.map((input) => graph.nodes[input]),
        );
        expect(reloaded.intern(content, inputs, append).index).toBe(index);
      }
    }),
    { seed: 4, numRuns: 200 },
  );
});

test("a history written out in full is stored as its new part alone", () => {
  const graph = new MessageGraph("");
  const history = [];
  for (let turn = 0; turn < 200; turn++) {
    history.push(graph.addNumbered("m", blankContent, inputsFrom(undefined, [])));
    history.push(graph.addNumbered("m", blankContent, inputsFrom(undefined, history)));
  }
  expect(Math.max(...graph.nodes.map((node) => node.rest.length))).toBe(1);
  expect(history.at(-1).inputCount).toBe(399);
});

test("IDs are found whether or not they end in their number", () => {
  const graph = new MessageGraph("");
  const ids = ["m2", "m1", "3", "", "__proto__", "x06", "12345678901234567890", "other3"];
  for (const id of ids) graph.add(id, blankContent, inputsFrom(undefined, []));
  expect(ids.map((id) => graph.find(id).id)).toEqual(ids);
  expect(["m3", "x6", "1", "constructor"].filter((id) => graph.find(id))).toEqual([]);
});
