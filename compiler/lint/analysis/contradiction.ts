// Finds literals of one body that cannot be true together. It may miss some, and never reports a body that can hold.
import type { Comparison, Span } from "../../../grammar/tree.ts";
import type { Atom, Compare, Constant, Literal, Pattern, Term } from "../../core/program.ts";
import { compares, mirrored } from "./constants.ts";

/** The literal at fault, and the one that it contradicts if that is known. */
export type Clash = readonly Span[];

/** `output` is a function, called `name`, of `inputs`. */
interface Dependency {
  readonly name: string;
  readonly inputs: readonly Pattern[];
  readonly output: Pattern | undefined;
}

/** Terms that are known to be equal. */
interface Class {
  readonly id: number;
  parent?: Class;
  readonly constant?: { readonly value: Constant["value"] };
}

/** Supplied relations whose first column settles the others. */
const keyed = ["Actions", "SentMessage", "ToolResult", "ToolStarted", "ToolFailed"];

function symbol(value: string): Constant {
  return { kind: "constant", value, type: "symbol" };
}

function shape(value: Pattern, branch: string, fields: readonly (Pattern | undefined)[]): Dependency[] {
  const parts = fields.map((output, index) => ({ name: `${branch}.${index}`, inputs: [value], output }));
  return [{ name: "branch", inputs: [value], output: symbol(branch) }, ...parts];
}

function atomDependencies({ relation, args: [first, ...rest], negated }: Atom): Dependency[] {
  if (negated || !first || relation.origin !== "prelude") return [];
  if (relation.name === "IsTool" || relation.name === "IsToolCall") return shape(first, "CallTool", rest);
  const columns = rest.map((output, index) => ({
    name: `${relation.name} ${index}`,
    inputs: [first],
    output,
  }));
  if (relation.name === "QueriesHost") return [...shape(first, "HTTPRequest", []), ...columns];
  return keyed.includes(relation.supplied ?? "") ? columns : [];
}

function dependenciesOf(literal: Literal): Dependency[] {
  if (literal.kind === "atom") return atomDependencies(literal);
  if (literal.kind === "construct") return shape(literal.value, literal.branch ?? "", literal.fields);
  if (literal.kind !== "apply") return [];
  const { callee, args: inputs, result: output } = literal;
  if (callee.kind === "field") return [{ name: `.${callee.index}`, inputs, output }];
  return callee.kind === "builtin" ? [{ name: `@${callee.operation.exportName}`, inputs, output }] : [];
}

class Equalities {
  readonly #classes = new Map<unknown, Class>();
  clash: Clash | undefined;
  merges = 0;

  classOf(term: Term): Class {
    const key = term.kind === "constant" ? term.value : term;
    let found: Class = this.#classes.get(key) ?? {
      id: this.#classes.size,
      ...(term.kind === "constant" && { constant: { value: term.value } }),
    };
    while (found.parent) found = found.parent;
    this.#classes.set(key, found);
    return found;
  }

  merge(left: Term, right: Term, span: Span, other: Span | undefined): void {
    const [a, b] = [this.classOf(left), this.classOf(right)];
    if (a === b) return;
    if (a.constant && b.constant) this.clash ??= other ? [span, other] : [span];
    const [kept, merged] = b.constant ? [b, a] : [a, b];
    merged.parent = kept;
    this.merges += 1;
  }
}

function equate(body: readonly Literal[]): Equalities {
  const equalities = new Equalities();
  const lastEquation = new Map<Term, Span>();
  for (const literal of body) {
    if (literal.kind !== "compare" || literal.operator !== "=") continue;
    const { left, right, span } = literal;
    equalities.merge(left, right, span, lastEquation.get(left.kind === "variable" ? left : right));
    lastEquation.set(left, span).set(right, span);
  }
  const dependencies = body.flatMap((literal) =>
    dependenciesOf(literal).map((dependency) => ({ ...dependency, span: literal.span })),
  );
  for (let before = -1; before !== equalities.merges; ) {
    before = equalities.merges;
    const outputs = new Map<string, { readonly output: Term; readonly span: Span }>();
    for (const { name, inputs, output, span } of dependencies) {
      const ids = inputs.flatMap((input) => (input.kind === "wildcard" ? [] : equalities.classOf(input).id));
      if (!output || output.kind === "wildcard" || ids.length < inputs.length) continue;
      const key = [name, ...ids].join();
      const earlier = outputs.get(key);
      if (earlier) equalities.merge(earlier.output, output, span, earlier.span);
      else outputs.set(key, { output, span });
    }
  }
  return equalities;
}

function negationClash(atoms: readonly Atom[], equalities: Equalities): Clash | undefined {
  const covers = (pattern: Pattern, arg: Pattern | undefined): boolean =>
    pattern.kind === "wildcard" ||
    (arg !== undefined && arg.kind !== "wildcard" && equalities.classOf(arg) === equalities.classOf(pattern));
  for (const denied of atoms.filter((atom) => atom.negated)) {
    const held = atoms.find(
      (atom) =>
        !atom.negated &&
        atom.relation === denied.relation &&
        denied.args.every((pattern, index) => covers(pattern, atom.args[index])),
    );
    if (held) return [denied.span, held.span];
  }
  return undefined;
}

function orderClash(comparisons: readonly Compare[], equalities: Equalities): Clash | undefined {
  const bounds: {
    readonly subject: Class;
    readonly operator: Comparison;
    readonly limit: Class;
    readonly span: Span;
  }[] = [];
  for (const { left, operator, right, span } of comparisons) {
    const [a, b] = [equalities.classOf(left), equalities.classOf(right)];
    if (a === b ? !compares(0, operator, 0) : areOrdered(a, operator, b) === false) return [span];
    if (!/[<>]/.test(operator)) continue;
    for (const bound of [
      { subject: a, operator, limit: b, span },
      { subject: b, operator: mirrored[operator], limit: a, span },
    ]) {
      const opposite = bounds.find(({ subject, operator: earlier, limit }) => {
        if (subject !== bound.subject || earlier[0] === bound.operator[0]) return false;
        const isStrict = earlier.length === 1 || bound.operator.length === 1;
        if (limit === bound.limit) return isStrict;
        return areOrdered(limit, bound.operator, bound.limit) === false;
      });
      if (opposite) return [span, opposite.span];
      bounds.push(bound);
    }
  }
  return undefined;
}

/** Undefined unless both are numbers. */
function areOrdered(left: Class, operator: Comparison, right: Class): boolean | undefined {
  const [a, b] = [left.constant?.value, right.constant?.value];
  return typeof a === "number" && typeof b === "number" ? compares(a, operator, b) : undefined;
}

export function contradictionIn(body: readonly Literal[]): Clash | undefined {
  const equalities = equate(body);
  return (
    equalities.clash ??
    negationClash(
      body.filter((literal) => literal.kind === "atom"),
      equalities,
    ) ??
    orderClash(
      body.filter((literal) => literal.kind === "compare"),
      equalities,
    )
  );
}
