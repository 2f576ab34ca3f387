// Rewrites a program one component at a time, dependencies first, and chooses each predicate's strategy.
import { componentsOf } from "../core/components.ts";
import type * as core from "../core/program.ts";
import { closureOf, withCurrentAncestors } from "./ancestry.ts";
import {
  atomOf,
  type Clause,
  isFallible,
  isUncertain,
  Level,
  type Predicate,
  predicateOf,
  predicatesIn,
  variableLike,
} from "./clause.ts";
import { SuppliedRecords } from "./fields.ts";
import { makeFlow } from "./flows.ts";
import { inlineHelpers } from "./inline.ts";
import { type Body, isolate, type Resolver } from "./isolate.ts";
import { anchorOf, levelOf } from "./locality.ts";
import { negationByCall } from "./negation.ts";
import { simplify } from "./simplify.ts";
import { Specialiser } from "./specialise.ts";
import { suppliedPredicate } from "./supplied.ts";

/** A chain of helpers is cut by a table at this length, so that neither planner nor evaluator overflows. */
const DEEPEST_CALLS = 100;
/** More facts than this, beside rules, become data rather than a function each. */
const FEW_FACTS = 2;

export class Rewriter implements Resolver {
  private readonly predicates = new Map<core.Relation | core.Supplied | core.Aggregate, Predicate>();
  private readonly records = new SuppliedRecords();
  private readonly specialiser = new Specialiser();
  private readonly depths = new Map<Predicate, number>();

  constructor(program: core.Program) {
    const rulesOf = new Map<core.Relation, core.Rule[]>(program.relations.map((relation) => [relation, []]));
    for (const rule of program.rules) rulesOf.get(rule.relation)?.push(rule);
    for (const { relations, recursive } of componentsOf(program.rules)) {
      const [first] = relations as [core.Relation];
      if (first.supplied) continue;
      if (!recursive) this.records.learn(first, rulesOf.get(first) ?? []);
      const bodies = relations.map((relation) => this.bodiesOf(rulesOf.get(relation) ?? []));
      const predicates = relations.map((relation) => this.relation(relation));
      for (const predicate of predicates) predicate.strategy = { kind: "pending" };
      this.define(predicates, bodies);
      this.chooseStrategy(predicates);
    }
  }

  relation(relation: core.Relation): Predicate {
    const key = relation.supplied ?? relation;
    const predicate =
      this.predicates.get(key) ??
      (relation.supplied
        ? suppliedPredicate(relation.supplied, relation.columns)
        : emptyPredicate(relation.name, relation.columns));
    this.predicates.set(key, predicate);
    return predicate;
  }

  aggregate(aggregate: core.Aggregate, source: core.SourceRule): Predicate {
    const { aggregator, outer, target, witnesses, over, body } = aggregate;
    const read = [...outer, ...(target ? [target] : []), ...witnesses.map(({ inside }) => inside)];
    const head = [...read, ...over.filter((variable) => !read.includes(variable))];
    const columns = head.map((term) => ({ name: "name" in term ? term.name : "value", type: term.type }));
    const predicate =
      this.predicates.get(aggregate) ??
      this.onDemand(`${aggregator}_line${source.span.line}`, columns, [{ head, body, source, outer }]);
    this.predicates.set(aggregate, predicate);
    return predicate;
  }

  /** A predicate of just these rules, which nothing else reads. */
  standAlone(name: string, rules: readonly [core.Rule, ...core.Rule[]]): Predicate {
    return this.onDemand(name, rules[0].relation.columns, this.bodiesOf(rules));
  }

  private readonly primitive = (name: core.Supplied): Predicate => {
    const predicate = this.predicates.get(name) ?? suppliedPredicate(name);
    this.predicates.set(name, predicate);
    return predicate;
  };

  private bodiesOf(rules: readonly core.Rule[]): Body[] {
    return rules.map((rule) => ({ ...rule, body: this.records.withSafeFields(rule.body) }));
  }

