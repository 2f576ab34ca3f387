// Soufflé has no ancestry index, so the two ancestry primitives become closures of `Edge`.
import type { Atom, Program, Relation, Rule, Supplied, Variable } from "../core/program.ts";

const message = (name: string): Variable => ({ kind: "variable", name, type: "symbol" });

export function ancestryRules({ relations }: Program): Rule[] {
  const [earlier, between, later] = [message("earlier"), message("between"), message("later")];
  type Condition = readonly [name: Supplied, ...args: Variable[]];
  const rule = ([name, ...head]: Condition, ...conditions: Condition[]): Rule[] => {
    const supplied = (wanted: Supplied): Relation | undefined =>
      relations.find((each) => each.supplied === wanted);
    const relation = supplied(name);
    if (!relation?.span) return [];
    const { span } = relation;
    const body = conditions.map(([read, ...args]): Atom => {
      return { kind: "atom", relation: supplied(read) as Relation, args, negated: false, span };
    });
    return [{ relation, head, body, source: { span, file: "sasy/prelude.dl", authored: false } }];
  };
  return [
    ...rule(["CurrentAncestor", earlier], ["Current", later], ["Edge", earlier, later]),
    ...rule(["CurrentAncestor", earlier], ["CurrentAncestor", later], ["Edge", earlier, later]),
    ...rule(["DependsOn", later, earlier], ["Edge", earlier, later]),
    ...rule(["DependsOn", later, earlier], ["DependsOn", later, between], ["Edge", earlier, between]),
  ];
}
