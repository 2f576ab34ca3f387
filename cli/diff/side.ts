import type { Program, Relation, Rule } from "../../compiler/core/program.ts";
import { instantiate } from "../../compiler/load.ts";
import type { Functors } from "../../frame/functors.ts";
import { type Decision, type RuleLocation, replay, type SessionEvent } from "../../runtime/index.ts";
import { locateRule } from "../policy.ts";
import { type Moment, prepareQuery } from "../query/evaluate.ts";

/** One of the two policies. */
export interface Side {
  /** It reads the starts of other conversations. */
  readonly shares: boolean;
  /** The decisions of each check in turn. */
  decide(events: readonly SessionEvent[]): Iterator<{ readonly decisions: readonly Decision[] }>;
  /** The allow rules that match an action. A decision does not name them. */
  allowRules(moment: Moment, index: number): RuleLocation[];
  /** A rule's file as a path from here. */
  locate(rule: RuleLocation): RuleLocation;
}

export async function loadSide(file: string, program: Program, functors: Functors): Promise<Side> {
  const policy = await instantiate(program);
  const allowRules = program.rules.filter(({ relation }) => relation === program.decisions?.isAuthorized);
  const allowedBy: Relation = {
    name: "AllowedBy?",
    origin: "lowering",
    columns: [
      { name: "idx", type: "unsigned" },
      { name: "file", type: "symbol" },
      { name: "line", type: "number" },
    ],
  };
  const copies = allowRules.map(({ head, body, source }): Rule => {
    const place = [
      { kind: "constant", type: "symbol", value: source.file },
      { kind: "constant", type: "number", value: source.span.line },
    ] as const;
    return { relation: allowedBy, head: [...head, ...place], body, source };
  });
  const extended = {
    ...program,
    relations: [...program.relations, allowedBy],
    rules: [...program.rules, ...copies],
  };
  const query = await prepareQuery(extended, [allowedBy], functors);

  return {
    shares: policy.shares === true,
    decide: (events) => replay(policy, events, { functors }),
    allowRules: (moment, index) =>
      query(moment)
        .flatMap(({ rows }) => rows)
        .filter((row) => row[0] === index)
        .map((row) => ({ file: String(row[1]), line: Number(row[2]) }))
        .sort((left, right) => left.line - right.line),
    locate: (rule) => locateRule(rule, file),
  };
}
