// The evaluator's entry point, which runs the decision rules that can hold for an action's tool.
import { fieldTemplateOf } from "../../grammar/placeholders.ts";
import type { DecisionPlan } from "../plan/plan.ts";
import type { Context } from "./body.ts";
import { block, type Code, code, indented, label, lines, longArray, reference } from "./code.ts";
import { helper } from "./declarations.ts";
import { procedureName } from "./procedures.ts";

/** The object that `evaluator` returns. */
export function evaluatorObject(context: Context): Code {
  const { decisions, queries } = context.plan;
  const listed = queries.map(({ name, procedure }) => code`[${name}, ${procedureName(procedure, context)}]`);
  const members = [
    code`decide: ${decideName(context)},`,
    code`unlisted: ${unlistedName(decisions, context)},`,
    listed.length > 0 && code`queries: ${longArray(listed)},`,
  ];
  return lines(code`{`, indented(lines(...members)), code`}`);
}

function locationName(decision: DecisionPlan, { module, plan }: Context): Code {
  const { file, span } = decision.source;
  return module.constant(decision, "location", `line${span.line}`, () => ({
    kind: "constant",
    scope: "module",
    type: helper("DecisionRule"),
    value: code`{ file: ${file}, line: ${span.line}, order: ${plan.decisions.indexOf(decision)} }`,
  }));
}

function offerOf(text: string, argsName: string | undefined): Code {
  const parts = fieldTemplateOf(text, argsName);
  if (parts.every((part) => typeof part === "string")) return code`${text}`;
  const terms = parts.map((part) =>
    typeof part === "string" ? code`${part}` : code`${reference("fieldShown")}(${[code`args`, ...part]})`,
  );
  return code`(args) => [${terms}].join("")`;
}

function unlistedName(decisions: readonly DecisionPlan[], context: Context): Code {
  return context.module.constant(decisions, "unlisted", "unlistedReasons", () => {
    const entries = decisions.flatMap((decision) => {
      const { unlisted } = decision.source;
      if (decision.role !== "allow" || !unlisted) return [];
      const { message, suggestion, argsName, ...patterns } = unlisted;
      const offers = { message: offerOf(message, argsName), suggestion: offerOf(suggestion, argsName) };
      const fields = Object.entries({ ...offers, ...patterns }).map(
        ([key, text]) => code`${label(key)}: ${text}`,
      );
      return [code`{ rule: ${locationName(decision, context)}, ${fields} }`];
    });
    return {
      kind: "constant",
      scope: "module",
      type: code`${helper("Evaluator")}["unlisted"]`,
      value: longArray(entries),
    };
  });
}

function decideName(context: Context): Code {
  const { module, plan } = context;
  return module.hoisted(plan, "decide", "decideAction", () => {
    const names = module.names.forFunction();
    const [ruling, index, tool, row] = ["ruling", "index", "tool", "row"].map((hint) =>
      names.issue(hint),
    ) as [Code, Code, Code, Code];
    const run = (decisions: readonly DecisionPlan[]): Code =>
      lines(...decisions.map((decision) => runRule(decision, { ruling, index, row }, context)));
    const live = plan.decisions.filter(({ procedure }) => procedure.clauses.length > 0);
    const cases = casesOf(live).map(({ tools, decisions }) =>
      lines(...tools.map((name) => code`case ${name}:`), indented(lines(run(decisions), code`break;`))),
    );
    return {
      kind: "function",
      scope: "session",
      parameters: [
        { name: ruling, type: helper("Ruling") },
        { name: index, type: code`number` },
        { name: tool, type: code`string | undefined` },
      ],
      returns: code`void`,
      body: lines(
        run(live.filter(({ tools }) => !tools)),
        cases.length > 0 && block(code`switch (${tool})`, lines(...cases)),
      ),
    };
  });
}

/** Tools that have the same rules share a case. */
function casesOf(decisions: readonly DecisionPlan[]): { tools: string[]; decisions: DecisionPlan[] }[] {
  const cases = new Map<string, { tools: string[]; decisions: DecisionPlan[] }>();
  for (const tool of new Set(decisions.flatMap(({ tools }) => [...(tools ?? [])]))) {
    const key = decisions.map(({ tools }) => Number(tools?.has(tool) ?? false)).join("");
    const shared = cases.get(key) ?? {
      tools: [],
      decisions: decisions.filter(({ tools }) => tools?.has(tool)),
    };
    shared.tools.push(tool);
    cases.set(key, shared);
  }
  return [...cases.values()];
}

function runRule(
  decision: DecisionPlan,
  { ruling, index, row }: Record<"ruling" | "index" | "row", Code>,
  context: Context,
): Code {
  const { role, procedure, constants } = decision;
  const { predicate, outputs, form } = procedure;
  const call = code`${procedureName(procedure, context, predicate.name)}(${index})`;
  const columns = constants.map((term, place) =>
    term?.kind === "constant" ? term.value : code`${row}[${outputs.indexOf(place + 1)}]`,
  );
  const report = (truth: Code): Code =>
    code`${ruling}.${label(role)}(${[locationName(decision, context), truth, ...columns]});`;
  if (role === "allow") return code`if (!${ruling}.allowed) ${report(call)}`;
  if (form === "truth") return report(call);
  return code`for (const ${row} of ${call}) ${report(predicate.fallible ? code`${row}[${outputs.length}] ?? true` : code`true`)}`;
}
