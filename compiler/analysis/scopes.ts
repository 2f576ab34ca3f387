// Which actions a rule can hold for, and what else it depends on. For warnings and
// explanations, which can bear an approximation. A check branches on the exact answer of tools.ts.
import { componentsOf } from "../core/components.ts";
import { groupBy } from "../core/group-by.ts";
import { constantIn, isSwitchedOff, literalsIn, operationOf } from "../core/literals.ts";
import type { Literal, Pattern, Relation, Rule } from "../core/program.ts";

/** A set of symbols, or undefined for all of them. An action that is no tool call goes by `$` and its branch. */
export type Choice = ReadonlySet<string> | undefined;

export interface Scope {
  /** It holds only when one of these tools is called. */
  readonly tools: Choice;
  /** What each column may hold, and whether that is the tool's name. */
  readonly columns: readonly { readonly values: Choice; readonly isTool: boolean }[];
  /** The functors and the facts of the session that every derivation tests, and that some derivation does. */
  readonly needs: ReadonlySet<string>;
  readonly mentions: ReadonlySet<string>;
}

const sessionFacts = ["PolicyMetadata", "ActionMetadata", "PrincipalRole", "Entity", "TenantId"];

export function both(a: Choice, b: Choice): Choice {
  return a && b ? new Set([...a].filter((value) => b.has(value))) : (a ?? b);
}

export function either(choices: readonly Choice[]): Choice {
  return choices.includes(undefined) ? undefined : new Set(choices.flatMap((choice) => [...(choice ?? [])]));
}

function testedBy(literal: Literal): string[] {
  if (literal.kind === "atom") return sessionFacts.filter((name) => name === literal.relation.supplied);
  if (literal.kind === "apply" && literal.callee.kind === "custom") return [literal.callee.functor.name];
  return [operationOf(literal) ?? []].flat();
}

export class Scopes {
  readonly #relations = new Map<Relation, Scope>();
  readonly #rules = new Map<Rule, Scope>();

  /** Reading one of the `ignored` relations counts for nothing. */
  constructor(rules: readonly Rule[], ignored: (relation: Relation) => boolean) {
    const rulesOf = groupBy(rules, (rule) => rule.relation);
    // A relation that is not yet known, in a cycle, restricts nothing.
    for (const relation of componentsOf(rules).flatMap((component) => component.relations)) {
      const scopes = rulesOf.get(relation)?.map((rule) => this.of(rule));
      if (!scopes || ignored(relation)) continue;
      this.#relations.set(relation, {
        tools: either(scopes.map((scope) => scope.tools)),
        columns: relation.columns.map((_, index) => ({
          values: either(scopes.map((scope) => scope.columns[index]?.values)),
          isTool: scopes.every((scope) => scope.columns[index]?.isTool),
        })),
        needs: scopes.map((scope): Choice => scope.needs).reduce(both) ?? new Set(),
        mentions: either(scopes.map((scope) => scope.mentions)) ?? new Set(),
      });
    }
  }

  of(rule: Rule): Scope {
    const scope = this.#rules.get(rule) ?? this.#measure(rule);
    this.#rules.set(rule, scope);
    return scope;
  }

  #measure({ head, body }: Rule): Scope {
    const values = new Map<Pattern, Choice>();
    const toolNames = new Set<Pattern | undefined>();
    const demands: Choice[] = [];
    const needs = new Set<string>();
    for (const literal of body) {
      if (isSwitchedOff(literal)) demands.push(new Set());
      if (literal.kind === "construct" && literal.type.name === "Action") {
        if (literal.branch === "CallTool") toolNames.add(literal.fields[0]);
        else demands.push(new Set([`$${literal.branch}`]));
      }
      const scope =
        literal.kind === "atom" && !literal.negated ? this.#relations.get(literal.relation) : undefined;
      for (const name of [...testedBy(literal), ...(scope?.needs ?? [])]) needs.add(name);
      if (literal.kind !== "atom" || !scope) continue;
      demands.push(scope.tools);
      literal.args.forEach((arg, index) => {
        if (arg.kind === "variable") values.set(arg, both(values.get(arg), scope.columns[index]?.values));
        if (scope.columns[index]?.isTool) toolNames.add(arg);
      });
    }
    const valuesOf = (pattern: Pattern | undefined): Choice => {
      const constant = constantIn(body, pattern);
      return typeof constant === "string" ? new Set([constant]) : pattern && values.get(pattern);
    };
    const mentions = literalsIn(body).flatMap((literal) => [
      ...testedBy(literal),
      ...((literal.kind === "atom" && this.#relations.get(literal.relation)?.mentions) || []),
    ]);
    return {
      tools: [...demands, ...[...toolNames].map(valuesOf)].reduce(both, undefined),
      columns: head.map((term) => ({ values: valuesOf(term), isTool: toolNames.has(term) })),
      needs,
      mentions: new Set(mentions),
    };
  }
}