  private onDemand(name: string, columns: readonly core.Field[], bodies: readonly Body[]): Predicate {
    const predicate = emptyPredicate(name, columns);
    this.define([predicate], [bodies]);
    predicate.strategy = { kind: "demand" };
    predicate.level = levelOf(predicate.clauses);
    this.noteDepth(predicate);
    return predicate;
  }

  /** What may be unknown in one predicate spreads to the others of its component, so this repeats. */
  private define(predicates: readonly Predicate[], bodies: readonly (readonly Body[])[]): void {
    for (let changed = true; changed; ) {
      changed = false;
      for (const [place, predicate] of predicates.entries()) {
        predicate.clauses = (bodies[place] ?? []).map((body) => isolate(body, this));
        changed = spreadUncertainty(predicate) || changed;
      }
    }
    for (const predicate of predicates) {
      predicate.clauses = predicate.clauses
        .flatMap((clause) => simplify(clause) ?? [])
        .flatMap(inlineHelpers)
        .map((clause) => this.specialiser.apply(withCurrentAncestors(clause, this.primitive)))
        .map((clause) => ({
          ...clause,
          goals: clause.goals.map((goal) => negationByCall(goal, clause)),
        }));
    }
  }

  private chooseStrategy(predicates: readonly Predicate[]): void {
    const level = levelOf(
      predicates.flatMap(({ clauses }) => clauses),
      predicates,
    );
    for (const predicate of predicates) predicate.level = level;
    const readsItself = (): boolean =>
      predicates.some(({ clauses }) =>
        clauses.some(({ goals }) => predicatesIn(goals).some((read) => read.strategy.kind === "pending")),
      );
    const [first] = predicates as [Predicate];
    const alone = predicates.length === 1;
    if (alone && readsItself()) {
      if (makeFlow(first)) return;
      const closure = closureOf(first, this.primitive);
      if (closure) first.clauses = closure.map((clause) => withCurrentAncestors(clause, this.primitive));
    }
    const recursive = !alone || readsItself();
    if (alone && !first.fallible && first.clauses.every(isFact)) {
      first.strategy = { kind: "facts" };
      return;
    }
    if (!recursive && level > Level.constant && this.noteDepth(first) < DEEPEST_CALLS) {
      first.strategy = { kind: "demand" };
      first.anchor = anchorOf(first);
    } else {
      this.depths.delete(first);
      const stratum = { predicates, recursive };
      for (const predicate of predicates) predicate.strategy = { kind: "table", stratum };
    }
    for (const predicate of predicates) gatherFacts(predicate);
  }

  private noteDepth(predicate: Predicate): number {
    const read = predicate.clauses.flatMap(({ goals }) => predicatesIn(goals));
    const depth = 1 + read.reduce((deepest, other) => Math.max(deepest, this.depths.get(other) ?? 0), 0);
    this.depths.set(predicate, depth);
    return depth;
  }
}

function emptyPredicate(name: string, fields: readonly core.Field[]): Predicate {
  const columns = fields.map((field) => ({ ...field, uncertain: false }));
  return { ...predicateOf(name, columns), strategy: { kind: "facts" }, level: Level.constant };
}

function isFact({ goals }: Clause): boolean {
  return goals.length === 0;
}

/** Returns whether it learned anything. */
function spreadUncertainty(predicate: Predicate): boolean {
  const columns = predicate.columns.filter(
    ({ uncertain }, column) => !uncertain && predicate.clauses.some(({ head }) => isUncertain(head[column])),
  );
  for (const column of columns) column.uncertain = true;
  const becomesFallible =
    !predicate.fallible && predicate.clauses.some(({ goals }) => goals.some(isFallible));
  predicate.fallible ||= becomesFallible;
  return becomesFallible || columns.length > 0;
}

function gatherFacts(predicate: Predicate): void {
  const clauses = predicate.clauses.filter(isFact);
  const [first] = clauses;
  if (!first || clauses.length <= FEW_FACTS) return;
  const facts = { ...emptyPredicate(predicate.name, predicate.columns), clauses };
  const head = predicate.columns.map((column) => variableLike(column));
  const reader: Clause = { head, goals: [atomOf(facts, head)], sources: first.sources };
  predicate.clauses = [reader, ...predicate.clauses.filter((clause) => !isFact(clause))];
}
