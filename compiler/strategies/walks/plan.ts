// Plans a flow's rules as operations on whole sets wherever a rule lets rows through unread.
import {
  type AtomGoal,
  type Clause,
  type Column,
  type Flow,
  type Goal,
  isFallible,
  isPositive,
  isVariable,
  type Predicate,
  predicateOf,
  predicatesIn,
  type Slot,
  suppliedName,
  type Term,
  type Variable,
  variableLike,
  variablesIn,
  without,
} from "../../analysis/clause.ts";
import { anchorIn, subjectOf } from "../../analysis/locality.ts";
import { stronglyConnected } from "../../core/components.ts";
import type { Body } from "../../emit/body.ts";
import {
  type Choice,
  givenColumns,
  isBoundIn,
  type Join,
  lookUp,
  neededArguments,
} from "../../plan/access.ts";
import { CATCH_UP, SESSION } from "../../plan/estimates.ts";
import { narrows, scanOf } from "../../plan/growth.ts";
import { byKeys, nameOf } from "../../plan/phrases.ts";
import type { Factor, Procedure, StrategyAccess } from "../../plan/plan.ts";
import { type FlowPlan, type Move, type Stop, writeFlowRead } from "./code.ts";

export class FlowPlanner {
  readonly #plans = new Map<Flow, FlowPlan>();

  read(written: AtomGoal, join: Join): Choice | undefined {
    const { predicate } = written;
    if (predicate.strategy.kind !== "flow") return undefined;
    const { flow } = predicate.strategy;
    const { keys, args, settles } = lookUp(written, join);
    const [id] = neededArguments(written, join, settles);
    const atom = { ...written, args: args.with(0, id) };
    const knowsMessage = isBoundIn(join, id);
    const lists = args.some((slot, column) => slot && predicate.anchor?.many.includes(column));
    const count = `the rows of ${nameOf(predicate)} that reach a message${byKeys(predicate, keys)}`;
    const counts = predicate.columns.some(
      ({ type }, column) => type !== "symbol" && predicate.anchor?.many.includes(column),
    );
    const scan = {
      ...scanOf(count),
      ...(counts && {
        advice: "if the walk counts its steps, put the bound in its recursive rule, as with `steps < 3`",
      }),
    };
    const growth: Factor[] = [
      ...(knowsMessage
        ? []
        : [{ count: "all messages", scan: scanOf(`every message that ${nameOf(predicate)} reaches`) }]),
      ...(lists ? [narrows(atom, keys) ? { count } : { count, scan }] : []),
    ];
    const again = (predicate.anchor?.level ?? 0) > 1 ? ", and worked out anew once metadata is added" : "";
    const plan = (): FlowPlan => this.#planOf(flow, join);
    const access: StrategyAccess = {
      kind: "strategy",
      description: `walk: reads ${predicate.columns.length === 1 ? "one bit" : "the rows"} of ${nameOf(predicate)}${byKeys(predicate, keys)}, kept for each message${again}`,
      growth,
      mayLoop: !knowsMessage || args.slice(1).some(Boolean),
      calls: [],
      upkeep: () => plan().moves.flatMap(proceduresOf),
      write: (body: Body) => writeFlowRead(atom, keys, plan(), body),
    };
    const perMessage = lists ? (keys.length > 0 ? 3 : SESSION / 20) : 0.9;
    const rows = knowsMessage ? perMessage : SESSION * perMessage;
    return {
      step: { kind: "read", atom, access, given: givenColumns(written, join) },
      cost: CATCH_UP + rows,
      rows,
      settles,
    };
  }

  #planOf(flow: Flow, { procedureFor }: Join): FlowPlan {
    const known = this.#plans.get(flow);
    if (known) return known;
    const reads = (state: Predicate): Predicate[] =>
      predicatesIn(state.clauses.flatMap(({ goals }) => goals)).filter((read) => flow.states.includes(read));
    const groups = stronglyConnected(new Map(flow.states.map((state) => [state, reads(state)])));
    const repeats = groups.some((group) =>
      group.some((state) => reads(state).some((read) => group.includes(read))),
    );
    const moves = groups.flat().flatMap((to): Move[] => {
      const received = flow.receivers.get(to);
      return received
        ? [{ kind: "receive", to, ...received }]
        : to.clauses.map((clause) => moveOf(to, clause, flow, procedureFor));
    });
    const plan = { flow, moves, repeats };
    this.#plans.set(flow, plan);
    return plan;
  }
}

function proceduresOf(move: Move): Procedure[] {
  if (move.kind !== "take") return move.kind === "add" ? [move.rows] : [];
  return [move.test, move.change, ...move.stops.map(({ rows }) => rows)].filter((each) => each !== undefined);
}

