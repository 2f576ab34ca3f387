// What the expressions in a failed condition came to.
import type { Aggregate, Apply, Literal, Term, Variable } from "../core/program.ts";
import type { Model } from "../interpreter/model.ts";
import { prepare } from "../interpreter/query.ts";
import { search, type Visitor } from "../interpreter/search.ts";
import { bindsAll, variablesOf } from "../interpreter/stages.ts";
import type { Cell } from "../interpreter/values.ts";
import { describeField, describeUnread, jsonField, readsField } from "./json-fields.ts";
import { code, quote, showValue } from "./wording.ts";

export type Values = ReadonlyMap<Variable, Cell>;

export function cellOf(term: Term | { readonly kind: "wildcard" }, values: Values): Cell {
  if (term.kind === "variable") return values.get(term);
  return term.kind === "constant" ? term.value : undefined;
}

function termText(term: Term): string {
  if (term.kind === "constant") return showValue(term.value, term.type);
  return term.standsFor ? quote(term.standsFor) : term.name;
}

function labelOf(literal: Apply | Aggregate): string {
  const { result } = literal;
  const written = result.kind === "variable" && result.standsFor ? quote(result.standsFor) : undefined;
  if (literal.kind === "aggregate") return written ?? literal.aggregator;
  const { callee } = literal;
  const args = literal.args.map(termText);
  if (callee.kind === "field") return `${args[0]}.${callee.record.fields[callee.index]?.name}`;
  const name = callee.kind === "custom" ? callee.functor.name : callee.operation.name;
  const call = /^\w/.test(name) ? `${name}(${args.join(", ")})` : args.join(` ${name} `);
  return jsonField(literal) ?? written ?? call;
}

/** The first solution of one literal, if its inputs have values and it has one. */
function solve(model: Model, literal: Literal, values: Values): Values | undefined {
  const given = [...values].filter(([, value]) => value !== undefined);
  let found: Values | undefined;
  const keep: Visitor = ({ bindings }) => {
    found = bindings.snapshot();
    return true;
  };
  search(
    model,
    prepare(
      [literal],
      given.map(([variable]) => variable),
    ),
    keep,
    { given },
  );
  return found;
}

function noteOnField(model: Model, literal: Apply, values: Values, holds: boolean): string | undefined {
  const free: Variable = { kind: "variable", name: "result", type: literal.result.type };
  const value = solve(model, { ...literal, result: free }, values)?.get(free);
  const cells = literal.args.map((arg) => cellOf(arg, values));
  const name = literal.callee.kind === "builtin" ? literal.callee.operation.name : "";
  const wanted = holds || name === "field_present" ? undefined : cellOf(literal.result, values);
  const note = describeField(cells, value);
  return note && wanted !== undefined ? `${note}, not ${code(showValue(wanted, free.type))}` : note;
}

export interface Observation {
  /** Those given, and those that the condition's expressions add. */
  readonly values: Values;
  readonly notes: readonly string[];
}

export function observe(model: Model, literals: readonly Literal[], start: Values): Observation {
  const values = new Map(start);
  const notes: string[] = [];
  const waiting = new Set(literals.filter(({ kind }) => kind !== "atom"));
  const isReady = (literal: Literal): boolean =>
    bindsAll(
      [literal],
      variablesOf(literal).filter((variable) => values.get(variable) !== undefined),
    );

  // A message's whole text is no news beside the one field that is read from it.
  const isPassedOn = ({ result }: Apply | Aggregate): boolean =>
    literals.some(
      (other) =>
        other.kind === "apply" &&
        (jsonField(other) !== undefined || readsField(other)) &&
        other.args[0] === result,
    );

  for (let literal = [...waiting].find(isReady); literal; literal = [...waiting].find(isReady)) {
    waiting.delete(literal);
    const solved = solve(model, literal, values);
    if (literal.kind === "apply" && readsField(literal)) {
      const note = isPassedOn(literal)
        ? undefined
        : noteOnField(model, literal, values, solved !== undefined);
      if (note) notes.push(note);
    } else if (
      literal.kind === "aggregate" ||
      (literal.kind === "apply" && literal.callee.kind !== "range")
    ) {
      const { result } = literal;
      const free: Variable = { kind: "variable", name: "result", type: result.type };
      const outcome = solve(model, { ...literal, result: free }, values);
      const value = outcome?.get(free);
      const unread =
        literal.kind === "apply" &&
        describeUnread(
          literal,
          literal.args.map((arg) => cellOf(arg, values)),
          value,
        );
      const known = value === undefined ? "failed" : `was ${code(showValue(value, free.type))}`;
      const actual = outcome ? known : "ranged over no row";
      const wanted = solved || !outcome ? undefined : cellOf(result, values);
      const instead = wanted === undefined ? "" : `, not ${code(showValue(wanted, free.type))}`;
      if (!isPassedOn(literal)) notes.push(`${code(labelOf(literal))} ${unread || actual + instead}`);
    }
    for (const [variable, value] of solved ?? []) if (value !== undefined) values.set(variable, value);
  }
  return { values, notes };
}
