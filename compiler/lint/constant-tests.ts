// Tests against a value that a built-in never gives.
import type { Comparison, Span } from "../../grammar/tree.ts";
import { constantIn, literalsIn, operationOf } from "../core/literals.ts";
import type { Apply, Literal, Program } from "../core/program.ts";
import { testConstant } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { compares, mirrored, noHostName } from "./analysis/constants.ts";
import type { Subject } from "./subject.ts";

/** What a functor can give: a few numbers, or any text that has no match for `never`. */
interface Results {
  readonly gives: string;
  readonly numbers?: readonly number[];
  readonly never?: RegExp;
}

function each(names: string, results: Results): [string, Results][] {
  return names.split(" ").map((name) => [name, results]);
}

const truths: Results = { gives: "0 or 1", numbers: [0, 1] };

const resultsOf: ReadonlyMap<string | undefined, Results> = new Map([
  ...each(
    "str_contains str_starts_with json_has_field json_object_has_key mentions begins_with_word",
    truths,
  ),
  ...each("has_unicode_tags has_deceptive_unicode", truths),
  ...each("cmd_invokes cmd_runs_sub dangerous_rm cmd_hidden_in_code", truths),
  ...each("cmd_egress_class deceptive_unicode_class", { gives: "0, 1 or 2", numbers: [0, 1, 2] }),
  ...each("str_to_lower normalize_cmd", { gives: "lower case", never: /[A-Z]/ }),
  ...each("url_host registrable_domain", { gives: "a bare host in lower case", never: noHostName }),
]);

/** For each search, the places of its text and of the part that it looks for. */
const searches: ReadonlyMap<string | undefined, readonly [text: number, part: number]> = new Map([
  ["contains", [1, 0]],
  ["str_contains", [0, 1]],
  ["str_starts_with", [0, 1]],
]);

/** `result operator value`. A search is like `=`, since what no result holds is also in no part of one. */
interface Test {
  readonly operator: Comparison;
  readonly value: unknown;
  readonly span: Span;
}

function testsOf({ result, span }: Apply, literals: readonly Literal[]): Test[] {
  if (result.kind === "constant") return [{ operator: "=", value: result.value, span }];
  return literals.flatMap((literal): Test | [] => {
    const { span } = literal;
    if (literal.kind === "compare") {
      const { left, operator, right } = literal;
      if (left === result && right.kind === "constant") return { operator, value: right.value, span };
      if (right !== result || left.kind !== "constant") return [];
      return { operator: mirrored[operator], value: left.value, span };
    }
    const places = searches.get(operationOf(literal));
    if (literal.kind !== "apply" || !places || literal.args[places[0]] !== result) return [];
    const part = constantIn(literals, literal.args[places[1]]);
    // A part of an IPv6 address has a colon and no bracket.
    return { operator: "=", value: typeof part === "string" ? part.replaceAll(":", "") : part, span };
  });
}

function isConstant({ operator, value }: Test, { numbers, never }: Results): boolean {
  if (typeof value === "string") return !/[<>]/.test(operator) && never?.test(value) === true;
  if (typeof value !== "number") return false;
  return new Set(numbers?.map((number) => compares(number, operator, value))).size === 1;
}

/** Undefined if some rule computes them. */
function fieldNamesOf({ rules }: Program): unknown[] | undefined {
  const names = rules
    .filter(({ relation }) => relation.name === "ToolResultFieldName")
    .map(({ head, body }) => constantIn(body, head[0]));
  return names.includes(undefined) ? undefined : names;
}

export function constantTests({ program }: Subject): Diagnostic[] {
  const fieldNames = fieldNamesOf(program);
  return program.rules.flatMap(({ body }) => {
    const literals = literalsIn(body);
    return literals.flatMap((literal) => {
      if (literal.kind === "atom") {
        const { name, origin } = literal.relation;
        if (name !== "ToolResultField" || origin !== "prelude" || !fieldNames) return [];
        const field = constantIn(literals, literal.args[1]);
        if (field === undefined ? fieldNames.length > 0 : fieldNames.includes(field)) return [];
        return testConstant.at(literal.span, { name, gives: "the fields in `ToolResultFieldName`" });
      }
      const name = operationOf(literal);
      const results = resultsOf.get(name);
      if (literal.kind !== "apply" || !results) return [];
      return testsOf(literal, literals)
        .filter((test) => isConstant(test, results))
        .map(({ span }) => testConstant.at(span, { name: `@${name}`, gives: results.gives }));
    });
  });
}
