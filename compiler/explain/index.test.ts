import { expect, test } from "vitest";
import { SessionFileError } from "../../runtime/index.ts";
import { explain, formatExplanation, PolicyError } from "../index.ts";
import { check, header, result, said } from "../testing/events.ts";

const source = `IsAuthorized(idx) :- Actions(idx, _).
Unauthorized(idx) :- Actions(idx, _), CurrentDepends(id), ToolResult(id, "open_vault", _).`;
const events = [
  header,
  result("m1", "open_vault", {}),
  check("post", {}),
  said("m2", "", "m1"),
  check("post", {}, "m2"),
];

test("explains the last check, or the one at an index", async () => {
  const last = await explain(source, events.values(), { file: "rules/leak.dl" });
  expect(last.actions).toMatchObject([
    { decision: { verdict: "deny" }, findings: [{}, { rule: { file: "leak.dl", line: 2 } }] },
  ]);
  expect(last.messages).toMatchObject([
    { id: "m1", index: 1 },
    { id: "m2", index: 3 },
  ]);
  expect(formatExplanation(await explain(source, events, { at: 2 }))).toContain(
    "m1 matches but is not an ancestor",
  );
});

test.each([
  ["a policy with errors", () => explain("A(", events), PolicyError],
  ["an unknown input", () => explain(source, [header, check("post", {}, "m9")]), SessionFileError],
  ["a session's text", () => explain(source, JSON.stringify(header)), /each parsed as JSON/],
  ["an index that is no check", () => explain(source, events, { at: 1 }), /index 1 is not a check/],
  ["events without a check", () => explain(source, [header]), /no check/],
  ["a line without a rule", () => explain(source, events, { rule: 9 }), RangeError],
])("rejects %s", async (_, call, error) => {
  await expect(call()).rejects.toThrow(error);
});
