// The rules that an explanation speaks of.
import type { RuleLocation } from "../../runtime/decision.ts";
import { type Choice, either, Scopes } from "../analysis/scopes.ts";
import type { Program, Relation, Rule, SourceRule } from "../core/program.ts";
import { bySource } from "../interpreter/decide.ts";
import { append } from "../interpreter/table.ts";

/** The core rules that one source rule gives for one relation. */
export interface Subject {
  readonly role: "allow" | "deny" | "transform" | "derive";
  readonly relation: Relation;
  readonly source: SourceRule;
  readonly rules: readonly Rule[];
  /** The tools that it can hold for. */
  readonly tools: Choice;
}

export class NoSuchRuleError extends RangeError {}

function roleOf(relation: Relation, { decisions }: Program): Subject["role"] {
  if (relation === decisions?.isAuthorized) return "allow";
  if (relation === decisions?.denialReason) return "deny";
  return relation === decisions?.applyTransform ? "transform" : "derive";
}

function covers({ file, span }: SourceRule, place: RuleLocation): boolean {
  if (file !== place.file) return false;
  const lastLine = span.line + span.file.text.slice(span.start, span.end).split(/\r\n?|\n/).length - 1;
  return span.line <= place.line && place.line <= lastLine;
}

/** The rules at `place`, or without one the decision rules. */
export function subjectsOf(program: Program, place?: number | RuleLocation): Subject[] {
  const written = program.rules.filter(
    ({ source, relation }) => source.authored && relation.origin !== "lowering",
  );
  const scopes = new Scopes(program.rules, () => false);
  const subjects = [...bySource(written)].flatMap(([source, all]) => {
    const heads = new Map<Relation, Rule[]>();
    for (const rule of all) append(heads, rule.relation, rule);
    return [...heads].map(([relation, rules]) => ({
      role: roleOf(relation, program),
      relation,
      source,
      rules,
      tools: either(rules.map((rule) => scopes.of(rule).tools)),
    }));
  });
  if (place === undefined) return subjects.filter(({ role }) => role !== "derive");
  const location = typeof place === "number" ? { file: program.name, line: place } : place;
  const chosen = subjects.filter(({ source }) => covers(source, location));
  if (chosen.length > 0) return chosen;
  const [nearest] = subjects
    .filter(({ source }) => source.file === location.file)
    .map(({ source }) => source.span.line)
    .sort((a, b) => Math.abs(a - location.line) - Math.abs(b - location.line));
  const files = [...new Set(subjects.map(({ source }) => source.file))].join(", ");
  const hint = nearest
    ? `the nearest is on line ${nearest}`
    : `the policy's rules are in: ${files || "no file"}`;
  throw new NoSuchRuleError(`no rule stands on line ${location.line} of ${location.file}; ${hint}`);
}
