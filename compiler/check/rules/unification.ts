// Equalities between records say something of their fields, even when neither record is known whole.
import type { Expression, Span } from "../../../grammar/tree.ts";
import type { Conjunct } from "./alternatives.ts";
import { closure, isAggregate, isWildcard, namesIn, ownParts, stepsOf } from "./binding.ts";

/** A variable by its name, or any other expression. */
type Member = string | Expression;

/** Adds `x = 2` and `1 = y` to `[x, 1] = [2, y]`, through variables too, if the body needs them to bind. */
export function withImpliedEqualities(conjuncts: readonly Conjunct[]): readonly Conjunct[] {
  const equalities = conjuncts.flatMap((conjunct) =>
    conjunct.kind === "comparison" && conjunct.operator === "=" ? [conjunct] : [],
  );
  const sides = equalities.flatMap(({ left, right }) => [left, right]);
  if (!sides.some(({ kind }) => kind === "record")) return conjuncts;
  const parts = ownParts(sides);
  const bound = closure(stepsOf(conjuncts), parts.filter(isAggregate));
  if (namesIn(parts).every((name) => bound.has(name))) return conjuncts;

  const implied: Conjunct[] = [];
  const leaders = new Map<Member, Member>();
  const leaderOf = (node: Expression): Member => {
    let member: Member = node.kind === "variable" ? node.name : node;
    for (let next = leaders.get(member); next; next = leaders.get(member)) member = next;
    return member;
  };
  const pairs: { left: Expression; right: Expression; span: Span }[] = [...equalities];
  for (const [index, { left, right, span }] of pairs.entries()) {
    const [one, other] = [leaderOf(left), leaderOf(right)];
    if (one === other) continue;
    const isPlain = !ownParts([left, right]).some((part) => isWildcard(part) || isAggregate(part));
    if (index >= equalities.length && isPlain && (left.kind === "variable" || right.kind === "variable")) {
      implied.push({ kind: "comparison", operator: "=", left, right, span });
    }
    if (typeof one === "string") leaders.set(one, other);
    else if (typeof other === "string") leaders.set(other, one);
    else if (one.kind === "record" && other.kind === "record") {
      leaders.set(one, other);
      for (const [place, field] of one.fields.entries()) {
        const counterpart = other.fields[place];
        if (counterpart) pairs.push({ left: field, right: counterpart, span });
      }
    }
  }
  return [...conjuncts, ...implied];
}
