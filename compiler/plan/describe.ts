// A plan in the author's terms, for `sasy compile --plan`.

import { suppliedName } from "../analysis/clause.ts";
import type { SourceRule } from "../core/program.ts";
import { type Growth, GrowthFinder, simplified } from "./growth.ts";
import { byKeys, conditionsOf, functorIn, nameOf } from "./phrases.ts";
import type { ClausePlan, Plan, Procedure, Read, Step } from "./plan.ts";

export interface RulePlan {
  readonly file: string;
  readonly line: number;
  readonly text: string;
  readonly steps: string[];
  /** How the cost of a check grows with the session. */
  readonly cost: string;
  /** Why the rule walks the session, if it does. */
  readonly scan?: string;
}

/** The author's rules in source order, without plain facts. */
export function describeRules(plan: Plan): RulePlan[] {
  const { program } = plan;
  const finder = new GrowthFinder(plan);
  const bySource = new Map<SourceRule, ClausePlan[]>(
    program.rules
      .filter(({ source, body }) => source.authored && body.length > 0)
      .map(({ source }) => [source, []]),
  );
  for (const clause of plan.usual)
    for (const source of clause.clause.sources) bySource.get(source)?.push(clause);
  const perMessage = perMessageClauses(plan);

  return [...bySource].map(([source, clauses]): RulePlan => {
    const { file, span } = source;
    const place = { file, line: span.line, text: span.file.text.slice(span.start, span.end) };
    const own = clauses.filter(({ clause }) => clause.sources[0] === source);
    if (clauses.length === 0)
      return {
        ...place,
        steps: ["needs no code: the compiler settled it, or no decision reads it"],
        cost: "none",
      };
    if (own.length === 0) {
      const readers = clauses.map(({ clause: { sources } }) => `${sources[0].file}:${sources[0].span.line}`);
      return {
        ...place,
        steps: [`is folded into ${[...new Set(readers)].join(", ")}`],
        cost: "counted there",
      };
    }
    const steps = own.flatMap((clause) => perMessage.get(clause) ?? clause.steps.flatMap(describeStep));
    const growth = simplified(own.flatMap((clause) => finder.of(clause)));
    const scan = growth.flat().find((factor) => factor.scan)?.scan?.reason;
    return {
      ...place,
      steps: steps.length > 0 ? [...new Set(steps)] : ["tests its arguments"],
      cost: describeGrowth(growth),
      ...(scan && { scan }),
    };
  });
}

function perMessageClauses({ views, tests, upkeep }: Plan): Map<ClausePlan, string[]> {
  const described = (procedures: Iterable<Procedure>, steps: string[]): [ClausePlan, string[]][] =>
    [...procedures].flatMap(({ clauses }) =>
      clauses.map((clause): [ClausePlan, string[]] => [clause, steps]),
    );
  return new Map([
    ...described([...views.values(), ...tests.values()], []),
    ...described(upkeep, ["runs once for each message"]),
  ]);
}

function describeGrowth(growth: Growth): string {
  if (growth.length === 0) return "constant";
  const counts = growth.map((product) => product.map(({ count }) => count).join(" × ")).join(", plus ");
  return growth.flat().every(({ isFew }) => isFew)
    ? `constant for each of ${counts}`
    : `grows with ${counts}`;
}

function describeStep(step: Step): string[] {
  if (step.kind === "read") return [describeRead(step)];
  if (step.kind === "fold") return [`takes the ${step.aggregator} of the rows that these steps find:`];
  const functor = functorIn(step);
  return functor ? [`calls ${functor}`] : [];
}

function describeRead({ atom, access, given }: Read): string {
  const { predicate, negated } = atom;
  const name = nameOf(predicate, negated);
  const { strategy } = predicate;
  switch (access.kind) {
    case "call":
      return `asks ${name}${byKeys(predicate, access.keys)}`;
    case "recent":
      return `takes the last round's rows of ${name}`;
    case "ancestors":
      return `flow: reads one bit, kept for each message: whether some ${access.orCurrent ? "message in context" : "ancestor"} matches ${conditionsOf(predicate)}`;
    case "strategy":
      return access.description;
    case "message":
    case "named":
      return `view: reads the message's rows for ${conditionsOf(predicate)}`;
    case "index":
      if (strategy.kind === "view")
        return `view: finds the messages that match ${conditionsOf(predicate)}${byKeys(predicate, access.keys)}`;
      return `looks up ${name}${byKeys(predicate, access.keys)}`;
    case "supplied": {
      const isAncestry = ["CurrentAncestor", "InContext", "DependsOn"].includes(
        suppliedName(predicate) ?? "",
      );
      if (!isAncestry) return `reads ${name}`;
      const isProbe = atom.args.every((slot, column) => !slot || given.includes(column));
      return isProbe ? "probe: asks the ancestry index" : "walks the graph";
    }
  }
}
