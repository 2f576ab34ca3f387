import { expect, test, vi } from "vitest";
import { TextCache } from "./cache.ts";

const texts = Array.from({ length: 20 }, (_, n) => `text ${n + 10}`);

test.each([
  ["within its bounds", { entries: 20, characters: 140 }, 20],
  ["past its entries", { entries: 10, characters: 140 }, 40],
  ["past its characters", { entries: 20, characters: 70 }, 40],
  ["for short texts", { entries: 20, characters: 140, shortest: 8 }, 40],
])("two passes %s", (_, bounds, computations) => {
  const compute = vi.fn((text) => text.toUpperCase());
  const cache = new TextCache(compute, bounds);
  for (const text of [...texts, ...texts]) {
    expect([cache.get(text), cache.get(text)]).toEqual([text.toUpperCase(), text.toUpperCase()]);
  }
  expect(compute).toHaveBeenCalledTimes(computations);
});
