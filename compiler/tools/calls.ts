// Finds the terms of a rule that speak of one tool call, through whatever helpers the policy has.
import { literalsIn } from "../core/literals.ts";
import type { Literal, Pattern, Program, Relation, Rule, Supplied, Variable } from "../core/program.ts";
import { type ListedTexts, listedTexts, perRelation, type Written } from "./constants.ts";

/** `identity` is an action, its index, or the message of a call's start or end. */
type Role = "identity" | "tool" | "args";

export interface CallTerms {
  readonly roles: Map<Variable, Role>;
  /** The tools that it may be a call of. Absent for any. */
  names?: readonly string[];
}

/** A call that every row of a relation speaks of. */
interface CallColumns {
  readonly roles: readonly (Role | undefined)[];
  readonly names?: readonly string[];
}

export interface RuleCalls {
  readonly calls: readonly CallTerms[];
  /** Every text that the rule takes for the name of a tool. */
  readonly toolNames: readonly Written[];
}

const toolFact: CallColumns = { roles: ["identity", "tool", "args"] };
const suppliedCalls: Partial<Record<Supplied, CallColumns>> = {
  Actions: { roles: ["identity", "identity"] },
  ToolResult: toolFact,
  ToolStarted: toolFact,
  ToolFailed: toolFact,
};

export function textOf(term: Pattern | undefined): string | undefined {
  return term?.kind === "constant" && typeof term.value === "string" ? term.value : undefined;
}

function narrow(call: CallTerms, names: readonly string[] | undefined): void {
  if (names !== undefined) call.names = call.names?.filter((name) => names.includes(name)) ?? names;
}

export class CallFinder {
  readonly #listed: ListedTexts;
  readonly #derived: (relation: Relation) => readonly CallColumns[];

  constructor(program: Program) {
    this.#listed = listedTexts(program);
    this.#derived = perRelation(program, [], (rules) => this.#summarise(rules));
  }

  callsIn(rule: Rule): RuleCalls {
    const literals = literalsIn(rule.body);
    const toolNames: Written[] = [];
    let calls: CallTerms[] = [];
    for (const literal of literals) {
      for (const call of this.#mentions(literal, toolNames)) calls = merge(calls, call);
    }
    for (const call of calls) {
      for (const literal of literals) this.#constrain(call, literal, toolNames);
    }
    return { calls, toolNames };
  }

  #mentions(literal: Literal, toolNames: Written[]): CallTerms[] {
    let terms: readonly Pattern[];
    let shapes: readonly CallColumns[];
    if (literal.kind === "construct" && literal.type.name === "Action" && literal.branch === "CallTool") {
      [terms, shapes] = [[literal.value, ...literal.fields], [toolFact]];
    } else if (literal.kind === "atom") {
      const supplied = literal.relation.supplied && suppliedCalls[literal.relation.supplied];
      [terms, shapes] = [literal.args, supplied ? [supplied] : this.#derived(literal.relation)];
    } else return [];

    return shapes.map(({ roles, names }) => {
      const call: CallTerms = { roles: new Map(), names };
      for (const [column, term] of terms.entries()) {
        const [role, text] = [roles[column], textOf(term)];
        if (role !== undefined && term.kind === "variable") call.roles.set(term, role);
        if (role !== "tool" || text === undefined) continue;
        toolNames.push({ text, span: literal.span });
        narrow(call, [text]);
      }
      return literal.kind === "atom" && literal.negated ? { roles: call.roles } : call;
    });
  }

  /** Notes what `name = "pay"` or `Sensitive(name)` says of a call's tool. */
  #constrain(call: CallTerms, literal: Literal, toolNames: Written[]): void {
    const isTool = (term: Pattern): boolean => term.kind === "variable" && call.roles.get(term) === "tool";
    const note = (texts: readonly Written[], holds: boolean): void => {
      for (const written of texts) toolNames.push(written);
      if (holds)
        narrow(
          call,
          texts.map(({ text }) => text),
        );
    };
    if (literal.kind === "compare" && ["=", "!="].includes(literal.operator)) {
      const { left, right, span, operator } = literal;
      const text = textOf(left) ?? textOf(right);
      if (text !== undefined && [left, right].some(isTool)) note([{ text, span }], operator === "=");
    } else if (literal.kind === "atom") {
      // In a table such as `Setting("tool", "pay")`, other rows hold other things.
      if (literal.args.some((term) => term.kind === "constant")) return;
      for (const [column, term] of literal.args.entries()) {
        const texts = isTool(term) ? this.#listed(literal.relation)[column] : undefined;
        if (texts !== undefined) note(texts, !literal.negated);
      }
    }
  }

  /** Keeps the calls that every rule puts in the same columns. */
  #summarise(rules: readonly Rule[]): CallColumns[] {
    const [first = [], ...others] = rules.map((rule) =>
      this.callsIn(rule).calls.map(({ roles, names }) => ({
        roles: rule.head.map((term) => (term.kind === "variable" ? roles.get(term) : undefined)),
        names,
      })),
    );
    const byColumns = new Map(first.map((shape) => [shape.roles.join(), shape]));
    return [...byColumns].flatMap(([columns, shape]) => {
      const alike = [shape, ...others.map((shapes) => shapes.find(({ roles }) => roles.join() === columns))];
      if (!shape.roles.some(Boolean) || alike.includes(undefined)) return [];
      const names = alike.every((one) => one?.names) ? alike.flatMap((one) => one?.names ?? []) : undefined;
      return [{ roles: shape.roles, names: names && [...new Set(names)] }];
    });
  }
}

/** Mentions that share an identity or a tool are calls of the same tool. */
function merge(calls: readonly CallTerms[], added: CallTerms): CallTerms[] {
  const overlaps = ({ roles }: CallTerms): boolean =>
    [...roles].some(([variable, role]) => role !== "args" && added.roles.has(variable));
  const same = calls.filter(overlaps);
  for (const call of same) {
    for (const [variable, role] of call.roles) added.roles.set(variable, role);
    narrow(added, call.names);
  }
  return [...calls.filter((call) => !same.includes(call)), added];
}
