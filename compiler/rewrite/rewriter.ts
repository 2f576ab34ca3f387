// Rewrites a program one component at a time, dependencies first, and chooses each predicate's strategy.

import {
  atomOf,
  type Clause,
  type Column,
  isFallible,
  isUncertain,
  Level,
  type Predicate,
  type Primitive,
  predicateOf,
  predicatesIn,
  variableLike,
} from "../analysis/clause.ts";
import { anchorOf, levelOf } from "../analysis/locality.ts";
import { componentsOf } from "../core/components.ts";
import { groupBy } from "../core/group-by.ts";
import type * as core from "../core/program.ts";
import { withContext, withPlainAncestry } from "./ancestry.ts";
import { type Choice, choiceOf, type Factored, needsStrategy } from "./choices.ts";
import { withoutIdleCounts } from "./counts.ts";
import type { Disjunction } from "./definers.ts";
import { factor } from "./factor.ts";
import { SuppliedRecords } from "./fields.ts";
import type { Helpers, Rewrites } from "./helpers.ts";
import { inlineHelpers } from "./inline.ts";
import { type Body, isolate, isolateStaged, type Resolver } from "./isolate.ts";
import { needsCall, negationByCall } from "./negation.ts";
import { simplify } from "./simplify.ts";
import { Specialiser } from "./specialise.ts";
import { suppliedPredicate } from "./supplied.ts";

/** A chain of helpers is cut by a table at this length, so that neither planner nor evaluator overflows. */
const DEEPEST_CALLS = 100;
/** More facts than this, beside rules, become data rather than a function each. */
const FEW_FACTS = 2;

export class Rewriter implements Resolver, Helpers {
  private readonly predicates = new Map<core.Relation | Primitive | core.Aggregate, Predicate>();
  private readonly records = new SuppliedRecords();
  private readonly specialiser = new Specialiser(this);
  private readonly rewrites: Rewrites;
  private readonly relations: readonly core.Relation[];
  private readonly depths = new Map<Predicate, number>();

  /** For a predicate without recursion: its rules, and the clauses that they became. */
  private readonly written = new Map<Predicate, { bodies: readonly Body[]; clauses: readonly Clause[] }>();
  private readonly factorings = new Map<Predicate, readonly Factored[]>();
  private readonly choices = new Map<core.SourceRule, Map<string, Choice>>();

