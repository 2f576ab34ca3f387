import { fieldTemplateOf } from "../../grammar/placeholders.ts";
import { type Decision, errorDecision, type Reason, type RuleLocation } from "../../runtime/decision.ts";
import type { ActionValue } from "../../runtime/evaluator/value.ts";
import { fieldShown } from "../../stdlib/functors/fields.ts";
import type { Decisions, Relation, Rule, SourceRule } from "../core/program.ts";
import type { Model } from "./model.ts";
import { append, type Row } from "./table.ts";
import { order } from "./values.ts";

export function locationOf({ file, span }: SourceRule): RuleLocation {
  return { file, line: span.line };
}

/** The core rules that come from each source rule, in source order. */
export function bySource(rules: readonly Rule[]): Map<SourceRule, Rule[]> {
  const groups = new Map<SourceRule, Rule[]>();
  for (const rule of rules) append(groups, rule.source, rule);
  return groups;
}

/** Matches the rows of a decision relation that speak of one action, or of an unknown one. */
export function patternFor(relation: Relation, index: number): (number | undefined)[] {
  return relation.columns.map((_, at) => (at === 0 ? index : undefined));
}

function distinct(reasons: readonly Reason[]): Reason[] {
  const first = new Map<string, Reason>();
  for (const reason of reasons) {
    const key = JSON.stringify([reason.kind, reason.message, reason.suggestion]);
    if (!first.has(key)) first.set(key, reason);
  }
  return [...first.values()];
}

function reasonIn({ cells: [, kind, message, suggestion] }: Row, source: SourceRule): Reason {
  return {
    kind: kind === "ask" ? "ask" : "block",
    message: String(message),
    suggestion: String(suggestion),
    rule: locationOf(source),
  };
}

function denialReasons(model: Model, relation: Relation, index: number): Reason[] {
  return [...bySource(model.components.rulesOf(relation))].flatMap(([source, rules]) =>
    model
      .derivedBy(rules)
      .matching(patternFor(relation, index))
      .filter((row) => !row.doubt)
      .map((row) => reasonIn(row, source))
      .sort(
        (a, b) => order(a.message, b.message) || order(a.suggestion, b.suggestion) || order(a.kind, b.kind),
      ),
  );
}

function fits(
  { toolPattern, urlPattern }: NonNullable<SourceRule["unlisted"]>,
  action: ActionValue,
): boolean {
  if (toolPattern === undefined && urlPattern === undefined) return true;
  if (action[0] === "SendAttempt") return false;
  const pattern = action[0] === "CallTool" ? toolPattern : urlPattern;
  return pattern !== undefined && action[1].includes(pattern);
}

function unlistedReasons(allowRules: readonly Rule[], action: ActionValue): Reason[] {
  const offered = allowRules.flatMap(({ source }): Reason[] => {
    if (!source.unlisted || !fits(source.unlisted, action)) return [];
    const { message, suggestion, argsName } = source.unlisted;
    const args = action[0] === "CallTool" ? action[2] : "";
    const filled = (text: string): string =>
      fieldTemplateOf(text, argsName)
        .map((part) => (typeof part === "string" ? part : fieldShown(args, ...part)))
        .join("");
    return [
      {
        kind: "unlisted",
        message: filled(message),
        suggestion: filled(suggestion),
        rule: locationOf(source),
      },
    ];
  });
  return offered.length > 0 ? offered : [generalUnlisted];
}

const generalUnlisted: Reason = { kind: "unlisted", message: "No rule allows this action", suggestion: "" };
const anonymous: Reason = {
  kind: "anonymous",
  message: "The session has no principal",
  suggestion: "Give the session a principal",
};

export function decide(model: Model, decisions: Decisions, index: number): Decision {
  const { value, fault = "" } = model.checkFacts.actions[index] ?? {};
  if (!value) return errorDecision(fault);
  const rowsIn = (relation: Relation): Row[] => [
    ...model.rowsOf(relation).matching(patternFor(relation, index)),
  ];

  const allows = rowsIn(decisions.isAuthorized);
  const allowed = allows.some((row) => !row.doubt);
  const transforms = rowsIn(decisions.applyTransform);
  const doubt = [...(allowed ? [] : allows), ...rowsIn(decisions.denialReason), ...transforms].find(
    (row) => row.doubt,
  )?.doubt;
  const reasons = distinct([
    ...denialReasons(model, decisions.denialReason, index),
    ...(allows.length > 0 ? [] : unlistedReasons(model.components.rulesOf(decisions.isAuthorized), value)),
    ...(model.checkFacts.principal === undefined ? [anonymous] : []),
    ...(doubt ? errorDecision(doubt.message).reasons : []),
  ]);

  if (reasons.some(({ kind }) => kind !== "ask")) return { verdict: "deny", reasons, transforms: [] };
  return {
    verdict: reasons.length > 0 ? "ask" : "allow",
    reasons,
    transforms: transforms.map(({ cells }) => String(cells[1])).sort(order),
  };
}
