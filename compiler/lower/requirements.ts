// `@requires`: a rule that fails for an action which its conditions pick out and which lacks the fact.
import { fieldOperation } from "../../stdlib/operators/fields.ts";
import { atomsIn, componentsOf } from "../core/components.ts";
import type { Atom, Literal, Pattern, Relation, Rule, Supplied, Term, Variable } from "../core/program.ts";
import { bindsAll, stagesOf, variablesOf } from "../interpreter/stages.ts";
import { symbol, temporary } from "./fields.ts";
import type { Target } from "./target.ts";

/** What can pick out an action: the action, and the configuration that says which tools a rule is for. */
const aboutActions: readonly Supplied[] = [
  "Actions",
  "PolicyMetadata",
  "Principal",
  "PrincipalRole",
  "Entity",
  "TenantId",
];

/** What is left of a helper without its other conditions, and which of its columns that still binds. */
interface Projection {
  readonly relation: Relation;
  readonly columns: readonly number[];
}

export interface RequirementRelations {
  readonly actions: Relation;
  readonly actionMetadata: Relation;
  readonly denialReason: Relation;
}

const anything: Pattern = { kind: "wildcard" };

export class Requirements {
  readonly #target: Target;
  readonly #relations: RequirementRelations;
  readonly #rulesOf = new Map<Relation, Rule[]>();
  readonly #readsOthers = new Set<Relation>();
  readonly #readsActions = new Set<Relation>();
  readonly #recursive = new Set<Relation>();
  readonly #projections = new Map<Relation, Projection | undefined>();

  constructor(target: Target, relations: RequirementRelations) {
    this.#target = target;
    this.#relations = relations;
    for (const rule of target.rules) {
      if (!this.#rulesOf.get(rule.relation)?.push(rule)) this.#rulesOf.set(rule.relation, [rule]);
    }
    for (const { relations: group, recursive } of componentsOf(target.rules)) {
      const bodies = group
        .flatMap((relation) => this.#rulesOf.get(relation) ?? [])
        .flatMap(({ body }) => body);
      const read = [...group, ...atomsIn(bodies).map(({ relation }) => relation)];
      const mark = (marked: Set<Relation>, isSource: (name: Supplied) => boolean): void => {
        if (read.some((each) => marked.has(each) || (each.supplied && isSource(each.supplied))))
          for (const relation of group) marked.add(relation);
      };
      mark(this.#readsOthers, (name) => !aboutActions.includes(name));
      mark(this.#readsActions, (name) => name === "Actions");
      if (recursive) for (const relation of group) this.#recursive.add(relation);
    }
  }

  require(rule: Rule, names: readonly string[]): void {
    const { actions, actionMetadata, denialReason } = this.#relations;
    const { span, file } = rule.source;
    const index = rule.head[0] as Term;
    const atom = (relation: Relation, args: Pattern[], negated = false): Atom => ({
      kind: "atom",
      relation,
      args,
      negated,
      span,
    });
    const conditions = this.#onAction([atom(actions, [index, anything]), ...rule.body]);
    const operation = fieldOperation("factMissing", ["symbol"]);
    const source = { span, file, authored: false };
    for (const name of names.map(symbol)) {
      const reason = temporary("missing", "symbol", { span });
      const body: Literal[] = [
        ...conditions,
        atom(actionMetadata, [index, name, anything, anything], true),
        { kind: "apply", result: reason, callee: { kind: "builtin", operation }, args: [name], span },
      ];
      this.#target.rules.push({
        relation: denialReason,
        head: [index, symbol("block"), reason, symbol("")],
        body,
        source,
      });
    }
  }

  /** Leaving a condition out can only widen a rule, so a doubt here asks for the fact more often, never less. */
  #onAction(body: readonly Literal[]): Literal[] {
    const known = body.flatMap((literal) => this.#withoutOthers(literal));
    const { bound } = stagesOf(known, []);
    const ready = known.filter((literal) => variablesOf(literal).every((variable) => bound.has(variable)));
    const kept = new Set(
      ready.filter((literal) => atomsIn([literal]).some(({ relation }) => this.#readsActions.has(relation))),
    );
    // A set's iterator also visits what is added on the way.
    for (const literal of kept) {
      const shared = variablesOf(literal);
      for (const other of ready)
        if (variablesOf(other).some((variable) => shared.includes(variable))) kept.add(other);
    }
    return ready.filter((literal) => kept.has(literal));
  }

  #withoutOthers(literal: Literal): Literal[] {
    if (!atomsIn([literal]).some(({ relation }) => this.#readsOthers.has(relation))) return [literal];
    if (literal.kind !== "atom" || literal.negated) return [];
    const projection = this.#project(literal.relation);
    if (!projection) return [];
    const args = projection.columns.map((column) => literal.args[column] as Pattern);
    return [{ ...literal, relation: projection.relation, args }];
  }

  #project(helper: Relation): Projection | undefined {
    if (this.#projections.has(helper)) return this.#projections.get(helper);
    const rules = this.#rulesOf.get(helper);
    if (!rules?.[0] || !this.#readsActions.has(helper) || this.#recursive.has(helper)) return undefined;
    const parts = rules.map((rule) => ({ ...rule, body: this.#onAction(rule.body) }));
    const binds = ({ head, body }: Rule, column: number): boolean =>
      head[column]?.kind === "constant" || bindsAll(body, [], [head[column] as Variable]);
    const columns = [...helper.columns.keys()].filter((column) => parts.every((part) => binds(part, column)));
    const kept = <Item>(items: readonly Item[]): Item[] =>
      items.filter((_, column) => columns.includes(column));
    const relation = this.#target.addRelation(
      `${helper.name}OnAction`,
      kept(helper.columns),
      rules[0].source.span,
    );
    for (const { head, body, source } of parts)
      this.#target.rules.push({
        relation,
        head: kept(head),
        body,
        source: { span: source.span, file: source.file, authored: false },
      });
    this.#readsActions.add(relation);
    this.#projections.set(helper, { relation, columns });
    return { relation, columns };
  }
}
