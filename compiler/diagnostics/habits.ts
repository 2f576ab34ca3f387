import type { Habit } from "../../grammar/problem.ts";

/** The advice that goes with `token_unexpected`. */
export const habitAdvice: Readonly<Record<Habit, string>> = {
  aggregate: "aggregates are written `n = count : { Paid(id, _) }` and `n = sum x : { Paid(id, x) }`",
  "bare annotation": "an annotation is a comment, as in `// @ask`",
  "bare directive": 'a directive begins with a dot, as in `.decl`, `.type` or `.include "file.dl"`',
  "bare functor": "a functor gives a value, which must be compared: `= 1` for yes, `= 0` for no",
  "bare relation": "a relation has parentheses even with no columns, as in `HasPrincipal()`",
  "chained comparison": "compare two values at a time, as in `0 < n, n < 100`",
  "compared test": "`contains` and `match` are conditions already; for the opposite, put `!` before them",
  constant: "state a constant as a fact, `Limit(100).`, and read it with `Limit(n)`",
  implication: "a rule is written `Conclusion(x) :- Condition(x).`",
  "joined facts": "end each fact with its own full stop",
  membership: 'for one of several values, write `(x = "a"; x = "b")`, or list them as facts of a relation',
  method: 'values have no methods; write `contains("part", text)`, or call a functor with `@`',
  "named fields": 'give the fields in order and in parentheses, as in `$CallTool("pay", args)`',
  "negated head": "a rule cannot conclude a negation; to forbid an action, write a rule for `Unauthorized`",
  number: "numbers look like `1000` or `0.5`, with no separator or currency sign",
  "regex literal": 'a pattern is a string, as in `match("a.*", text)`',
  "stop after declaration": "only rules and facts end with a full stop; delete this one",
  subscript:
    'brackets hold one key or position, as in `args["reply-to"]` or `args.to[0]`; `[_]` is each element',
  "surplus bracket": "no bracket is open here; delete this one",
  "untyped column": "give each column a name and a type, as in `(name: symbol)`",
};

export const presenceAdvice = "test whether a field is there with `has(args.name)` or `!has(args.name)`";

/** For a variable that is named as another language writes a constant. */
export function constantAdvice(name: string): string | undefined {
  if (/^(?:true|false)$/i.test(name)) return `write \`${name.toLowerCase()}\``;
  return ["null", "None", "undefined"].includes(name) ? presenceAdvice : undefined;
}
