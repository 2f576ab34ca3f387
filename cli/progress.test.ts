import { expect, onTestFinished, test, vi } from "vitest";
import { Progress } from "./progress.ts";

function writtenOver(seconds, isTTY) {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const written = [];
  const progress = new Progress({ isTTY, columns: 6, write: (text) => written.push(text) });
  for (let second = 0; second < seconds; second += 1) {
    progress.update(() => `at ${second} s`);
    vi.advanceTimersByTime(1000);
  }
  progress.clear();
  return written.join("");
}

test("a short run shows no progress", () => {
  expect(writtenOver(1, true)).toBe("");
});

test("a terminal gets one line that fits and is wiped", () => {
  expect(writtenOver(3, true)).toBe("at 1 \r\u001b[Kat 2 \r\u001b[K");
});

test("a log gets a line every few seconds", () => {
  expect(writtenOver(12, false)).toBe("at 5 s\nat 10 s\n");
});
