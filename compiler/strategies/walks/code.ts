// The code of a flow: its states, and one function that fills them at a message.
import type { AtomGoal, Clause, Flow, Predicate } from "../../analysis/clause.ts";
import type { Body, Context } from "../../emit/body.ts";
import { type Code, code, label, lines, remark } from "../../emit/code.ts";
import { helper } from "../../emit/declarations.ts";
import { emitRows, emitStored, emitWideTruth } from "../../emit/reads.ts";
import { lifetimeOf, perSession } from "../../emit/stores.ts";
import { rowTypeOf } from "../../emit/types.ts";
import type { Key, Procedure } from "../../plan/plan.ts";

export interface Stop {
  /** Of the row, without its message. */
  readonly columns: readonly number[];
  readonly rows: Procedure;
}

export type Move = { readonly to: Predicate } & (
  | { readonly kind: "receive"; readonly from: Predicate; readonly lastOnly: boolean }
  | { readonly kind: "add"; readonly rows: Procedure; readonly sources: Clause["sources"] }
  | {
      readonly kind: "take";
      readonly from: Predicate;
      readonly test: Procedure | undefined;
      readonly change?: Procedure;
      readonly stops: readonly Stop[];
      readonly sources: Clause["sources"];
    }
);

export interface FlowPlan {
  readonly flow: Flow;
  /** Each state is filled before it is read, unless the flow `repeats`. */
  readonly moves: readonly Move[];
  readonly repeats: boolean;
}

export function writeFlowRead(atom: AtomGoal, keys: readonly Key[], plan: FlowPlan, body: Body): void {
  const { context } = body;
  const { predicate } = atom;
  const [id, ...slots] = atom.args;
  const message = body.isBound(id) ? body.message(id) : body.loop("message", code`db.messages`);
  if (!body.isBound(id)) body.unifyMessage(id, message);
  const state = stateName(predicate, plan, context);
  if (keys.length === 0 && !slots.some(Boolean)) {
    emitWideTruth(atom, code`${state}.holds(${message})`, [], body);
    return;
  }
  if (keys.length === 0 && body.seeksWitness) {
    emitRows(atom, code`${state}.newestFirst(${message})`, slots, body, "forward");
    return;
  }
  const columns = keys.map(({ column }) => column);
  const index = (): Code =>
    context.module.constant(
      predicate,
      `index ${columns}`,
      `${context.module.titles.keyed(predicate, columns)}_index`,
      () => perSession(code`${state}.by(${columns.map((column) => column - 1)})`),
    );
  const rows = code`${keys.length > 0 ? index() : state}.at(${[message, ...keys.map(({ term }) => body.value(term))]})`;
  emitStored(atom, rows, slots, keys, body);
}

function stateName(state: Predicate, plan: FlowPlan, context: Context): Code {
  const { module } = context;
  const { flow, repeats } = plan;
  const [{ name, anchor }] = flow.states as [Predicate];
  const walk = module.constant(flow, "walk", `${name}_walk`, () => {
    const args = [lifetimeOf(anchor?.level ?? 0), movesName(plan, context), ...(repeats ? ["repeated"] : [])];
    return perSession(code`${helper("newWalk")}(db, ${args})`);
  });
  return module.constant(state, "state", state.name, () =>
    perSession(code`${walk}.state<${rowTypeOf(state, [...state.columns.keys()].slice(1), module)}>()`),
  );
}

function movesName(plan: FlowPlan, context: Context): Code {
  const { module } = context;
  const [{ name }] = plan.flow.states as [Predicate];
  return module.hoisted(plan.flow, "moves", `${name}_at_message`, () => {
    const message = module.names.forFunction().issue("message");
    const state = (predicate: Predicate): Code => stateName(predicate, plan, context);
    const named = (procedure: Procedure): Code => context.procedureName(procedure);
    const statements = plan.moves.map((move) => {
      if (move.kind === "add") return code`${state(move.to)}.add(${named(move.rows)}(${message}));`;
      if (move.kind === "receive")
        return code`${state(move.to)}.${label(move.lastOnly ? "receiveLast" : "receive")}(${state(move.from)});`;
      const { to, from, test, change, stops } = move;
      const guard = test ? [named(test)] : stops.length > 0 ? [code`undefined`] : [];
      if (change) return code`${state(to)}.takeChanged(${[state(from), named(change), ...guard]});`;
      const stopped = stops.map(({ columns, rows }) => code`[[${columns}], ${named(rows)}]`);
      return code`${state(to)}.take(${[state(from), ...guard, ...stopped]});`;
    });
    return {
      kind: "function",
      scope: "session",
      parameters: [{ name: message, type: helper("MessageFacts") }],
      returns: code`void`,
      body: lines(...statements),
      sources: plan.moves.flatMap((move) => (move.kind === "receive" ? [] : move.sources)),
      comment: remark`Once a message, what it receives from its inputs, has, and passes on.`,
      isPart: true,
    };
  });
}
