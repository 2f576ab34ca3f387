// Why a rule gave no row: the first of its conditions that leaves no solution.
import type { ActionValue } from "../../runtime/evaluator/value.ts";
import type { Atom, Relation, Rule, Variable } from "../core/program.ts";
import type { Model } from "../interpreter/model.ts";
import { prepare } from "../interpreter/query.ts";
import { search, type Visitor } from "../interpreter/search.ts";
import { bindsAll } from "../interpreter/stages.ts";
import type { Cell } from "../interpreter/values.ts";
import { describeAbsence, describeAction, describeAncestry, nearlyNames } from "./absence.ts";
import { type Condition, conditionsOf, literalsOf, namedVariables, quoteRule } from "./conditions.ts";
import type { Miss } from "./explanation.ts";
import { cellOf, observe, type Values } from "./observations.ts";
import { orderConditions, selectsAction, testsAncestry } from "./ordering.ts";
import { messagesIn } from "./paths.ts";
import type { Fact } from "./support.ts";
import { code, showBindings, showRow } from "./wording.ts";

const mostAttempts = 8;
const deepestHelper = 8;

/** A way in which the conditions before the failed one held. */
interface Attempt {
  readonly values: Values;
  readonly facts: readonly Fact[];
}

/** A miss whose obstacle has no proof yet: only the few misses that are reported need one. */
export interface Shortfall extends Omit<Miss, "cause" | "obstacle"> {
  readonly cause?: Shortfall;
  readonly obstacle?: Fact;
}

type Diagnosis = Pick<Shortfall, "notes" | "cause" | "obstacle">;

export function nearestOf<Item extends Shortfall>(items: readonly (Item | undefined)[]): Item | undefined {
  return items.reduce(
    (best, item) => (item && (!best || item.nearness > best.nearness) ? item : best),
    undefined,
  );
}

export class Misses {
  readonly #model: Model;
  readonly #action: ActionValue;
  /** A question that is still being answered has no answer, which ends recursion. */
  readonly #answers = new Map<string, Shortfall | undefined>();

  constructor(model: Model, action: ActionValue) {
    this.#model = model;
    this.#action = action;
  }

  /** Where the nearest of `rules` stops short of a row that matches `pattern`. */
  nearest(rules: readonly Rule[], pattern: readonly Cell[], depth = 0): Shortfall | undefined {
    return nearestOf(rules.map((rule) => this.#ofRule(rule, pattern, depth)));
  }

  #ofRule(rule: Rule, pattern: readonly Cell[], depth: number): Shortfall | undefined {
    const given = this.#fitHead(rule, pattern);
    if (!given) return undefined;
    const { components } = this.#model;
    const conditions = orderConditions(conditionsOf(rule), [...given.keys()], components);

    // A message that satisfies all but the ancestry is the nearest miss there can be.
    const placing = conditions.filter((condition) => testsAncestry(condition, components));
    const describing = conditions.filter((condition) => !placing.includes(condition));
    const describable = placing.length > 0 && bindsAll(literalsOf(describing), [...given.keys()]);
    const ordered =
      describable && this.#attempts(describing, given, 1).length > 0
        ? [...describing, ...placing]
        : conditions;

    const count = ordered.findIndex(
      (_, at) => this.#attempts(ordered.slice(0, at + 1), given, 1).length === 0,
    );
    const failed = ordered[count];
    if (!failed) return undefined;
    const held = ordered.slice(0, count);
    return nearestOf(
      this.#attempts(held, given, mostAttempts).map(({ values, facts }): Shortfall => {
        const diagnosis = this.#diagnose(failed, values, depth);
        const elsewhere = selectsAction(failed)
          ? !nearlyNames(failed.literals, this.#action)
          : diagnosis.cause?.nearness === 0;
        const known = namedVariables(failed).filter((variable) => values.get(variable) !== undefined);
        return {
          rule: quoteRule(rule),
          held: held.filter(({ inHead }) => !inHead).map(({ text }) => text),
          failed: failed.text,
          bindings: showBindings(known, values),
          messages: messagesIn(facts),
          nearness: elsewhere ? 0 : (count + 1 + (diagnosis.cause?.nearness ?? 0.5)) / (ordered.length + 1),
          ...diagnosis,
        };
      }),
    );
  }

  #fitHead({ head }: Rule, pattern: readonly Cell[]): Values | undefined {
    const given = new Map<Variable, Cell>();
    for (const [at, term] of head.entries()) {
      const [wanted, present] = [pattern[at], cellOf(term, given)];
      if (wanted === undefined) continue;
      if (present !== undefined && !this.#model.numbering.same(present, wanted)) return undefined;
      if (term.kind === "variable") given.set(term, wanted);
    }
    return given;
  }

  #attempts(conditions: readonly Condition[], given: Values, most: number): Attempt[] {
    const attempts: Attempt[] = [];
    const keep: Visitor = ({ bindings, premises }) => {
      const facts = [...premises].map(([{ relation }, row]) => ({ relation, row }));
      return attempts.push({ values: bindings.snapshot(), facts }) >= most;
    };
    search(this.#model, prepare(literalsOf(conditions), [...given.keys()]), keep, { given });
    return attempts;
  }

  #diagnose(condition: Condition, start: Values, depth: number): Diagnosis {
    if (selectsAction(condition) && condition.literals.length <= 2) {
      const bound = namedVariables(condition).find(
        ({ type }) => typeof type !== "string" && type.name === "Action",
      );
      return { notes: [describeAction((bound && (start.get(bound) as ActionValue)) ?? this.#action)] };
    }
    const { values, notes } = observe(this.#model, condition.literals, start);
    const atom = condition.literals.find((literal): literal is Atom => literal.kind === "atom");
    if (!atom) return { notes };
    const { relation } = atom;
    const pattern = atom.args.map((arg) => cellOf(arg, values));
    const rows = this.#model.rowsOf(relation).matching(pattern);

    for (const row of rows) {
      if (atom.negated && row.doubt) continue;
      const [inner] = relation.origin === "lowering" ? (row.derivation?.premises ?? []) : [];
      const fact = inner ? { relation: inner[0].relation, row: inner[1] } : { relation, row };
      const shown = code(showRow(fact.relation, fact.row.cells));
      if (atom.negated) return { notes: [...notes, `${shown} holds`], obstacle: fact };
      return { notes: [...notes, `${shown} does not fit the pattern`] };
    }
    if (atom.negated) return { notes };
    const placed = testsAncestry(condition, this.#model.components);
    const ancestry = placed ? describeAncestry(this.#model, relation, pattern) : undefined;
    if (ancestry) return { notes: [...notes, ancestry] };
    const cause = this.#ofHelper(relation, pattern, depth + 1);
    return { notes: [...notes, describeAbsence(this.#model, relation, pattern)], ...(cause && { cause }) };
  }

  #ofHelper(relation: Relation, pattern: readonly Cell[], depth: number): Shortfall | undefined {
    const question = `${relation.name} ${this.#model.numbering.keyOf(pattern)}`;
    if (depth <= deepestHelper && !this.#answers.has(question)) {
      const rules = this.#model.components.rulesOf(relation).filter(({ source }) => source.authored);
      this.#answers.set(question, undefined);
      this.#answers.set(question, this.nearest(rules, pattern, depth));
    }
    return this.#answers.get(question);
  }
}
