// Recognises rules from one version of a policy to the next.
import { createHash } from "node:crypto";
import { componentsOf } from "../../core/components.ts";
import { groupBy } from "../../core/group-by.ts";
import { patternsOf } from "../../core/literals.ts";
import type { Callee, Literal, Pattern, Relation, Rule, Type } from "../../core/program.ts";

/**
 * Returns what gives some of the program's rules a fingerprint. It changes if they do, or any rule that they
 * reach. It stays the same if they only move.
 */
export function fingerprinter(program: readonly Rule[]): (rules: readonly Rule[]) => string {
  const rulesOf = groupBy(program, (rule) => rule.relation);
  const known = new Map<Relation, string>();
  const fingerprintOf = (rules: readonly Rule[]): string =>
    createHash("sha256")
      .update(rules.map((rule) => textOfRule(rule, known)).join("\n"))
      .digest("base64");
  for (const { relations } of componentsOf(program)) {
    for (const relation of relations) {
      known.set(
        relation,
        `${relation.name} ${relation.supplied}(${relation.columns.map(({ type }) => nameOf(type))})`,
      );
    }
    const fingerprint = fingerprintOf(relations.flatMap((relation) => rulesOf.get(relation) ?? []));
    for (const relation of relations) known.set(relation, `${known.get(relation)}${fingerprint}`);
  }
  return fingerprintOf;
}

function nameOf(type: Type): string {
  return typeof type === "string" ? type : type.name;
}

function textOfRule({ relation, head, body }: Rule, relations: ReadonlyMap<Relation, string>): string {
  const variables = new Map<Pattern, string>();
  const pattern = (part: Pattern | undefined): string => {
    if (part === undefined || part.kind === "wildcard") return "_";
    if (part.kind === "constant") return `${JSON.stringify(part.value)}:${nameOf(part.type)}`;
    const text = variables.get(part) ?? `#${variables.size}:${nameOf(part.type)}`;
    variables.set(part, text);
    return text;
  };
  const literal = (part: Literal): string => `${details(part)}(${patternsOf(part).map(pattern)})`;
  const details = (part: Literal): string => {
    switch (part.kind) {
      case "atom":
        return `${part.negated ? "!" : ""}${relations.get(part.relation)}`;
      case "compare":
        return part.operator;
      case "apply":
        return textOfCallee(part.callee);
      case "construct":
        return `${part.type.name}$${part.branch}`;
      case "aggregate": {
        const witnesses = part.witnesses.flatMap(({ inside, outside }) => [inside, outside]);
        const lists = [part.outer, part.over, witnesses].map((list) => list.map(pattern));
        return `${part.aggregator}[${lists.join("/")}]{${part.body.map(literal)}}`;
      }
    }
  };
  return `${relation.name}(${head.map(pattern)}):-${body.map(literal)}`;
}

function textOfCallee(callee: Callee): string {
  if (callee.kind === "field") return `${callee.record.name}.${callee.index}`;
  return `${callee.kind} ${callee.kind === "custom" ? callee.functor.name : callee.operation.exportName}`;
}
