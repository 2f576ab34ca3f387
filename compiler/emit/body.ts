// The statements of one rule: declarations, guards and loops, each inside the loops before it.

import {
  isUncertain,
  isVariable,
  type Predicate,
  type Slot,
  type Term,
  type Variable,
} from "../analysis/clause.ts";
import type { Plan, Procedure } from "../plan/plan.ts";
import { block, type Code, code, join, lines } from "./code.ts";
import { type Declarations, helper } from "./declarations.ts";
import type { Names } from "./names.ts";

export interface Context {
  readonly plan: Plan;
  readonly module: Declarations;
  // A rule's code names these, and their code is made of rules in turn.
  procedureName(procedure: Procedure, hint?: string): Code;
  storeName(predicate: Predicate): Code;
  ancestorTestName(predicate: Predicate, orCurrent: boolean): Code;
}

type Frame =
  | { readonly kind: "constant"; readonly name: Code; readonly value: Code }
  | { readonly kind: "guard"; readonly fails: Code }
  | {
      readonly kind: "loop";
      readonly name: Code;
      readonly label: Code;
      readonly over: Code;
      readonly place?: Code;
    };

export class Body {
  readonly context: Context;
  readonly names: Names;
  /** Values that make the derived row doubtful if they are failures. */
  readonly doubts: Code[] = [];
  /** The label of each loop so far, outermost first. */
  readonly loops: Code[] = [];
  /** For a record that need not be built to be taken apart. */
  readonly fields = new Map<Slot, readonly Code[]>();
  /** Set once the result is bound: the loops from here on only look for a witness. */
  seeksWitness = false;
  /** The label of a loop that ends as soon as the rule has held. */
  endsAtRow: Code | undefined;
  private readonly values = new Map<Variable, Code>();
  private readonly messages = new Map<Slot, Code>();
  private readonly frames: Frame[] = [];
  private loopKey: readonly Slot[] | undefined;

  constructor(context: Context) {
    this.context = context;
    this.names = context.module.names.forFunction();
  }

  parameter(variable: Variable): Code {
    const name = this.names.issue(variable.name);
    this.values.set(variable, name);
    return name;
  }

  isBound(slot: Slot): slot is Term {
    return slot !== undefined && (!isVariable(slot) || this.values.has(slot));
  }

  value(slot: Slot): Code {
    const value = isVariable(slot) ? this.values.get(slot) : slot && code`${slot.value}`;
    if (!value) throw new Error("the plan reads a variable before it is bound");
    return value;
  }

  /** Left out if nothing reads it. */
  constant(hint: string, value: Code): Code {
    const name = this.names.issue(hint);
    this.frames.push({ kind: "constant", name, value });
    return name;
  }

  /** A constant for something that may be absent, in which case the rule does not hold. */
  present(hint: string, value: Code): Code {
    const name = this.constant(hint, value);
    this.skipIf(code`${name} === undefined`);
    return name;
  }

  skipIf(fails: Code): void {
    this.frames.push({ kind: "guard", fails });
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
    if (isVariable(slot) && !this.values.has(slot)) {
      const isName = value.uses.has(value.text);
      this.values.set(slot, isName ? value : this.constant(slot.name, value));
    } else if (value.text !== this.value(slot).text) this.skipIf(differs(slot, value, this.value(slot)));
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

  /**
   * Wraps `innermost`. Outside any loop, a guard that fails leaves by `exit`. `prepare` comes just before the
   * first loop, so that a rule which fails early allocates nothing.
   */
  around(innermost: Code, exit: Code, prepare?: Code): Code {
    const firstLoop = this.frames.findIndex(({ kind }) => kind === "loop");
    return this.frames.reduceRight((inner, frame, place) => {
      if (frame.kind === "guard") {
        return lines(
          code`if (${frame.fails}) ${firstLoop >= 0 && place > firstLoop ? code`continue;` : exit}`,
          inner,
        );
      }
      const isUsed = inner.uses.has(frame.name.text);
      if (frame.kind === "constant")
        return isUsed ? lines(code`const ${frame.name} = ${frame.value};`, inner) : inner;
      const { name, label, over, place: at } = frame;
      const header = at
        ? code`for (let ${at} = ${over}.length - 1; ${at} >= 0; ${at}--)`
        : code`for (const ${isUsed ? name : code`_`} of ${over})`;
      const loop = block(
        inner.uses.has(label.text) ? code`${label}: ${header}` : header,
        lines(code`db.step();`, at && isUsed && code`const ${name} = ${over}[${at}]!;`, inner),
      );
      return lines(place === firstLoop && prepare, loop);
    }, innermost);
  }
}

/** Records and ADT values are compared by structure, and everything else by `!==`. */
export function isPrimitive(term: Term): boolean {
  return typeof term.type === "string" || term.kind === "constant";
}

function differs(term: Term, left: Code, right: Code): Code {
  return isPrimitive(term) ? code`${left} !== ${right}` : code`!${helper("equal")}(${left}, ${right})`;
}
