import type { Atom } from "../../grammar/tree.ts";
import type { Conjunct } from "../check/rules/alternatives.ts";
import type { Pattern, Relation, Term } from "../core/program.ts";
import { checked } from "./checked.ts";
import { lowerPresence, number } from "./fields.ts";
import type { Flattener } from "./flattener.ts";
import { hasWildcard, lowerMismatch, lowerNegatedPattern } from "./patterns.ts";

/** With `keepsRows`, a `_` in a positive atom becomes a variable, so that rows which differ there stay apart. */
export function lowerBody(conjuncts: readonly Conjunct[], body: Flattener, keepsRows = false): void {
  for (const conjunct of conjuncts) {
    const { span } = conjunct;
    const into = body.at(span);
    switch (conjunct.kind) {
      case "false":
        into.literals.push({ kind: "compare", operator: "=", left: number(0), right: number(1), span });
        break;
      case "atom":
        if (conjunct.negated) lowerNegation(conjunct.atom, into);
        else lowerAtom(conjunct.atom, into, keepsRows);
        break;
      case "has":
        lowerPresence(checked(conjunct.args[0]), conjunct.negated, into);
        break;
      case "comparison":
        lowerComparison(conjunct, into);
        break;
      default:
        into.operate(conjunct.kind, number(conjunct.negated ? 0 : 1), [
          into.term(conjunct.left),
          into.term(conjunct.right),
        ]);
    }
  }
}

function relationOf({ relation }: Atom, { lowering }: Flattener): Relation {
  return lowering.target.relationOf(
    lowering.context.relations.find(relation.text, lowering.clause.rule.layer),
  );
}

/** The atom stands before the literals that take its columns apart or test them. */
function lowerAtom(atom: Atom, into: Flattener, keepsRows: boolean): void {
  const relation = relationOf(atom, into);
  const args: Pattern[] = [];
  into.literals.push({ kind: "atom", relation, args, negated: false, span: into.span });
  for (const [index, argument] of atom.args.entries()) {
    const isWildcard = into.bare(argument).kind === "wildcard";
    args.push(
      isWildcard && keepsRows
        ? into.temporary(argument, relation.columns[index]?.name)
        : into.pattern(argument),
    );
  }
}

function lowerNegation(atom: Atom, into: Flattener): void {
  const relation = relationOf(atom, into);
  if (atom.args.some((argument) => into.bare(argument).kind !== "wildcard" && hasWildcard(argument))) {
    lowerNegatedPattern(relation, atom.args, into);
    return;
  }
  const args = atom.args.map((argument) => into.pattern(argument));
  into.literals.push({ kind: "atom", relation, args, negated: true, span: into.span });
}

function lowerComparison(comparison: Conjunct & { kind: "comparison" }, into: Flattener): void {
  const { operator, left, right, span } = comparison;
  const [value, other] = hasWildcard(left) ? [right, left] : [left, right];
  if (operator === "!=" && hasWildcard(other)) {
    lowerMismatch(into.term(value), other, into);
  } else if (operator !== "=") {
    into.literals.push({ kind: "compare", operator, left: into.term(left), right: into.term(right), span });
  } else {
    const simple: Term | undefined = into.simple(other);
    if (simple && !into.simple(value)) into.equate(value, simple);
    else into.equate(other, into.term(value));
  }
}
