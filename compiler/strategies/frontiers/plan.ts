// Frontiers: of the many messages that match a view, a rule often needs only the latest, or only those that
// nothing has followed. The rule keeps all its tests, and is merely given fewer rows.
import { placeBoundIn } from "../../analysis/ancestry.ts";
import { isBoundedColumn } from "../../analysis/bounded.ts";
import {
  type AtomGoal,
  type Clause,
  type Goal,
  meaningOf,
  type Predicate,
  reads,
  type Slot,
  suppliedName,
  without,
} from "../../analysis/clause.ts";
import { isFixedIn } from "../../analysis/derivation.ts";
import type { Body } from "../../emit/body.ts";
import { type Choice, givenColumns, isBoundIn, type Join, lookUp } from "../../plan/access.ts";
import { CATCH_UP } from "../../plan/estimates.ts";
import { isKeyedByPlace, narrows, scanOf } from "../../plan/growth.ts";
import { byKeys, conditionsOf, nameOf } from "../../plan/phrases.ts";
import type { Factor, Procedure, StrategyAccess } from "../../plan/plan.ts";
import type { Helpers } from "../../rewrite/helpers.ts";
import { type Bound, describeRange, placementOf } from "../ranges.ts";
import { type Closed, closedPartOf } from "./closed.ts";
import { type FrontierPlan, type Settler, writeFrontier } from "./code.ts";

export class Frontiers {
  readonly #helpers: Helpers;
  readonly #closed = new Map<Predicate, (Closed | undefined)[]>();

  constructor(helpers: Helpers) {
    this.#helpers = helpers;
  }

  read(written: AtomGoal, join: Join): Choice | undefined {
    const [id] = written.args;
    if (written.predicate.strategy.kind !== "view" || isBoundIn(join, id)) return undefined;
    const { keys, args, settles } = lookUp(written, join);
    if (!args.some(Boolean) || isKeyedByPlace(written, keys)) return undefined;
    const atom = { ...written, args };
    const goals = without(join.remaining, settles);
    const placement = placementOf(written, goals, (slot) => isBoundIn(join, slot));
    const { range, exact, places } = placement;
    const tied: Slot[] = [id, ...places];
    const users = without(goals, exact).filter((goal) => goal.args.some((slot) => tied.includes(slot)));
    const descendsFrom = users.filter(
      (goal) => reads(goal, "DependsOn") && goal.args[0] === id && goal.args[1] !== id,
    );
    const floor = descendsFrom.map((goal) => goal.args[1]).find((slot) => isBoundIn(join, slot));
    const window: Bound[] = [...placement.window];
    if (floor && !window.some(({ side }) => side === "after"))
      window.push({ side: "after", term: floor, inclusive: false, isMessage: true });
    const isOpen = (slot: Slot, column: number): boolean =>
      !!slot && !tied.includes(slot) && !isBoundedColumn(atom.predicate, column);
    const tests = goals.filter((goal) => args.filter(isOpen).some((slot) => goal.args.includes(slot)));
    const seeksWitness = join.result.every((term) => isBoundIn(join, term));
    const common = { atom, keys, range, window, seeksWitness };

    let plan: FrontierPlan | undefined;
    // Each of these tests that a message passes, its descendants pass too.
    const prefersLater = (goal: Goal): boolean =>
      descendsFrom.includes(goal) || placeBoundIn(goal, places)?.side === "after";
    if (
      users.every(prefersLater) &&
      !join.result.some((term) => term !== join.latest && tied.includes(term))
    ) {
      const columns = [...args.keys()].filter((column) => args[column] && !tied.includes(args[column]));
      const order = descendsFrom.length > 0 || id === join.latest ? "ancestry" : "recording";
      const isWorthGrouping =
        users.length > 0 ||
        (repeats(atom, columns) && (!seeksWitness || tests.every(({ kind }) => kind === "compare")));
      if (isWorthGrouping) plan = { ...common, pick: "latest", order, columns, settlers: [], kinds: [] };
    } else plan = this.#unsettled(common, users, written, join);
    if (!plan && window.length > 0)
      plan = { ...common, pick: "recorded", order: "recording", columns: [], settlers: [], kinds: [] };
    return plan && choiceOf(plan, settles, givenColumns(written, join), tests);
  }

