// Plans from the decision rules and queries down.

import { sameTerm } from "../analysis/clause.ts";
import { ToolFinder } from "../analysis/tools.ts";
import type { Program, Relation, Rule, SourceRule } from "../core/program.ts";
import type { Rewriter } from "../rewrite/rewriter.ts";
import type { Planning } from "./access.ts";
import { partsReachedFrom } from "./parts.ts";
import type { DecisionPlan, Plan } from "./plan.ts";
import { columnsOf, Planner } from "./planner.ts";
import { serversFor } from "./sharing.ts";

export function planWith(
  program: Program,
  queried: readonly Relation[],
  rewriter: Rewriter,
  strategies: Planning,
): Plan {
  const planner = new Planner(strategies, rewriter.factored);
  const toolFinder = new ToolFinder();
  const decisions = decisionRules(program).map(({ role, rules }): DecisionPlan => {
    const { source } = rules[0];
    const predicate = rewriter.standAlone(`${role}_line${source.span.line}`, rules);
    const constants = columnsOf(predicate)
      .slice(1)
      .map((column) => {
        const term = predicate.clauses[0]?.head[column];
        const isFixed =
          term?.kind === "constant" && predicate.clauses.every(({ head }) => sameTerm(head[column], term));
        return isFixed ? term : undefined;
      });
    const outputs = constants.flatMap((constant, place) => (constant ? [] : [place + 1]));
    const procedure = planner.procedureFor({
      predicate,
      bound: [0],
      outputs,
      form: outputs.length > 0 ? "rows" : "truth",
    });
    return { role, source, procedure, constants, tools: toolFinder.toolsOf(predicate, 0) };
  });
  // The session asks which tools' starts to share.
  const windows = program.relations.filter(
    (relation) => isSharedWindow(relation, program) && rewriter.relation(relation).clauses.length > 0,
  );
  const queries = [...new Set([...queried, ...windows])].map((relation) => {
    const predicate = rewriter.reader(relation, querySource(relation));
    const procedure = planner.procedureFor({
      predicate,
      bound: [],
      outputs: columnsOf(predicate),
      form: "rows",
    });
    return { name: relation.name, procedure };
  });
  const roots = [...decisions, ...queries].map(({ procedure }) => procedure);
  const servers = serversFor(
    (known) => partsReachedFrom(roots, planner, known).clauses,
    planner.procedureFor,
  );
  const usual = partsReachedFrom(roots, planner, servers, false).clauses;
  return {
    program,
    decisions,
    queries,
    usual,
    servers,
    shares: windows.length > 0,
    ...partsReachedFrom(roots, planner, servers),
  };
}

/** A policy that does not include `<sasy/shared.dl>` may have a relation of that name for its own use. */
function isSharedWindow({ name }: Relation, { rules }: Program): boolean {
  return (
    name === "Shared_Window" &&
    rules.some(({ body }) =>
      body.some((literal) => literal.kind === "atom" && literal.relation.supplied === "KnownStart"),
    )
  );
}

interface DecisionRules {
  readonly role: DecisionPlan["role"];
  readonly rules: [Rule, ...Rule[]];
}

/** The core rules of each decision rule that the author wrote. */
function decisionRules({ rules, decisions }: Program): DecisionRules[] {
  if (!decisions) return [];
  const roles = new Map<Relation, DecisionPlan["role"]>([
    [decisions.isAuthorized, "allow"],
    [decisions.denialReason, "reason"],
    [decisions.applyTransform, "transform"],
  ]);
  const bySource = new Map<SourceRule, DecisionRules[]>();
  for (const rule of rules) {
    const role = roles.get(rule.relation);
    if (!role) continue;
    const groups = bySource.get(rule.source) ?? [];
    bySource.set(rule.source, groups);
    const group = groups.find((other) => other.role === role);
    if (group) group.rules.push(rule);
    else groups.push({ role, rules: [rule] });
  }
  return [...bySource.values()].flat();
}

function querySource({ name }: Relation): SourceRule {
  const span = { file: { path: name, text: name }, start: 0, end: name.length, line: 1, column: 1 };
  return { span, file: name, authored: false };
}
