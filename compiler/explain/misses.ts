// Why a rule gave no row: the first of its conditions that leaves no solution.
import type { ActionValue } from "../../runtime/evaluator/value.ts";
import type { Rule, Variable } from "../core/program.ts";
import { bySource } from "../interpreter/decide.ts";
import type { Model } from "../interpreter/model.ts";
import { prepare } from "../interpreter/query.ts";
import { search, type Visitor } from "../interpreter/search.ts";
import type { Cell } from "../interpreter/values.ts";
import { nearlyNames } from "./absence.ts";
import {
  type Condition,
  conditionsOf,
  literalsOf,
  namedVariables,
  quoteRule,
  withValues,
} from "./conditions.ts";
import { diagnose, type Question } from "./diagnosis.ts";
import type { Miss } from "./explanation.ts";
import { cellOf, type Values } from "./observations.ts";
import { ancestryLast, orderConditions, selectsAction, testsAncestry } from "./ordering.ts";
import { messagesIn } from "./paths.ts";
import type { Fact } from "./support.ts";
import { showBindings } from "./wording.ts";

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

function nearestFirst(items: readonly (Shortfall | undefined)[]): Shortfall[] {
  return items.filter((item) => item !== undefined).sort((a, b) => b.nearness - a.nearness);
}

export class Misses {
  readonly #model: Model;
  readonly #action: ActionValue;
  /** By first rule and pattern. A question that is still being answered has no answer, which ends recursion. */
  readonly #answers = new Map<Rule | undefined, Map<string, Shortfall[]>>();

  constructor(model: Model, action: ActionValue) {
    this.#model = model;
    this.#action = action;
  }

  /** Where each source rule stops short of the row, nearest first. */
  answer({ rules, pattern, head }: Question, depth = 0): Shortfall[] {
    const answers = this.#answers.get(rules[0]) ?? new Map<string, Shortfall[]>();
    this.#answers.set(rules[0], answers);
    const key = `${rules.length} ${this.#model.numbering.keyOf(pattern)}`;
    if (depth <= deepestHelper && !answers.has(key)) {
      answers.set(key, []);
      const found = [...bySource(rules).values()].map((alternatives) => {
        const misses = nearestFirst(alternatives.map((rule) => this.#ofRule(rule, pattern, depth)));
        const [nearest] = misses;
        if (!nearest) return undefined;
        const others = misses.some(({ failed }) => failed !== nearest.failed);
        return {
          ...nearest,
          rule: { ...nearest.rule, head: head ?? nearest.rule.head },
          notes: others ? [...nearest.notes, "the rule's other alternatives fail too"] : nearest.notes,
        };
      });
      answers.set(key, nearestFirst(found));
    }
    return answers.get(key) ?? [];
  }

  #ofRule(rule: Rule, pattern: readonly Cell[], depth: number): Shortfall | undefined {
    const given = this.#fitHead(rule, pattern);
    if (!given) return undefined;
    const { ordered, count } = this.#firstFailure(rule, given);
    const failed = ordered[count];
    if (!failed) return undefined;
    const held = ordered.slice(0, count);
    const misses = this.#attempts(held, given, mostAttempts).map(({ values, facts }): Shortfall => {
      const {
        notes,
        messages = [],
        obstacle,
        question,
      } = diagnose(this.#model, rule, failed, values, this.#action);
      const [cause] = question ? this.answer(question, depth + 1) : [];
      const elsewhere = selectsAction(failed)
        ? !nearlyNames(failed.literals, this.#action)
        : cause?.nearness === 0;
      const known = namedVariables(failed).filter((variable) => values.get(variable) !== undefined);
      const named = known
        .map((variable) => String(values.get(variable)))
        .filter((id) => this.#model.checkFacts.messages.has(id));
      return {
        rule: quoteRule(rule),
        held: withValues(
          held.filter(({ inHead }) => !inHead),
          values,
        ),
        failed: failed.text,
        bindings: showBindings(known, values),
        notes,
        messages: [...new Set([...messagesIn(facts), ...named, ...messages])],
        nearness: elsewhere ? 0 : (count + 1 + (cause?.nearness ?? 0.5)) / (ordered.length + 1),
        ...(cause && { cause }),
        ...(obstacle && { obstacle }),
      };
    });
    // Of equals, the one about the latest messages.
    return nearestFirst(misses.reverse())[0];
  }

  /**
   * "m3 matches but is not an ancestor" is the nearest miss there can be, so it is said whenever a message
   * meets every other condition, and only then.
   */
  #firstFailure(rule: Rule, given: Values): { ordered: Condition[]; count: number } {
    const { components } = this.#model;
    const failureIn = (ordered: Condition[]): { ordered: Condition[]; count: number; placing: boolean } => {
      const count = ordered.findIndex(
        (_, at) => this.#attempts(ordered.slice(0, at + 1), given, 1).length === 0,
      );
      const failed = ordered[count];
      return { ordered, count, placing: failed !== undefined && testsAncestry(failed, components) };
    };
    const usual = failureIn(orderConditions(conditionsOf(rule), [...given.keys()], components));
    const reordered = ancestryLast(usual.ordered, [...given.keys()], components);
    const described = reordered && failureIn(reordered);
    return described && (described.placing || usual.placing) ? described : usual;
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
}
