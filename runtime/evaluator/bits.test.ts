import fc from "fast-check";
import { expect, test } from "vitest";
import {
  between,
  difference,
  has,
  highest,
  including,
  membersOf,
  newBytesIn,
  SECTION_SPAN,
  sectionOf,
  summarise,
  union,
} from "./bits.ts";
import { Meter } from "./meter.ts";

const meter = new Meter({ work: 1e15, milliseconds: 1e9, bytes: 1e9 });
const ascending = (members) => [...new Set(members)].sort((a, b) => a - b);
const member = fc.oneof(
  fc.nat(40),
  fc.nat(600),
  fc.nat(40_000),
  fc.tuple(fc.nat(70), fc.nat(300)).map(([section, place]) => section * SECTION_SPAN + place),
);
const step = fc.tuple(
  fc.constantFrom("add", "add", "union", "union", "difference", "between"),
  fc.nat(),
  fc.nat(),
  member,
  member,
);
const total = {
  ofLeaf: (leaf, start) => membersOf(leaf, start).reduce((sum, each) => sum + each, 0),
  join: (first, second) => first + second,
};

test("sets that are made from each other hold what plain lists do", () => {
  const property = fc.property(fc.array(step, { minLength: 60, maxLength: 120 }), (steps) => {
    const sets = [[0, []]];
    for (const [operation, one, other, low, high] of steps) {
      const [[a, inA], [b, inB]] = [one, other].map((place) =>
        sets.at(-1 - (place % Math.min(6, sets.length))),
      );
      const [set, members] = {
        add: () => [including(including(a, low), high), [...inA, low, high]],
        union: () => [union(a, b, meter), [...inA, ...inB]],
        difference: () => [difference(a, b, meter), inA.filter((each) => !inB.includes(each))],
        between: () => [between(a, low, high), inA.filter((each) => each >= low && each < high)],
      }[operation]();
      const expected = ascending(members);
      sets.push([set, expected]);
      expect(membersOf(set)).toEqual(expected);
      expect([set === 0, has(set, low)]).toEqual([expected.length === 0, expected.includes(low)]);
      if (set !== 0) expect(highest(set)).toBe(expected.at(-1));
      expect(summarise(set, total)).toBe(expected.reduce((sum, each) => sum + each, 0));
      const section = Math.floor(high / SECTION_SPAN);
      expect(membersOf(sectionOf(set, section), section * SECTION_SPAN)).toEqual(
        expected.filter((each) => Math.floor(each / SECTION_SPAN) === section),
      );
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a change takes one path of new memory, and no change takes none", () => {
  let set = 0;
  for (let each = 0; each < 100_000; each += 2) set = including(set, each);
  newBytesIn(set);
  const grown = including(set, 5_001);
  expect(newBytesIn(grown)).toBeLessThan(600);
  for (const same of [
    including(grown, 4),
    union(set, grown, meter),
    union(grown, set, meter),
    between(grown, 0, 1e6),
  ])
    expect(same).toBe(grown);
});
