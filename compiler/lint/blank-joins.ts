// Evidence that two misses can supply: `@json_get_str` gives "" for both, and "" equals "".
import type { Span } from "../../grammar/tree.ts";
import { componentsOf } from "../core/components.ts";
import { groupBy } from "../core/group-by.ts";
import { constantIn, operationOf } from "../core/literals.ts";
import type { Apply, Literal, Pattern, Relation, Rule } from "../core/program.ts";
import { missesJoin } from "../diagnostics/catalogue/values.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { effectsOf } from "./analysis/effects.ts";
import { isLenientText } from "./analysis/readings.ts";
import type { Subject } from "./subject.ts";

/** A value that is `""` when some reads miss. */
interface Blank {
  readonly reads: readonly Read[];
  /** Where two of them meet. */
  readonly join?: Span;
}

interface Read {
  readonly functor: string;
  readonly key: string | undefined;
}

/** These give `""` for `""`. */
const blankKeepers = ["str_to_lower", "normalize_cmd", "url_host", "registrable_domain"];

function readOf({ body }: Rule, literal: Apply): Read | undefined {
  const functor = operationOf(literal);
  const key = constantIn(body, literal.args.at(-1));
  return isLenientText(functor) ? { functor, key: typeof key === "string" ? key : undefined } : undefined;
}

/** The term, and those that `=` ties it to. */
function equalsOf({ body }: Rule, term: Pattern): Set<Pattern> {
  const equals = new Set([term]);
  for (const known of equals) {
    for (const literal of body) {
      if (literal.kind !== "compare" || literal.operator !== "=") continue;
      if (literal.left === known) equals.add(literal.right);
      if (literal.right === known) equals.add(literal.left);
    }
  }
  return equals;
}

/** Whether the literal tests the value's text, which is taken to turn `""` away. */
function excludesBlank(literal: Literal, equals: ReadonlySet<Pattern>): boolean {
  if (literal.kind === "compare") {
    const other = equals.has(literal.left)
      ? literal.right
      : equals.has(literal.right)
        ? literal.left
        : undefined;
    return other?.kind === "constant" && (other.value === "") !== (literal.operator === "=");
  }
  const isTest = ["strlen", "str_len", "match", "mentions"].includes(operationOf(literal) ?? "");
  return isTest && literal.kind === "apply" && literal.args.some((arg) => equals.has(arg));
}

class Blanks {
  readonly #columns = new Map<Relation, (Blank | undefined)[]>();

  constructor(rules: readonly Rule[]) {
    const rulesOf = groupBy(rules, (rule) => rule.relation);
    for (const relation of componentsOf(rules).flatMap(({ relations }) => relations)) {
      const inColumn = (column: number): Blank | undefined => {
        const blanks = (rulesOf.get(relation) ?? []).flatMap(
          (rule) => this.at(rule, rule.head[column] as Pattern) ?? [],
        );
        return blanks.find(({ join }) => join) ?? blanks[0];
      };
      this.#columns.set(relation, [...relation.columns.keys()].map(inColumn));
    }
  }

  inColumn(relation: Relation, column: number): Blank | undefined {
    return this.#columns.get(relation)?.[column];
  }

  /** Everything that gives the term its value must be able to give `""`. */
  at(rule: Rule, term: Pattern, within: readonly Literal[] = []): Blank | undefined {
    if (term.kind !== "variable" || term.type !== "symbol") return undefined;
    const equals = equalsOf(rule, term);
    if (rule.body.some((literal) => excludesBlank(literal, equals))) return undefined;
    const sources = rule.body.flatMap((literal) =>
      this.#givenBy(literal, equals, rule, within).map((blank) => ({ blank, span: literal.span })),
    );
    const [first, second] = sources;
    if (!first || sources.some(({ blank }) => !blank)) return undefined;
    const join = second?.span ?? first.blank?.join;
    return { reads: sources.flatMap(({ blank }) => blank?.reads ?? []).slice(0, 4), ...(join && { join }) };
  }

  #givenBy(
    literal: Literal,
    equals: ReadonlySet<Pattern>,
    rule: Rule,
    within: readonly Literal[],
  ): (Blank | undefined)[] {
    if (literal.kind === "atom" && !literal.negated)
      return literal.args.flatMap((arg, column) =>
        equals.has(arg) ? [this.inColumn(literal.relation, column)] : [],
      );
    if (literal.kind === "construct")
      return literal.fields.some((field) => equals.has(field)) ? [undefined] : [];
    if (literal.kind !== "apply" || !equals.has(literal.result) || within.includes(literal)) return [];
    const read = readOf(rule, literal);
    if (read) return [{ reads: [read] }];
    const keepsBlank = blankKeepers.includes(operationOf(literal) ?? "");
    return [keepsBlank ? this.at(rule, literal.args[0] as Pattern, [...within, literal]) : undefined];
  }
}

/** Joins that make the rule hold. One in the head is left to its readers, which may yet turn `""` away. */
function joinsIn(rule: Rule, blanks: Blanks): Blank[] {
  const terms = rule.body.flatMap((literal): readonly Pattern[] => {
    if (literal.kind === "atom") return literal.negated ? [] : literal.args;
    return literal.kind === "apply" ? [literal.result] : [];
  });
  return terms
    .filter((term) => !rule.head.some((column) => equalsOf(rule, term).has(column)))
    .flatMap((term) => blanks.at(rule, term) ?? []);
}

/** Joins that keep the rule from holding: under `!`, or as `!=`. */
function negatedJoinsIn(rule: Rule, blanks: Blanks): Blank[] {
  return rule.body.flatMap((literal) => {
    const pair = (one: Blank | undefined, other: Blank | undefined): Blank[] =>
      one && other ? [{ reads: [...one.reads, ...other.reads], join: literal.span }] : [];
    if (literal.kind === "compare" && literal.operator === "!=")
      return pair(blanks.at(rule, literal.left), blanks.at(rule, literal.right));
    if (literal.kind !== "atom" || !literal.negated) return [];
    return literal.args.flatMap((arg, column) => {
      const inside = blanks.inColumn(literal.relation, column);
      return arg.kind === "wildcard" ? (inside ?? []) : pair(blanks.at(rule, arg), inside);
    });
  });
}

/** The keys whose miss a rule denies by itself. */
function deniedKeys(rules: readonly Rule[]): Set<string | undefined> {
  const reads = rules.flatMap((rule) =>
    rule.body.flatMap((literal) =>
      literal.kind === "apply" && constantIn(rule.body, literal.result) === ""
        ? (readOf(rule, literal) ?? [])
        : [],
    ),
  );
  return new Set(reads.map(({ key }) => key));
}

export function blankJoins({ program }: Subject): Diagnostic[] {
  const { rules } = program;
  if (!rules.some(({ body, source }) => source.authored && body.map(operationOf).some(isLenientText)))
    return [];
  const [blanks, effects] = [new Blanks(rules), effectsOf(program)];
  const [permitting, forbidding] = (["permits", "forbids"] as const).map((effect) =>
    rules.filter(({ relation }) => effects.get(relation)?.has(effect)),
  ) as [Rule[], Rule[]];
  const denied = deniedKeys(forbidding);
  return [
    ...permitting.flatMap((rule) => joinsIn(rule, blanks)),
    ...forbidding.flatMap((rule) => negatedJoinsIn(rule, blanks)),
  ].flatMap(({ reads, join }) => {
    const [first] = reads;
    return join && first && !reads.some(({ key }) => denied.has(key)) ? missesJoin.at(join, first) : [];
  });
}
