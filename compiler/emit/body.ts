// What one alternative of a rule has bound so far, and the frames that bind it.

import {
  isUncertain,
  isVariable,
  type Predicate,
  type Slot,
  type Term,
  type Variable,
} from "../analysis/clause.ts";
import type { Plan, Procedure } from "../plan/plan.ts";
import { type Code, code, join } from "./code.ts";
import { type Condition, compared, truthy } from "./conditions.ts";
import { type Declarations, helper } from "./declarations.ts";
import type { Frame } from "./frames.ts";
import type { Names } from "./names.ts";

export interface Context {
  readonly plan: Plan;
  readonly module: Declarations;
  // A rule's code names these, and their code is made of rules in turn.
  procedureName(procedure: Procedure): Code;
  storeName(predicate: Predicate): Code;
  ancestorTestName(predicate: Predicate, orCurrent: boolean): Code;
}

export class Body {
  readonly context: Context;
  readonly names: Names;
  readonly frames: Frame[] = [];
  /** The label of each loop so far, outermost first. */
  readonly loops: Code[] = [];
  /** For a record that need not be built to be taken apart. */
  readonly fields = new Map<Slot, readonly Code[]>();
  /** The branch that the rule requires of an ADT value. */
  readonly branches = new Map<Slot, string>();
  /** How many values the rule is given. */
  arity = 0;
  /** Set once the result is bound: the loops from here on only look for a witness. */
  seeksWitness = false;
  /** The label of a loop that ends as soon as the rule has held. */
  endsAtRow: Code | undefined;
  private readonly values = new Map<Variable, Code>();
  private readonly messages = new Map<Slot, Code>();
  /** Values that make the derived row doubtful if they are failures, and whether each is nothing but a doubt. */
  private readonly doubts = new Map<Code, boolean>();
  private readonly constants = new Map<string, Code>();
  private readonly required = new Set<string>();
  private loopKey: readonly Slot[] | undefined;

  constructor(context: Context, names: Names) {
    this.context = context;
    this.names = names;
  }

  isBound(slot: Slot): slot is Term {
    return slot !== undefined && (!isVariable(slot) || this.values.has(slot));
  }

  value(slot: Slot): Code {
    const value = isVariable(slot) ? this.values.get(slot) : slot && code`${slot.value}`;
    if (!value) throw new Error("the plan reads a variable before it is bound");
    return value;
  }

  /**
   * Left out if nothing reads it. A value that has a name already keeps that one, so it must not be one that
   * reading uses up, such as a generator.
   */
  constant(hint: string, value: Code, isRequired?: true): Code {
    const key = `${isRequired} ${value.text}`;
    const known = this.constants.get(key);
    if (known) return known;
    const name = this.names.issue(hint);
    this.constants.set(key, name);
    this.frames.push({ kind: "constant", name, value, ...(isRequired && { isRequired }) });
    return name;
  }

  /** The same, unless the value is just a name. */
  named(hint: string, value: Code): Code {
    return value.uses.has(value.text) ? value : this.constant(hint, value);
  }

  /** A constant for something that may be absent, in which case the rule does not hold. */
  present(hint: string, value: Code): Code {
    return this.constant(hint, value, true);
  }

  /** Names the elements of a row that have a hint. */
  columns(row: Code, hints: readonly (string | undefined)[]): (Code | undefined)[] {
    const names = hints.map((hint) => (hint === undefined ? undefined : this.names.issue(hint)));
    this.frames.push({ kind: "columns", names, row });
    return names;
  }

  require(condition: Condition): void {
    if (!this.required.has(condition.holds.text)) this.frames.push({ kind: "guard", condition });
    this.required.add(condition.holds.text);
  }

  /** Requires that the two are equal, unless one is unknown. */
  agree(left: Code, right: Code): void {
    if (!this.required.has(agreeing(right, left).holds.text)) this.require(agreeing(left, right));
  }

  /** The derived row is doubtful if the value is a failure. With `isBare`, it is otherwise `undefined`. */
  doubtIf(value: Code, isBare = false): void {
    this.doubts.set(value, isBare);
  }

  /** The failure that makes the derived row doubtful. Absent if nothing can fail. */
  doubt(): Code | undefined {
    const values = [...this.doubts.keys()];
    const [first] = values;
    if (!first) return undefined;
    return values.length === 1 && this.doubts.get(first) ? first : code`${helper("doubtOf")}(${values})`;
  }

  loop(hint: string, over: Code): Code {
    const name = this.names.issue(hint);
    const label = this.names.issue(`each_${hint}`);
    this.loops.push(label);
    this.frames.push({ kind: "loop", name, label, over });
    return name;
  }

  /** Notes that no two turns of the loop just opened bind the same values to `slots`. */
  lastLoopDiffersIn(slots: readonly Slot[]): void {
    this.loopKey = slots;
  }

  /** Whether each row of `result` comes up once. With one loop, they also take no more room than its own. */
  isDistinct(result: readonly Slot[]): boolean {
    return this.loops.length === 1 && this.loopKey?.every((slot) => result.includes(slot)) === true;
  }

  /** A loop from the end of an array. */
  backwardLoop(hint: string, array: Code): Code {
    const over = this.constant(`${hint}s`, array);
    const name = this.names.issue(hint);
    const label = this.names.issue(`each_${hint}`);
    this.loops.push(label);
    this.frames.push({ kind: "loop", name, label, over, place: this.names.issue("at") });
    return name;
  }

  /** Gives a free variable the value, or tests a bound term against it. */
  unify(slot: Slot, value: Code): void {
    if (!slot) return;
    if (isVariable(slot) && !this.values.has(slot)) this.values.set(slot, this.named(slot.name, value));
    else if (value.text !== this.value(slot).text) this.require(same(slot, value, this.value(slot)));
  }

  unifyMessage(slot: Slot, message: Code): void {
    this.unify(slot, code`${message}.id`);
    if (slot) this.messages.set(slot, message);
  }

  /** The message with the bound ID. The rule does not hold if there is none. */
  message(id: Slot): Code {
    const message = this.messages.get(id) ?? this.present("message", code`db.message(${this.value(id)})`);
    this.messages.set(id, message);
    return message;
  }

  /** What goes before a field of the message with the bound ID, where there may be none. */
  fieldOf(id: Slot): Code {
    const message = this.messages.get(id);
    return message ? code`${message}.` : code`db.message(${this.value(id)})?.`;
  }

  /** `value`, unless one of the terms is unknown: then that failure. */
  ifKnown(terms: readonly Slot[], value: Code): Code {
    const unsure = [...new Set(terms.filter(isUncertain))].map((term) => this.value(term));
    return unsure.reduceRight((rest, term) => code`${helper("failed")}(${term}) ? ${term} : ${rest}`, value);
  }

  /** A test for whether one of the terms is unknown. */
  anyUnknown(terms: readonly Slot[]): Code {
    return join(
      terms.filter(isUncertain).map((term) => code`${helper("failed")}(${this.value(term)})`),
      " || ",
    );
  }
}

/** Records and ADT values are compared by structure, and everything else by `!==`. */
function isPrimitive(term: Term): boolean {
  return typeof term.type === "string" || term.kind === "constant";
}

export function same(term: Term, left: Code, right: Code): Condition {
  return isPrimitive(term) ? compared(left, "=", right) : truthy(code`${helper("equal")}(${left}, ${right})`);
}

export function agreeing(left: Code, right: Code): Condition {
  return truthy(code`${helper("agrees")}(${left}, ${right})`);
}
