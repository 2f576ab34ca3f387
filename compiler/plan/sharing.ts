// Lets one function serve the callers of a relation that has few rows, whichever columns each gives or reads.
import type { Slot } from "../analysis/clause.ts";
import { groupBy } from "../core/group-by.ts";
import { isChoice } from "../rewrite/choices.ts";
import { isLocal } from "./local.ts";
import type { CallAccess, ClausePlan, Procedure, ProcedureCall, Servers, Step } from "./plan.ts";

/** A caller keeps a function of its own if the shared one is guessed to cost more than this. */
const TOO_DEAR = { times: 4, plus: 50 };

type ProcedureFor = (call: ProcedureCall) => Procedure;

/** The function that a call runs, and the one that it runs when a key is unknown. */
export function calleesOf({ procedure, fallback }: CallAccess, servers: Servers): [Procedure, Procedure?] {
  const server = servers.get(procedure) ?? procedure;
  if (!fallback) return [server];
  const other = servers.get(fallback) ?? fallback;
  if (server === other) return [server];
  const takeAllKeys =
    server.bound.length === procedure.bound.length && other.bound.length === fallback.bound.length;
  return takeAllKeys && `${server.outputs}` === `${other.outputs}` ? [server, other] : [procedure, fallback];
}

/**
 * `reached` gives the clauses that run with the given servers. A server has calls of its own, so this repeats.
 * Each round settles one more level of calls.
 */
export function serversFor(
  reached: (servers: Servers) => readonly ClausePlan[],
  procedureFor: ProcedureFor,
): Servers {
  let servers: Servers = new Map();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const asked = new Set(reached(servers).flatMap(({ steps }) => steps.flatMap(askedBy)));
    const next = new Map(
      [...groupBy([...asked].filter(mayShare), ({ predicate }) => predicate).values()].flatMap(
        (procedures) => [...serversAmong(procedures, procedureFor)],
      ),
    );
    if (next.size === servers.size && [...next].every(([own, server]) => servers.get(own) === server)) break;
    servers = next;
  }
  return servers;
}

/** Any set of servers gives the right answers, so deeper calls may stay as they are. */
const MOST_ROUNDS = 12;

function askedBy(step: Step): Procedure[] {
  if (step.kind !== "read" || step.access.kind !== "call") return [];
  const { procedure, fallback } = step.access;
  return fallback ? [procedure, fallback] : [procedure];
}

function mayShare(procedure: Procedure): boolean {
  const { predicate } = procedure;
  return !predicate.isFolded && !isChoice(predicate) && isLocal(procedure);
}

/** Those that need the same keys share first. Those for which that is too dear try with all their keys. */
function serversAmong(
  procedures: readonly Procedure[],
  procedureFor: ProcedureFor,
): Map<Procedure, Procedure> {
  const servers = new Map<Procedure, Procedure>();
  for (const keysOf of [neededKeys, ({ bound }: Procedure) => bound]) {
    const open = procedures.filter((procedure) => !servers.has(procedure));
    for (const alike of groupBy(open, (procedure) => `${keysOf(procedure)}`).values()) {
      if (alike.length < 2) continue;
      const server = procedureFor(widest(alike));
      const served = alike.filter(({ cost }) => server.cost <= TOO_DEAR.times * cost + TOO_DEAR.plus);
      if (served.length > 1 && isLocal(server))
        for (const procedure of served) servers.set(procedure, server);
    }
  }
  return servers;
}

function widest(procedures: readonly Procedure[]): ProcedureCall {
  const [{ predicate }] = procedures as [Procedure];
  const columns = [...predicate.columns.keys()];
  const bound = columns.filter((column) => procedures.every((each) => each.bound.includes(column)));
  const outputs = columns.filter((column) =>
    procedures.some(
      (each) => each.outputs.includes(column) || (each.bound.includes(column) && !bound.includes(column)),
    ),
  );
  return { predicate, bound, outputs, form: "rows" };
}

/** The first column and the anchor say which action or message is meant. */
function neededKeys(procedure: Procedure): number[] {
  const { bound, predicate } = procedure;
  return bound.filter(
    (column) => column === 0 || column === predicate.anchor?.column || sparesFunctor(procedure, column),
  );
}

/** Whether the key may rule a row out before a policy's own functor, which may be a model, is called for it. */
function sparesFunctor({ bound, clauses }: Procedure, column: number): boolean {
  return clauses.some(({ parameters, steps }) => {
    const key = parameters[bound.indexOf(column)];
    const first = steps.findIndex((step) => termsOf(step).includes(key));
    const step = steps[first];
    if (!step) return false;
    if (steps.slice(first + 1).some(callsFunctor)) return true;
    if (step.kind !== "read" || step.access.kind !== "call") return callsFunctor(step);
    const { procedure, keys } = step.access;
    return keys.some((each) => each.term === key && sparesFunctor(procedure, each.column));
  });
}

function termsOf(step: Step): readonly Slot[] {
  if (step.kind !== "read") return step.args;
  const keys = "keys" in step.access ? (step.access.keys ?? []) : [];
  return [...step.atom.args, ...keys.map(({ term }) => term)];
}

const calling = new WeakMap<Procedure, boolean>();

function callsFunctor(step: Step): boolean {
  if (step.kind === "apply") return step.callee.kind === "custom";
  const [procedure] = step.kind === "fold" ? [step.procedure] : askedBy(step);
  if (!procedure) return false;
  const answer = calling.get(procedure) ?? procedure.clauses.some(({ steps }) => steps.some(callsFunctor));
  calling.set(procedure, answer);
  return answer;
}
