import fc from "fast-check";
import { expect, test } from "vitest";
import { advance, emptyClock, merge, placeIn } from "./clock.ts";

const key = fc.oneof(fc.nat(10), fc.nat(100), fc.nat(5000), fc.nat(2 ** 31 - 1));
const entries = fc.array(fc.tuple(key, fc.integer({ min: 1, max: 4 })), { maxLength: 20 });
const clockOf = (pairs) => pairs.reduce((clock, [key, place]) => advance(clock, key, place), emptyClock);

test("a merge holds the greatest place of every key and leaves its operands alone", () => {
  fc.assert(
    fc.property(entries, entries, key, (left, right, other) => {
      const [a, b] = [clockOf(left), clockOf(right)];
      const before = JSON.stringify([a, b]);
      const merged = merge(a, b);
      const model = new Map();
      for (const [key, place] of [...left, ...right]) model.set(key, Math.max(place, model.get(key) ?? 0));
      for (const key of [...model.keys(), other]) expect(placeIn(merged, key)).toBe(model.get(key) ?? 0);
      expect(JSON.stringify([a, b])).toBe(before);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an operand that covers the other is returned itself, though they share no node", () => {
  fc.assert(
    fc.property(entries, key, (pairs, extra) => {
      const small = clockOf(pairs);
      const large = clockOf([[extra, 9], ...pairs.toReversed()]);
      expect(merge(large, small)).toBe(large);
      expect(merge(small, large)).toBe(large);
      expect(advance(large, extra, 8)).toBe(large);
    }),
    { seed: 2, numRuns: 500 },
  );
});
