// Ways of going through a list, or of adding one up, that count too few or pair the wrong elements.
import { takesSteps } from "../../stdlib/operators/fields.ts";
import { groupBy } from "../core/group-by.ts";
import { literalsIn, operationOf } from "../core/literals.ts";
import type { Aggregate, Apply, Literal, Pattern, Relation, Rule } from "../core/program.ts";
import { actionIndexAsPosition, elementsUnpaired, sumOfDistinct } from "../diagnostics/catalogue/values.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { traceFlow } from "./analysis/flow.ts";
import type { Subject } from "./subject.ts";

function fieldsIn(literals: readonly Literal[]): Apply[] {
  return literals.filter(
    (literal): literal is Apply =>
      literal.kind === "apply" && literal.callee.kind === "builtin" && takesSteps(literal.callee.operation),
  );
}

/** The variables that range over a list, each with the call that gives the list's length. */
function positionsIn(literals: readonly Literal[]): Map<Pattern, Apply> {
  const lengths = fieldsIn(literals).filter((literal) => operationOf(literal) === "field_length");
  const ranges = literals.filter(
    (literal): literal is Apply => literal.kind === "apply" && literal.callee.kind === "range",
  );
  return new Map(
    ranges.flatMap(({ result, args }) =>
      lengths.filter((length) => args[1] === length.result).map((length) => [result, length] as const),
    ),
  );
}

export function actionIndexesAsPositions({ program: { rules } }: Subject): Diagnostic[] {
  const suspects = rules.flatMap((rule) =>
    fieldsIn(literalsIn(rule.body)).flatMap(({ args, span }) =>
      args.filter(({ type }) => type === "unsigned").map((step) => ({ rule, step, span })),
    ),
  );
  if (suspects.length === 0) return [];
  const indexes = traceFlow(rules, (literal, { label }) => {
    if (literal.kind === "atom" && literal.relation.supplied === "Actions") label(literal.args[0], ["index"]);
  });
  return suspects.flatMap(({ rule, step, span }) =>
    step.kind === "variable" && indexes.at(rule, step).size > 0 ? actionIndexAsPosition.at(span, step) : [],
  );
}

function unpairedIn(body: readonly Literal[]): Diagnostic[] {
  const isReadInto = (position: Pattern): boolean =>
    fieldsIn(body).some(({ args }) => args.slice(0, -1).some((step) => step === position));
  const anonymous = [...positionsIn(body)].filter(
    ([position]) => position.kind === "variable" && position.standsFor && isReadInto(position),
  );
  const lists = anonymous.map(([, { result, span }]) => {
    const { file, start, end } = (result.kind === "variable" && result.standsFor) || span;
    return { list: file.text.slice(start, end), span };
  });
  return [...groupBy(lists, ({ list }) => list).values()].flatMap(([, second]) =>
    second ? elementsUnpaired.at(second.span, second) : [],
  );
}

function aggregatesIn(body: readonly Literal[]): Aggregate[] {
  return literalsIn(body).filter((literal) => literal.kind === "aggregate");
}

export function unpairedElements({ program }: Subject): Diagnostic[] {
  return program.rules.flatMap(({ body }) =>
    [body, ...aggregatesIn(body).map((each) => each.body)].flatMap(unpairedIn),
  );
}

/** Whether the rule goes through calls or elements, and keeps nothing in its head that tells them apart. */
function dropsIdentity({ head, body }: Rule): boolean {
  const calls = body.flatMap((literal) =>
    literal.kind === "atom" && !literal.negated && literal.relation.supplied?.startsWith("Tool")
      ? literal.args.slice(0, 1)
      : [],
  );
  return [...calls, ...positionsIn(body).keys()].some((identity) => !head.some((term) => term === identity));
}

export function sumsOfDistinct({ program: { rules } }: Subject): Diagnostic[] {
  const rulesOf = groupBy(rules, (rule) => rule.relation);
  const collapses = (relation: Relation): boolean =>
    relation.origin === "policy" && rulesOf.get(relation)?.some(dropsIdentity) === true;
  return rules
    .flatMap(({ body }) => aggregatesIn(body))
    .flatMap(({ aggregator, body, outer }) => {
      const [atom, ...others] = body
        .filter((literal) => literal.kind === "atom")
        .filter(({ negated }) => !negated);
      if (aggregator !== "sum" || !atom || others.length > 0 || !collapses(atom.relation)) return [];
      const free = atom.args.filter(
        (arg) => arg.kind === "wildcard" || (arg.kind === "variable" && !outer.includes(arg)),
      );
      return free.length === 1 ? sumOfDistinct.at(atom.span, atom.relation) : [];
    });
}
