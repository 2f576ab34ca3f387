// The evaluator's entry point, which runs the decision rules that can hold for an action's tool.
import { fieldTemplateOf } from "../../grammar/placeholders.ts";
import type { DecisionPlan } from "../plan/plan.ts";
import type { Context } from "./body.ts";
import { block, type Code, code, indented, label, lines, longArray, reference } from "./code.ts";
import { helper } from "./declarations.ts";
import type { Names } from "./names.ts";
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
  return module.constant(
    decision,
    "location",
    `${module.titles.fileOf(decision.source)}_line${span.line}`,
    () => ({
      kind: "constant",
      scope: "module",
      type: helper("DecisionRule"),
      value: code`{ file: ${file}, line: ${span.line}, order: ${plan.decisions.indexOf(decision)} }`,
    }),
  );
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
    const [ruling, index, tool] = [names.issue("ruling"), names.issue("index"), names.issue("tool")];
    const run = (decisions: readonly DecisionPlan[]): Code =>
      lines(...decisions.map((decision) => runRule(decision, { ruling, index }, names.forBlock(), context)));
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
        ...(cases.length > 0 ? [{ name: tool, type: code`string | undefined` }] : []),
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
  { ruling, index }: Record<"ruling" | "index", Code>,
  names: Names,
  context: Context,
): Code {
  const { role, procedure, constants } = decision;
  const { predicate, outputs, form } = procedure;
  const call = code`${procedureName(procedure, context)}(${index})`;
  const cells = outputs.map((column) => names.issue(predicate.columns[column]?.name ?? ""));
  const columns = constants.map((term, place) =>
    term?.kind === "constant" ? term.value : (cells[outputs.indexOf(place + 1)] as Code),
  );
  const report = (truth: Code): Code =>
    code`${ruling}.${label(role)}(${[locationName(decision, context), truth, ...columns]});`;
  if (role === "allow") return code`if (!${ruling}.allowed) ${report(call)}`;
  if (form === "truth") return report(call);
  const doubt = predicate.fallible ? names.issue("doubt") : undefined;
  return block(
    code`for (const [${doubt ? [...cells, doubt] : cells}] of ${call})`,
    report(doubt ? code`${doubt} ?? true` : code`true`),
  );
}
