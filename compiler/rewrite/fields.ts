// `m.contents` fails on `nil`, but the records that the engine supplies hold none. Saying so keeps most
// rules free of failure handling.
import type { Literal, Pattern, Relation, Rule } from "../core/program.ts";

/** The columns whose values all come from the engine. Rules must be given dependencies first. */
export class SuppliedRecords {
  private readonly columns = new Map<Relation, boolean[]>();

  /** Notes which columns of a relation that is not recursive pass supplied values on. */
  learn(relation: Relation, rules: readonly Rule[]): void {
    if (relation.columns.every(({ type }) => typeof type === "string")) return;
    const known = rules.map((rule) => ({ head: rule.head, supplied: this.suppliedIn(rule.body, new Set()) }));
    const isSupplied = (column: number): boolean =>
      known.every(({ head, supplied }) => supplied.has(head[column] as Pattern));
    this.columns.set(
      relation,
      relation.columns.map((_, column) => isSupplied(column)),
    );
  }

  /** The body, with each field of a supplied record read by a pattern, which cannot fail. */
  withSafeFields(body: readonly Literal[], outer: ReadonlySet<Pattern> = new Set()): readonly Literal[] {
    const supplied = this.suppliedIn(body, outer);
    return body.map((literal): Literal => {
      if (literal.kind === "aggregate")
        return { ...literal, body: this.withSafeFields(literal.body, supplied) };
      if (literal.kind !== "apply" || literal.callee.kind !== "field") return literal;
      const [value] = literal.args;
      if (!value || !supplied.has(value)) return literal;
      const { record, index } = literal.callee;
      const fields = record.fields.map(
        (_, place): Pattern => (place === index ? literal.result : { kind: "wildcard" }),
      );
      return { kind: "construct", value, type: record, fields, span: literal.span };
    });
  }

  private suppliedIn(body: readonly Literal[], outer: ReadonlySet<Pattern>): Set<Pattern> {
    const supplied = new Set(outer);
    for (let size = -1; size < supplied.size; ) {
      size = supplied.size;
      for (const term of body.flatMap((literal) => this.suppliedBy(literal, supplied))) {
        if (term.kind === "variable" && typeof term.type !== "string") supplied.add(term);
      }
    }
    return supplied;
  }

  private suppliedBy(literal: Literal, supplied: ReadonlySet<Pattern>): readonly Pattern[] {
    if (literal.kind === "construct") return supplied.has(literal.value) ? literal.fields : [];
    if (literal.kind !== "atom" || literal.negated) return [];
    const { relation, args } = literal;
    return args.filter((_, column) => relation.supplied || this.columns.get(relation)?.[column]);
  }
}