function moveOf(to: Predicate, clause: Clause, flow: Flow, procedureFor: Join["procedureFor"]): Move {
  const [message, ...values] = clause.head as readonly [Variable, ...Term[]];
  const { sources } = clause;
  const part = (
    role: string,
    head: readonly Term[],
    goals: readonly Goal[],
    columns: readonly Column[],
    given = 1,
  ): Procedure => {
    const predicate: Predicate = {
      ...predicateOf(`${to.name}_${role}_line${sources[0].span.line}`, columns),
      clauses: [{ head, goals, sources }],
      strategy: { kind: role === "changes" ? "change" : "move" },
      fallible: role === "passes" || role === "stops" ? goals.some(isFallible) : to.fallible,
    };
    const all = [...columns.keys()];
    return procedureFor({
      predicate,
      bound: all.slice(0, given),
      outputs: all.slice(given),
      form: role === "passes" ? "truth" : "rows",
    });
  };
  const rowByRow = (): Move => ({
    kind: "add",
    to,
    rows: part("gets", clause.head, clause.goals, to.columns),
    sources,
  });
  const [origin, ...otherOrigins] = clause.goals
    .filter(isPositive)
    .filter(({ predicate }) => flow.states.includes(predicate));
  if (!origin || otherOrigins.length > 0 || origin.args[0] !== message) return rowByRow();

  const from = origin.predicate;
  const before = origin.args.slice(1).map((slot, place) => {
    const column = from.columns[place + 1] as Column;
    return slot ?? variableLike(column, column.uncertain);
  });
  const others = without(clause.goals, [origin]);
  const aboutRow = connectedTo([...before, ...values], message, others);
  const guard = (goals: readonly Goal[]): Procedure | undefined =>
    goals.length > 0 ? part("passes", [message], goals, [message]) : undefined;
  const take = { kind: "take", to, from, sources } as const;
  const keepsRow =
    before.length === values.length &&
    before.every(
      (term, place) => isVariable(term) && term === values[place] && before.indexOf(term) === place,
    );
  if ([...before, ...values].includes(message)) return rowByRow();
  if (keepsRow) {
    const { stops, rest } = stopsAmong(others, message, before);
    if (connectedTo(before, message, rest).length === 0) {
      const planned = stops.map(
        ({ columns, head, goals }): Stop => ({
          columns,
          rows: part("stops", [message, ...head], goals, [message, ...head]),
        }),
      );
      return { ...take, test: guard(rest), stops: planned };
    }
  }
  // A rule that only asks whether there is a row has no use for each of them.
  const readsRow = variablesIn([origin]).length > 1;
  if (!readsRow || aboutRow.some(({ args }) => args.includes(message))) return rowByRow();
  const change = part(
    "changes",
    [...before, ...values],
    aboutRow,
    [...from.columns.slice(1), ...to.columns.slice(1)],
    before.length,
  );
  return { ...take, test: guard(without(others, aboutRow)), change, stops: [] };
}

/** The goals that share a variable other than the message with these terms, or with such a goal. */
function connectedTo(terms: readonly Slot[], message: Variable, goals: readonly Goal[]): Goal[] {
  const found = new Set<Goal>();
  const variables = new Set(terms.filter(isVariable));
  for (const variable of variables) {
    for (const goal of variable === message ? [] : goals.filter(({ args }) => args.includes(variable))) {
      found.add(goal);
      for (const other of variablesIn([goal])) variables.add(other);
    }
  }
  return goals.filter((goal) => found.has(goal));
}

interface StopRule {
  readonly columns: readonly number[];
  readonly head: readonly Variable[];
  readonly goals: readonly Goal[];
}

/** The conditions that stop the few rows which the message names, as `!Cleared(id, url)` does. */
function stopsAmong(
  goals: readonly Goal[],
  message: Variable,
  row: readonly Slot[],
): { stops: StopRule[]; rest: Goal[] } {
  const readsRow = ({ args }: Goal): boolean => args.some((slot) => isVariable(slot) && row.includes(slot));
  const rest = goals.filter((goal) => !readsRow(goal));
  const stopOf = (goal: Goal): StopRule | undefined => {
    const own = [...new Set(variablesIn([goal]).filter((variable) => variable !== message))];
    if (goal.kind === "atom" && goal.negated) {
      if (
        subjectOf(goal) !== message ||
        anchorIn(goal)?.many.length ||
        !own.every((variable) => row.includes(variable))
      )
        return undefined;
      const uncertain = (variable: Variable): boolean =>
        !!goal.predicate.columns[goal.args.indexOf(variable)]?.uncertain;
      if (own.length < variablesIn([goal]).length - 1) return undefined;
      if (
        goal.args.some(
          (slot, column) =>
            slot && !own.includes(slot as Variable) && goal.predicate.columns[column]?.uncertain,
        )
      )
        return undefined;
      const head = own.map((variable) => variableLike(variable, uncertain(variable)));
      const args = goal.args.map((slot) => head[own.indexOf(slot as Variable)] ?? slot);
      return {
        columns: own.map((variable) => row.indexOf(variable)),
        head,
        goals: [{ ...goal, args, negated: false }],
      };
    }
    const [named, ...more] = own.filter((variable) => !row.includes(variable));
    if (goal.kind !== "compare" || goal.operator !== "!=" || !named || more.length > 0 || own.length !== 2)
      return undefined;
    const finders = connectedTo([named], message, rest);
    const columns = [row.indexOf(own.find((variable) => variable !== named))];
    return finders.length > 0 && finders.every(givesOneCertainValue)
      ? { columns, head: [named], goals: finders }
      : undefined;
  };
  const stops = goals.filter(readsRow).map(stopOf);
  return stops.every((stop) => stop !== undefined) ? { stops, rest } : { stops: [], rest: [...goals] };
}

function givesOneCertainValue(goal: Goal): boolean {
  if (isFallible(goal)) return false;
  if (goal.kind === "apply") return goal.callee.kind !== "range";
  return (
    goal.kind !== "fold" && (!isPositive(goal) || (!!suppliedName(goal.predicate) && !!goal.predicate.anchor))
  );
}
