import { expect, test } from "vitest";
import { analyse } from "../check/index.ts";
import { outline } from "./index.ts";
import type { Outline } from "./outline.ts";

const policy = (test: string, extra = ""): string => `${extra}
IsAuthorized(idx) :- Actions(idx, _).
Heard(to) :- Asked(to), CurrentDepends(id), SentMessage(id, m), ${test}.
Asked(to) :- Actions(_, $CallTool("send", args)), to = args.to.
Unauthorized(idx) :- Actions(idx, $CallTool("send", args)), to = args.to, !Heard(to).
Unauthorized(idx) :- Actions(idx, $CallTool("wipe", _)).
`;
const [quick, scanning] = ["to = m.contents", "contains(to, m.contents)"];

test("an outline made after another has the diagnostics of a compile, whatever was edited", () => {
  const edits = [
    policy(quick),
    policy(scanning),
    policy(scanning, "// The warning moves.\n"),
    policy(quick),
    policy("to = "),
    policy(scanning),
    policy(quick),
    policy(quick, `Heard(to) :- Asked(to), CurrentDepends(id), SentMessage(id, m), ${scanning}.`),
  ];
  let previous: Outline | undefined;
  const scanLines = edits.map((source) => {
    previous = outline(source, { previous });
    expect(previous.diagnostics).toEqual(analyse(source).diagnostics);
    return previous.diagnostics.filter(({ code }) => code === "rule_scans").map(({ line }) => line);
  });
  expect(scanLines).toEqual([[], [3], [4], [], [], [3], [], [1]]);
});
