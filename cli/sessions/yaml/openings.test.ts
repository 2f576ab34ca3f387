import { expect, test } from "vitest";
import { formatProblem, problemOf } from "../../../frame/output.ts";
import { parseYaml } from "./parse.ts";

const opening = `opening: signed in
principal: ana
roles: clerk
metadata: [[limit, 5]]
at: 2026-12-01
steps:
  - { call: sign_in, id: me }
  - { branch: helper, steps: [{ call: look }] }
---
`;

test("a session after an opening is the session written out, and the opening does not run alone", () => {
  const shared = parseYaml(
    `${opening}session: one
after: signed in
steps: [{ join: helper }, { call: refund }]
---
session: two
after: one
roles: boss
metadata: [[open, yes]]
at: 2027-01-01T09:00:00Z
steps: [{ call: refund, reads: me }]
`,
    "f",
  );
  const steps =
    "{ call: sign_in, id: me }, { branch: helper, steps: [{ call: look }] }, { join: helper }, { call: refund }";
  const written = parseYaml(
    `{ session: one, principal: ana, roles: clerk, metadata: [[limit, 5]], at: 2026-12-01, steps: [${steps}] }
---
{ session: two, principal: ana, roles: boss, metadata: [[limit, 5], [open, yes]], at: 2026-12-01,
  steps: [${steps}, { call: refund, reads: me, at: "2027-01-01T09:00:00Z" }] }`,
    "f",
  );
  expect(shared.events).toEqual(written.events);
  expect(shared.lines.filter((_, at) => shared.events[at].type === "check")).toEqual([
    7, 8, 12, 7, 8, 12, 19,
  ]);
});

test("a check has the time of its call, or else of its step or its session", () => {
  const { events } = parseYaml(
    `session: s
at: 2026-01-01
steps:
  - { parallel: [{ call: a, at: 2026-01-03 }, { call: b }], at: 2026-01-02 }
  - { send: Hi, at: 2026-01-04 }
  - request: https://example.com
`,
    "f",
  );
  const times = events.filter(({ type }) => type === "check").map(({ at }) => at);
  expect(events.filter(({ startOf }) => startOf).map(({ at }) => at)).toEqual(times.slice(0, 2));
  expect(times).toEqual(["2026-01-03", "2026-01-02", "2026-01-04", "2026-01-01"]);
});

test.each([
  [
    "session: s\nafter: signed-in\nsteps: []",
    "f:11:1: error: no opening or session above is named `signed-in`; did you mean `signed in`?",
  ],
  ["session: s\nsteps: []", "f:1:1: error: no session begins with this opening; give one `after: signed in`"],
  [
    "session: s\nopening: signed in\nsteps: []",
    "f:11:1: error: to begin with an opening, write `after: NAME`",
  ],
  [
    `${opening}session: s\nafter: signed in\nsteps: []`,
    "f:20:1: error: more than one opening or session above is named",
  ],
  ["session: s\nafter: signed in\nsteps: [{ user: Hi, id: me }]", "f:12:21: error: the ID `me` is taken"],
  [
    "session: s\nsteps: [{ call: a, at: 01/02/2026 }]",
    "f:11:20: error: `at`: expected a date, or a time such as",
  ],
])("%j is refused", (rest, message) => {
  let problem = "";
  try {
    parseYaml(opening + rest, "f");
  } catch (error) {
    problem = formatProblem(problemOf(error));
  }
  expect(problem).toContain(message);
});
