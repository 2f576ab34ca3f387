// Writes each printed proof back as Datalog in which a step can read only its own premises, and has generated code run it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { Engine } from "../../runtime/evaluator/engine.ts";
import { checksIn } from "../../runtime/log/checks.ts";
import type { Program } from "../core/program.ts";
import { instantiate } from "../load.ts";
import { analysed } from "../testing/analysed.ts";
import { interpret } from "../testing/compare.ts";
import { policies } from "../testing/programs.ts";
import { runs, timeout } from "../testing/runs.ts";
import { sessions } from "../testing/sessions.ts";
import { functors } from "../testing/vocabulary.ts";
import { CheckExplainer, momentOf } from "./check.ts";
import { mostRows } from "./explainer.ts";
import type { ProofStep } from "./explanation.ts";
import { formatExplanation } from "./format.ts";

const nameOf = (atom: string) => atom.slice(0, atom.indexOf("("));
const renamed = (atom: string, name: string) => name + atom.slice(atom.indexOf("("));

function stepAsRules(
  { fact, rule, conditions }: ProofStep,
  at: number,
  steps: readonly ProofStep[],
  program: Program,
) {
  const columns = program.relations.find(({ name }) => name === nameOf(fact))?.columns ?? [];
  const types = columns.map(
    ({ type }, column) => `c${column}: ${typeof type === "string" ? type : type.name}`,
  );
  const body = conditions.flatMap(({ text, bindings, premises: [premise] }) => [
    premise !== undefined && nameOf(text) === nameOf(steps[premise]?.fact ?? "")
      ? renamed(text, `Step${premise}`)
      : text,
    ...bindings.map(({ name, value }) => `${name} = ${value}`),
  ]);
  // `Unauthorized(idx)` stands for a longer row, whose other columns come from annotations.
  const head = rule?.head.replace(/^Unauthorized\(idx/, (start) => start + fact.slice(fact.indexOf(","), -1));
  return `.decl Step${at}(${types})
    ${renamed(head ?? fact, `Step${at}`)} :- ${rule ? ["true", ...body].join(", ") : fact}.
    Replayed(${at}) :- ${renamed(fact, `Step${at}`)}.`;
}

test("every proof and path follows from the facts", { timeout }, async () => {
  let [ruleSteps, longPaths] = [0, 0];
  const property = fc.asyncProperty(policies(), sessions(), async (source, events) => {
    const program = analysed(source);
    const moment = momentOf(events);
    const explanation = new CheckExplainer(program, { functors }).explain(
      moment,
      interpret(program, moment.events)[0],
    );
    const { steps, actions, inputs } = explanation;
    expect(formatExplanation(explanation, { all: true })).not.toMatch(/undefined|\[object/);
    const certain = [...steps.keys()].filter((at) => !steps[at]?.failure);
    const rules = certain.map((at) => stepAsRules(steps[at] as ProofStep, at, steps, program));
    const replay = analysed(
      [source, ".decl Replayed(step: number)", ".output Replayed", ...rules].join("\n"),
    );
    const policy = await instantiate(replay, { queries: [...replay.outputs] });
    const { world, request } = [...checksIn(events)].at(-1) ?? expect.unreachable();
    const { rows } = new Engine(policy, world, functors).query("Replayed", request);
    const replayed = new Set(rows.flat());
    expect(rules.filter((_, place) => !replayed.has(certain[place]))).toEqual([]);
    ruleSteps += certain.filter((at) => steps[at]?.rule).length;

    const node = (id = "") => world.graph.find(id) ?? expect.unreachable();
    for (const { findings, decision } of actions) {
      for (const { kind, message, rule } of decision.reasons) {
        const ofRule = findings.filter((finding) => finding.rule.line === rule?.line);
        if ((kind !== "block" && kind !== "ask") || ofRule.length === mostRows) continue;
        expect(ofRule).toContainEqual(expect.objectContaining({ effect: kind, message }));
      }
      for (const { messages, reachesAction } of findings.flatMap(({ paths }) => paths)) {
        for (const [at, id] of messages.slice(1).entries()) {
          expect(world.graph.inputsOf(node(id))).toContain(node(messages[at]));
        }
        expect(inputs.includes(messages.at(-1) ?? "")).toBe(reachesAction);
        if (messages.length > 1) longPaths++;
      }
    }
  });
  const parameters = runs(60);
  await fc.assert(property, parameters);
  expect(ruleSteps).toBeGreaterThan(3 * parameters.numRuns);
  expect(longPaths).toBeGreaterThan(parameters.numRuns / 4);
});
