import { expect, test } from "vitest";
import { createSession } from "../../runtime/index.ts";
import { instantiate } from "../load.ts";
import { analysed } from "../testing/analysed.ts";

test("a shared helper calls no functor for a row that its callers' keys rule out", async () => {
  const policy = await instantiate(
    analysed(`.functor judge(text: symbol): number
.decl Risky(idx: unsigned, kind: symbol)
Risky(idx, kind) :- ActionMetadata(idx, "part", kind, text), @judge(text) = 1.
IsAuthorized(idx) :- Actions(idx, _).
Unauthorized(idx) :- Risky(idx, "body").
Unauthorized(idx) :- Risky(idx, "title").`),
  );
  const judged: string[] = [];
  const judge = (text: string): number => judged.push(text) * 0;
  const metadata = ["body", "title", "footer"].map((kind) => ["part", kind, `the ${kind}`] as const);
  createSession(policy, { functors: { judge } }).check({ tool: "post", metadata }, []);
  expect(judged).toEqual(["the body", "the title"]);
});

test("callers that give a shared helper a key, or ask for a branch, do not go through all its rows", async () => {
  const policy = await instantiate(
    analysed(`.type Effect = Opens {} | Closes {} | Breaks {what: symbol}
.decl Does(idx: unsigned, step: number, effect: Effect)
Does(idx, step, effect) :-
    Actions(idx, $CallTool(_, args)), step = range(0, @json_get_int(args, "steps")),
    (effect = $Opens(); effect = $Closes()).
IsAuthorized(idx) :- Actions(idx, _).
Unauthorized(idx) :- Does(idx, step, _), !Does(idx, step + 0, _).
Unauthorized(idx) :- Does(idx, step, _), Does(idx, later, $Breaks(_)), step < later.
Unauthorized(idx) :- Does(idx, step, _), Does(idx, later, $Breaks("all")), step < later.`),
  );
  // Going through all the rows for each would take sixteen million steps.
  const session = createSession(policy, { limits: { work: 1_000_000 } });
  expect(session.check({ tool: "run", args: { steps: 2000 } }, []).reasons).toEqual([]);
});