  constructor(program: core.Program, rewrites: (helpers: Helpers) => Rewrites) {
    this.rewrites = rewrites(this);
    this.relations = program.relations;
    const rulesOf = new Map<core.Relation, core.Rule[]>(program.relations.map((relation) => [relation, []]));
    for (const rule of program.rules) rulesOf.get(rule.relation)?.push(rule);
    for (const { relations, recursive } of componentsOf(program.rules)) {
      const [first] = relations as [core.Relation];
      if (first.supplied) continue;
      if (!recursive) this.records.learn(first, rulesOf.get(first) ?? []);
      const bodies = relations.map((relation) => this.bodiesOf(rulesOf.get(relation) ?? []));
      const predicates = relations.map((relation) => this.relation(relation));
      for (const predicate of predicates) predicate.strategy = { kind: "pending" };
      this.translate(predicates, bodies);
      this.chooseStrategy(predicates, recursive ? undefined : bodies[0]);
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
    const known = this.predicates.get(aggregate);
    if (known) return known;
    const predicate = emptyPredicate(`${aggregator}_line${source.span.line}`, columns);
    predicate.isFolded = true;
    predicate.written = `${aggregator} : {…}`;
    this.predicates.set(aggregate, predicate);
    this.translate([predicate], [[{ head, body, source, outer }]]);
    predicate.clauses = this.rewrites.aggregate(predicate, outer.length);
    return this.onDemand(predicate);
  }

  /** A predicate of just these rules, which nothing else reads. */
  standAlone(name: string, rules: readonly [core.Rule, ...core.Rule[]]): Predicate {
    const predicate = emptyPredicate(name, rules[0].relation.columns);
    const bodies = this.bodiesOf(rules);
    this.translate([predicate], [bodies]);
    this.written.set(predicate, { bodies, clauses: this.onDemand(predicate).clauses });
    return predicate;
  }

  /** The predicate's rules that can call their alternatives. Strategies see only the multiplied clauses. */
  readonly factored = (predicate: Predicate): readonly Factored[] => {
    const written = this.written.get(predicate);
    if (!written) return [];
    const known = this.factorings.get(predicate);
    if (known) return known;
    const clausesOf = groupBy(written.clauses, ({ sources }) => sources[0]);
    const rules = [...groupBy(written.bodies, ({ source }) => source)].flatMap(([source, bodies]) => {
      const multiplied = clausesOf.get(source) ?? [];
      const stays = (clause: Clause): boolean => isFact(clause) || needsStrategy(clause, predicate);
      if (bodies.length < 2 || multiplied.some(stays)) return [];
      const clauses = factor(bodies, source, this).flatMap((staging) =>
        this.tidied(isolateStaged(staging, source, this)),
      );
      const fits = (clause: Clause): boolean =>
        !needsStrategy(clause, predicate) && !widens(clause, predicate);
      return clauses.length < multiplied.length && clauses.every(fits) ? [{ multiplied, clauses }] : [];
    });
    this.factorings.set(predicate, rules);
    return rules;
  };

  choice(disjunction: Disjunction, unknown: readonly boolean[], source: core.SourceRule): Choice {
    const made = this.choices.get(source) ?? new Map<string, Choice>();
    this.choices.set(source, made);
    const key = `${unknown} ${disjunction.shape}`;
    const known = made.get(key);
    if (known) return known;
    const clauses = disjunction.alternatives.flatMap((staging) => {
      const given = staging.head.filter((_, column) => unknown[column]);
      return this.tidied(isolateStaged(staging, source, this, given));
    });
    const choice = choiceOf(disjunction, unknown, clauses);
    made.set(key, choice);
    return choice;
  }

  /** For a clause that needs no strategy. */
  private tidied(clause: Clause): Clause[] {
    return [simplify(clause) ?? []]
      .flat()
      .flatMap((simple) => inlineHelpers(simple, false))
      .flatMap((inlined) => withoutIdleCounts(inlined) ?? [])
      .map((each) => this.callable(each));
  }

  /** A predicate that only reads the relation, so that its rows can be listed whatever its strategy. */
  reader(relation: core.Relation, source: core.SourceRule): Predicate {
    const read = this.relation(relation);
    const head = read.columns.map((column) => variableLike(column, column.uncertain));
    const clause: Clause = { head, goals: [atomOf(read, head)], sources: [source] };
    return this.define({ name: `${read.name}_query` }, read.columns, [clause]);
  }

  readonly primitive = (name: Primitive): Predicate => {
    const predicate =
      this.predicates.get(name) ??
      suppliedPredicate(name, this.relations.find(({ supplied }) => supplied === name)?.columns);
    this.predicates.set(name, predicate);
    return predicate;
  };

  define(
    title: Pick<Predicate, "name" | "written">,
    columns: readonly Column[],
    clauses: readonly Clause[],
  ): Predicate {
    const predicate = { ...predicateOf(title.name, columns), ...title, clauses };
    spreadUncertainty(predicate);
    this.normalise(predicate);
    this.onDemand(predicate);
    predicate.anchor = anchorOf(predicate);
    return predicate;
  }

  callable(clause: Clause): Clause {
    const { goals } = this.specialiser.apply(clause);
    const called = goals.map((goal) => (needsCall(goal) ? negationByCall(goal, clause, this) : goal));
    return { ...clause, goals: called };
  }

  private bodiesOf(rules: readonly core.Rule[]): Body[] {
    return rules.map((rule) => ({ ...rule, body: this.records.withSafeFields(rule.body) }));
  }

  private onDemand(predicate: Predicate): Predicate {
    this.finish(predicate);
    predicate.strategy = { kind: "demand" };
    predicate.level = levelOf(predicate.clauses);
    this.noteDepth(predicate);
    return predicate;
  }

  /** What may be unknown in one predicate spreads to the others of its component, so this repeats. */
  private translate(predicates: readonly Predicate[], bodies: readonly (readonly Body[])[]): void {
    for (let changed = true; changed; ) {
      changed = false;
      for (const [place, predicate] of predicates.entries()) {
        predicate.clauses = (bodies[place] ?? []).map((body) => isolate(body, this));
        changed = spreadUncertainty(predicate) || changed;
      }
    }
    for (const predicate of predicates) this.normalise(predicate);
  }

  /** Brings wordings that mean the same to one form. */
  private normalise(predicate: Predicate): void {
    const inline = (clause: Clause): Clause[] => inlineHelpers(clause, predicate.isFolded === true);
    const clauses = predicate.clauses
      .flatMap((clause) => simplify(clause) ?? [])
      .flatMap(inline)
      .flatMap((clause) => withoutIdleCounts(clause) ?? []);
    predicate.clauses = withContext(clauses, this.primitive).map((clause) =>
      withPlainAncestry(clause, this.primitive),
    );
    predicate.meaning = predicate.clauses;
  }

  private finish(predicate: Predicate): void {
    predicate.clauses = predicate.clauses
      .flatMap((clause) => this.rewrites.clause(clause))
      .map((clause) => this.callable(clause));
  }

  private chooseStrategy(predicates: readonly Predicate[], bodies?: readonly Body[]): void {
    const level = levelOf(
      predicates.flatMap(({ clauses }) => clauses),
      predicates,
    );
    for (const predicate of predicates) predicate.level = level;
    const [first] = predicates as [Predicate];
    const alone = predicates.length === 1;
    const recursive = !alone || first.clauses.some(({ goals }) => predicatesIn(goals).includes(first));
    const unrolled = recursive && this.rewrites.recursion(predicates);
    if (unrolled) {
      for (const [place, predicate] of predicates.entries()) {
        predicate.clauses = unrolled[place] ?? [];
        this.normalise(predicate);
        this.chooseStrategy([predicate]);
      }
      return;
    }
    for (const predicate of predicates) this.finish(predicate);
    if (alone && !first.fallible && first.clauses.every(isFact)) {
      first.strategy = { kind: "facts" };
      return;
    }
    if (!recursive && level > Level.constant && this.noteDepth(first) < DEEPEST_CALLS) {
      first.strategy = { kind: "demand" };
      first.anchor = anchorOf(first);
      if (bodies) this.written.set(first, { bodies, clauses: first.clauses });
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

/** Whether the clause may leave unknown what the predicate's callers take for certain. */
function widens({ head, goals }: Clause, { columns, fallible }: Predicate): boolean {
  return (
    (!fallible && goals.some(isFallible)) ||
    head.some((term, column) => isUncertain(term) && !columns[column]?.uncertain)
  );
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
  predicate.meaning &&= [reader, ...predicate.meaning.filter((clause) => !isFact(clause))];
}
