import fc from "fast-check";
import { expect, test } from "vitest";
import type { SessionEvent } from "../../runtime/index.ts";
import { generate } from "../generate.ts";
import { planProgram } from "../strategies/index.ts";
import { analysed } from "../testing/analysed.ts";
import { compareDecisions } from "../testing/compare.ts";
import { type Dice, rolled } from "../testing/dice.ts";
import { check, header, result, said } from "../testing/events.ts";
import { runs, timeout } from "../testing/runs.ts";
import { typeErrorsIn } from "../testing/type-check.ts";
import { functorDeclarations, typeDeclarations, words } from "../testing/vocabulary.ts";
import { isChoice } from "./choices.ts";

/** `at` is an action's index or a message's ID. A word that is no number makes a column unknown. */
function helpers(type: string, source: string): string {
  return `
.decl Sure(at: ${type}, x: symbol, y: symbol)
Sure(at, @json_get_str(args, "x"), @json_get_str(args, "y")) :- ${source}.
Sure(at, @json_get_str(args, "z"), to_string(n)) :- ${source}, n = range(0, @json_get_int(args, "n")).
.decl Shaky(at: ${type}, x: symbol, y: symbol)
Shaky(at, to_string(to_number(x)), y) :- Sure(at, x, y).
.decl Shaped(at: ${type}, shape: Shape)
Shaped(at, $Box(y, [x, to_number(x)])) :- Sure(at, x, y).
Shaped(at, $Line(strlen(y))) :- Sure(at, "1", y).`;
}

/** A rule whose groups of alternatives bind, refine and test variables that may be unknown. */
function ruleOf(dice: Dice): string {
  const bound = ["a"];
  let locals = 0;
  const old = (): string => dice.pick(bound);
  const any = (): string => dice.pick([old(), old(), "_", '"1"']);
  const binding = (name: string): string =>
    dice.pick([
      `Sure(at, ${name}, ${any()})`,
      `Shaky(at, ${name}, ${any()})`,
      `Shaky(at, ${any()}, ${name})`,
      `Shaped(at, $Box(${name}, _))`,
      `${name} = ${old()}`,
      `${name} = "${dice.pick(words)}"`,
      `${name} = to_string(to_number(${old()}))`,
      `${name} = to_string(@weigh(${old()}))`,
    ]);
  const condition = (): string =>
    dice.pick([
      binding(old()),
      binding(old()),
      `!Shaky(at, ${old()}, ${any()})`,
      `!Sure(at, ${old()}, ${any()})`,
      `${old()} != ${dice.pick([old(), '"0"'])}`,
      `@weigh(${old()}) = 1`,
      `0 = count : { Shaky(at, local${++locals}, ${old()}), local${locals} != "0" }`,
    ]);
  const group = (first: () => string): string => {
    const alternatives = dice.several(2, 3, () => [first(), ...dice.several(0, 1, condition)].join(", "));
    return `(${alternatives.join("; ")})`;
  };
  const conditions = [dice.pick(["Sure(at, a, _)", "Shaky(at, a, _)", "Shaped(at, $Box(a, _))"])];
  for (const name of ["b", "c"]) {
    conditions.push(dice.chance(0.7) ? group(() => binding(name)) : binding(name));
    bound.push(name);
    if (dice.chance(0.5)) conditions.push(condition());
  }
  if (dice.chance(0.4)) conditions.push(group(condition));
  return `Found(at, ${old()}, c) :- ${(dice.chance(0.3) ? dice.shuffle(conditions) : conditions).join(", ")}.`;
}

/** Each tool asks in a way of its own, so that one's doubt hides no other's. */
const questions = [
  ["cat(x, y)", "Found(at, x, y)"],
  ["x", 'Found(at, x, "1")'],
  ['"none"', '!Found(at, "1", _)'],
  ["y", "Sure(at, _, y), !Found(at, _, y)"],
  ["y", "Shaky(at, x, _), Found(at, x, y)"],
  ["y", "Shaky(at, x, y), Found(at, x, _)"],
  ['"some"', "Found(at, _, _)"],
];

const cases = rolled((dice) => {
  const isAboutMessages = dice.chance(0.35);
  const [type, source, start] = isAboutMessages
    ? ["symbol", 'ToolResult(at, "read", args)', "Current(at)"]
    : ["unsigned", "Actions(at, $CallTool(_, args))", "at = idx"];
  const denials = questions.map(
    ([message, conditions], tool) =>
      `DenialReason(idx, "ask", ${message}, "") :- Actions(idx, $CallTool("tool${tool}", _)), ${start}, ${conditions}.`,
  );
  const policy = [
    ...typeDeclarations,
    ...functorDeclarations,
    helpers(type, source),
    `.decl Found(at: ${type}, x: symbol, y: symbol)`,
    ruleOf(dice),
    "IsAuthorized(idx) :- Actions(idx, _).",
    ...denials,
  ].join("\n");
  const events: SessionEvent[] = [header, said("start", "")];
  for (let turn = 0; turn < 6; turn++) {
    const word = (): string => dice.pick(words);
    const args = { x: word(), y: word(), z: word(), n: turn === 0 ? 18 : dice.between(0, 2) };
    events.push(result(`m${turn}`, "read", args, "start"));
    for (const tool of questions.keys()) events.push(check(`tool${tool}`, args, `m${turn}`));
  }
  return { policy, events };
});

test("called alternatives and shared functions decide as the interpreter does", { timeout }, async () => {
  const parameters = runs(40);
  const seen = { choices: 0, servers: 0, errors: 0, asks: 0, allows: 0 };
  const property = fc.asyncProperty(cases, async ({ policy, events }) => {
    const program = analysed(policy);
    const { procedures, servers } = planProgram(program);
    const decisions = await compareDecisions(program, events);
    seen.choices += Number([...procedures].some(({ predicate }) => isChoice(predicate)));
    seen.servers += Number(servers.size > 0);
    seen.errors += Number(decisions.some(({ verdict }) => verdict === "deny"));
    seen.asks += Number(decisions.some(({ verdict }) => verdict === "ask"));
    seen.allows += Number(decisions.some(({ verdict }) => verdict === "allow"));
  });
  await fc.assert(property, { ...parameters, endOnFailure: true });

  for (const [name, count] of Object.entries(seen))
    expect(count / parameters.numRuns, name).toBeGreaterThan(0.5);
});

test("their modules pass a strict type check", { timeout }, () => {
  const modules = fc.sample(cases, runs(20)).map(({ policy }) => generate(analysed(policy), "ts").code);
  expect(typeErrorsIn(modules)).toBe("");
});
