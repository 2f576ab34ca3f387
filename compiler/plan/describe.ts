// A plan in the author's terms, for `sasy compile --plan`.
import type { Program, SourceRule } from "../core/program.ts";
import { type Predicate, suppliedName } from "../rewrite/clause.ts";
import { type Growth, GrowthFinder, simplified } from "./growth.ts";
import { planProgram } from "./index.ts";
import type { ClausePlan, Key, Plan, Read, Step } from "./plan.ts";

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
export function describePlan(program: Program): { rules: RulePlan[] } {
  const plan = planProgram(program);
  const finder = new GrowthFinder(plan);
  const bySource = new Map<SourceRule, ClausePlan[]>(
    program.rules
      .filter(({ source, body }) => source.authored && body.length > 0)
      .map(({ source }) => [source, []]),
  );
  for (const clause of plan.clauses)
    for (const source of clause.clause.sources) bySource.get(source)?.push(clause);
  const perMessage = perMessageClauses(plan);

  const rules = [...bySource].map(([source, clauses]): RulePlan => {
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
    const scan = growth.flat().find((factor) => factor.scan)?.scan;
    return {
      ...place,
      steps: steps.length > 0 ? [...new Set(steps)] : ["tests its arguments"],
      cost: describeGrowth(growth),
      ...(scan && { scan }),
    };
  });
  return { rules };
}

function perMessageClauses({ views, tests, flows }: Plan): Map<ClausePlan, string[]> {
  const inViews = [...views.values(), ...tests.values()].flatMap(({ clauses }) => clauses);
  const inFlows = [...flows].flatMap(([{ name }, { starts, passes, changes }]) =>
    [starts, passes, changes].flatMap((part) =>
      (part?.clauses ?? []).map((clause): [ClausePlan, string[]] => [
        clause,
        [
          `flow: ${part === starts ? "starts" : "carries along edges"} the rows of \`${name}\`, once a message`,
        ],
      ]),
    ),
  );
  return new Map([...inViews.map((clause): [ClausePlan, string[]] => [clause, []]), ...inFlows]);
}

function describeGrowth(growth: Growth): string {
  if (growth.length === 0) return "constant";
  return `grows with ${growth.map((product) => product.map(({ count }) => count).join(" × ")).join(", plus ")}`;
}

function describeStep(step: Step): string[] {
  if (step.kind === "read") return [describeRead(step)];
  if (step.kind === "fold") return [`takes the ${step.aggregator} of those rows`];
  if (step.kind !== "apply") return [];
  const { callee } = step;
  if (callee.kind === "custom") return [`calls @${callee.functor.name}`];
  const isFunctor = callee.kind === "builtin" && callee.operation.family !== "operators";
  return isFunctor ? [`calls @${callee.operation.name}`] : [];
}

function describeRead({ atom, access, given }: Read): string {
  const { predicate, negated } = atom;
  const name = `\`${negated ? "!" : ""}${predicate.name}\``;
  const { strategy } = predicate;
  switch (access.kind) {
    case "call":
      return `asks ${name}${by(predicate, access.keys)}`;
    case "recent":
      return `takes the last round's rows of ${name}`;
    case "ancestors":
      return `flow: reads one bit, kept for each message: has some ancestor ${conditionsOf(predicate)}?`;
    case "message":
      return strategy.kind === "flow"
        ? `flow: reads the rows of ${name} that are kept for the message`
        : `view: reads what is kept for the message (${conditionsOf(predicate)})`;
    case "index":
      if (strategy.kind === "view")
        return `view: finds the messages with ${conditionsOf(predicate)}${by(predicate, access.keys)}`;
      return `looks up ${name}${by(predicate, access.keys)}`;
    case "supplied": {
      const isAncestry = suppliedName(predicate) === "CurrentAncestor" || predicate.name === "DependsOn";
      if (!isAncestry) return `reads ${name}`;
      const isProbe = atom.args.every((slot, column) => !slot || given.includes(column));
      return isProbe ? "probe: asks the ancestry index" : "walks the graph";
    }
  }
}

function by({ columns }: Predicate, keys: readonly Key[]): string {
  return keys.length === 0 ? "" : ` by ${keys.map(({ column }) => columns[column]?.name).join(", ")}`;
}

/** The atoms of a view, with their constants. */
function conditionsOf({ clauses }: Predicate): string {
  const atoms = clauses.flatMap(({ goals }) => goals).filter((goal) => goal.kind === "atom");
  const texts = atoms.map(({ predicate, args, negated }) => {
    const constants = args.flatMap((slot) => (slot?.kind === "constant" ? [JSON.stringify(slot.value)] : []));
    return [`\`${negated ? "!" : ""}${predicate.name}\``, ...constants].join(" ");
  });
  return texts.join(" and ");
}
