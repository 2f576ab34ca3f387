import { expect, test } from "vitest";
import { LongTexts } from "../../runtime/index.ts";
import { project } from "../testing/project.ts";
import { readSessions } from "./read.ts";

const header = JSON.stringify({ type: "session", version: 1 });
const message = (id, text) => JSON.stringify({ type: "message", id, role: "user", text });

test("a file too large to hold gives the same sessions, and none if its last line is broken", async () => {
  const text = `${header}\n${message("a", "x".repeat(2 ** 20))}\n`.repeat(33);
  const { path } = project({ "good.jsonl": text, "bad.jsonl": `${text}{"type":"nope"}` });
  const sessions = Array.from(await readSessions(path("good.jsonl")), ({ lines }) => lines);
  expect([sessions.length, sessions.at(-1)]).toEqual([33, [65, 66]]);
  await expect(readSessions(path("bad.jsonl"))).rejects.toMatchObject({ place: { line: 67 } });
});

test("a long text that a store wrote once is on every line that repeats it", async () => {
  const [texts, long] = [new LongTexts(), "x".repeat(40_000)];
  const lines = [header, message("a", long), message("b", long)].map((line) => texts.shorten(line));
  expect(lines[2]).not.toContain(long);
  const [session] = await readSessions(project({ "s.jsonl": lines.join("\n") }).path("s.jsonl"));
  expect(session.events[2]).toEqual(JSON.parse(message("b", long)));
});