  #unsettled(
    common: Pick<FrontierPlan, "atom" | "keys" | "range" | "window" | "seeksWitness">,
    users: readonly Goal[],
    view: AtomGoal,
    join: Join,
  ): FrontierPlan | undefined {
    const [id] = view.args;
    // A value that several goals give is that of any of them which is known.
    const atHand = (slot: Slot): Slot => {
      const meet = join.remaining.find(({ kind, args }) => kind === "meet" && args[0] === slot);
      const givers = meet?.args.slice(1) ?? [];
      return (
        givers.find((other) => isBoundIn(join, other)) ??
        givers.find((other) => view.args.includes(other)) ??
        slot
      );
    };
    const negations = users.flatMap((user) => {
      const goal = { ...user, args: user.args.map(atHand) };
      const column = goal.args.indexOf(id);
      if (goal.kind !== "atom" || !goal.negated || column < 0 || goal.args.lastIndexOf(id) !== column)
        return [];
      const isAtHand = goal.args.every((slot) => !slot || isBoundIn(join, slot) || view.args.includes(slot));
      const closed = isAtHand && this.#closedPartOf(goal.predicate, column);
      return closed ? [{ goal, closed }] : [];
    });
    // One that tells no kinds apart settles all at once, and leaves the others few rows to test.
    const sweeping = negations.filter(
      ({ goal, closed }) =>
        goal.args.every(
          (slot) =>
            slot === id ||
            !slot ||
            isBoundIn(join, slot) ||
            common.keys.some(({ column }) => view.args[column] === slot),
        ) && closed.kinds.every(({ columns }) => columns.length === 1),
    );
    const found = sweeping.length > 0 ? sweeping : negations;
    if (found.length === 0) return undefined;
    const settlers = found.map(({ goal, closed: { predicate } }): Settler => {
      const bound = [...goal.args.keys()].filter((column) => goal.args[column]);
      return {
        procedure: join.procedureFor({ predicate, bound, outputs: [], form: "truth" }),
        args: goal.args.filter((slot) => slot !== undefined),
      };
    });
    const kinds = found
      .flatMap(({ closed }) => closed.kinds)
      .map((predicate): Procedure => {
        const outputs = [...predicate.columns.keys()].slice(1);
        return join.procedureFor({
          predicate,
          bound: [0],
          outputs,
          form: outputs.length > 0 ? "rows" : "truth",
        });
      });
    const { args } = common.atom;
    const columns = [...args.keys()].filter(
      (column) => column > 0 && settlers.some((settler) => settler.args.includes(args[column] as never)),
    );
    const order = found.every(({ closed }) => closed.followsRecording(common.range))
      ? "recording"
      : "ancestry";
    return { ...common, pick: "unsettled", order, columns, settlers, kinds };
  }

  #closedPartOf(predicate: Predicate, column: number): Closed | undefined {
    const known = this.#closed.get(predicate) ?? [];
    this.#closed.set(predicate, known);
    if (!(column in known)) known[column] = closedPartOf(predicate, column, this.#helpers);
    return known[column];
  }
}

/** Whether many rows may have the same in these columns, as they do not with a message's whole text. */
function repeats({ predicate }: AtomGoal, columns: readonly number[]): boolean {
  const { head, goals } = predicate.clauses[0] as Clause;
  const givesRawText = (goal: Goal): boolean =>
    goal.kind === "construct" || (goal.kind === "atom" && !!suppliedName(goal.predicate));
  return columns.every(
    (column) =>
      isBoundedColumn(predicate, column) ||
      !goals.some((goal) => givesRawText(goal) && goal.args.includes(head[column])),
  );
}

function choiceOf(
  plan: FrontierPlan,
  settles: readonly Goal[],
  given: readonly number[],
  tests: readonly Goal[],
): Choice {
  const { atom, keys, pick, settlers, kinds } = plan;
  const growth = growthOf(plan, tests);
  const access: StrategyAccess = {
    kind: "strategy",
    keys,
    description: `frontier: finds ${chosenBy(plan)} ${describeRange(plan.range)}`,
    growth,
    mayLoop: true,
    calls: settlers.map(({ procedure }) => procedure),
    upkeep: () => kinds,
    write: (body: Body) => writeFrontier(plan, body),
  };
  const rows = keys.length > 0 ? 2 : openValuesOf(plan).length > 0 ? 100 : pick === "latest" ? 5 : 10;
  return { step: { kind: "read", atom, access, given }, cost: CATCH_UP + rows, rows, settles };
}

function chosenBy({ atom: { predicate }, keys, pick, settlers }: FrontierPlan): string {
  const matching = `messages that match ${conditionsOf(predicate)}${byKeys(predicate, keys)}`;
  if (pick !== "unsettled")
    return pick === "latest" ? `the latest ${matching}` : `the ${matching}, since or until a given one,`;
  return `the ${matching} and that ${settlers.map(({ procedure }) => nameOf(procedure.predicate)).join(" or ")} leaves`;
}

/** The names of what tells kinds apart, where the keys leave that open and it has no bound. */
function openValuesOf({ atom: { predicate }, keys, columns, kinds }: FrontierPlan): string[] {
  const { head, goals } = predicate.clauses[0] as Clause;
  const view = { fixed: keys.map(({ column }) => head[column]), message: head[0], goals };
  const ofView = columns.filter(
    (column) => !isBoundedColumn(predicate, column) && !view.fixed.includes(head[column]),
  );
  const ofKinds = kinds.flatMap(({ predicate: kind, outputs }) =>
    outputs
      .filter((column) => !isBoundedColumn(kind, column))
      .filter(
        (column) =>
          !meaningOf(kind).every((own) =>
            isFixedIn({ term: own.head[column], message: own.head[0], goals: own.goals }, view),
          ),
      )
      .map((column) => kind.columns[column]),
  );
  return [
    ...new Set(
      [...ofView.map((column) => predicate.columns[column]), ...ofKinds].map((column) => column?.name ?? ""),
    ),
  ];
}

/** `tests` are the goals that read the row's values. */
function growthOf(plan: FrontierPlan, tests: readonly Goal[]): Factor[] {
  const { atom, keys, pick, columns } = plan;
  const open = openValuesOf(plan);
  const count = `the distinct values of ${open.join(", ")} in the messages that match ${conditionsOf(atom.predicate)}${byKeys(atom.predicate, keys)}`;
  // Of two different values, one differs from any other.
  const stopsAtSecond =
    pick === "latest" &&
    plan.seeksWitness &&
    columns.length === 1 &&
    tests.length === 1 &&
    isInequality(tests[0] as Goal);
  const isSearch = pick === "latest" && tests.length > 0 && !narrows(atom, keys);
  const values: Factor[] =
    open.length === 0 || stopsAtSecond
      ? []
      : [isSearch ? { count, scan: scanOf(count) } : { count, isFew: true }];
  return pick === "latest" ? values : [...values, { count: chosenBy(plan).replace(/,$/, ""), isFew: true }];
}

function isInequality(goal: Goal): boolean {
  return goal.kind === "compare" && goal.operator === "!=";
}
