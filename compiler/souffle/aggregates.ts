// Soufflé loses track of variables in an aggregate that takes a record apart, and has rules of its own for
// what a join ranges over. So any body but a plain atom with tests becomes a relation, with a row for each
// thing that the aggregate counts.
import { componentsOf } from "../core/components.ts";
import type { Aggregate, Literal, Relation, Rule, Term, Variable } from "../core/program.ts";
import { Binders } from "./binders.ts";
import { termsOf } from "./nesting.ts";

function isPlain({ body: [atom, ...tests], over, outer, witnesses }: Aggregate): boolean {
  if (atom?.kind !== "atom" || atom.negated || witnesses.length > 0) return false;
  const variables = atom.args.filter((term) => term.kind === "variable");
  const isKnown = (term: Term): boolean =>
    term.kind === "constant" || variables.includes(term) || outer.includes(term);
  return (
    new Set(variables).size === variables.length &&
    atom.args.every(
      (term) => term.kind === "constant" || (term.kind === "variable" && [...over, ...outer].includes(term)),
    ) &&
    tests.every((test) => test.kind === "compare" && isKnown(test.left) && isKnown(test.right))
  );
}

/** What Soufflé can evaluate for each row of an aggregate's one atom. */
function isTest(literal: Literal): boolean {
  if (literal.kind === "apply") return literal.callee.kind === "builtin" || literal.callee.kind === "custom";
  return literal.kind === "compare" || literal.kind === "atom";
}

function variablesIn(literal: Literal): Variable[] {
  const terms = literal.kind === "aggregate" ? [literal.result, ...literal.outer] : termsOf(literal);
  return terms.filter((term) => term.kind === "variable");
}

/**
 * The body of the relation, and the tests that stay in the braces because they read a variable that only
 * the enclosing rule binds. Where more than a test reads one, the relation borrows the literals that bind it.
 */
function split(
  { body, outer, target }: Aggregate,
  enclosing: Binders,
): { lifted: Literal[]; tests: Literal[] } {
  const own = new Binders(body);
  const tests = body.filter((literal) => !variablesIn(literal).every((each) => own.binds(each)));
  const computed = new Binders(
    body.filter((literal) => !tests.includes(literal) || literal.kind === "apply"),
    outer,
  );
  const canStay = (test: Literal): boolean =>
    isTest(test) && variablesIn(test).every((each) => computed.binds(each));
  if (tests.every(canStay) && (!target || own.binds(target)))
    return { lifted: body.filter((literal) => !tests.includes(literal)), tests };
  return { lifted: [...enclosing.of(outer.filter((each) => !own.binds(each))), ...body], tests: [] };
}

/** Soufflé takes every variable of a target for a local one, so an outer one is copied first. */
function withLocalTarget(aggregate: Aggregate): Aggregate {
  const { target, outer, body, span } = aggregate;
  if (target?.kind !== "variable" || !outer.includes(target)) return aggregate;
  const copy = { ...target };
  return {
    ...aggregate,
    target: copy,
    body: [...body, { kind: "compare", operator: "=", left: copy, right: target, span }],
  };
}

function lift(rule: Rule, cycle: readonly Relation[] = []): Rule[] {
  // A relation that an aggregate reads cannot depend on the rule's head, so recursive atoms bind last.
  const rank = (literal: Literal): number =>
    Number(literal.kind === "atom" && cycle.includes(literal.relation));
  const added: Rule[] = [];
  const body = rule.body.map((written): Literal => {
    if (written.kind !== "aggregate") return written;
    const literal = withLocalTarget(written);
    if (isPlain(literal)) return literal;
    const { aggregator, outer, over, target, witnesses, span } = literal;
    const { lifted, tests } = split(literal, new Binders(rule.body.toSorted((a, b) => rank(a) - rank(b))));
    const wanted = [
      ...outer,
      ...over,
      ...witnesses.map(({ inside }) => inside),
      ...tests.flatMap(variablesIn),
    ];
    const bound = new Binders(lifted);
    const head = [...new Set(target?.kind === "variable" ? [...wanted, target] : wanted)].filter((each) =>
      bound.binds(each),
    );
    const relation: Relation = {
      name: `${rule.relation.name}_${aggregator}`,
      columns: head,
      origin: "lowering",
    };
    added.push(...lift({ relation, head, body: lifted, source: rule.source }));
    const atom: Literal = { kind: "atom", relation, args: head, negated: false, span };
    return { ...literal, body: [atom, ...tests] };
  });
  return [{ ...rule, body }, ...added];
}

export function withPlainAggregates(rules: readonly Rule[]): Rule[] {
  const cycles = new Map(
    componentsOf(rules).flatMap(({ relations }) => relations.map((each) => [each, relations] as const)),
  );
  return rules.flatMap((rule) => lift(rule, cycles.get(rule.relation)));
}
