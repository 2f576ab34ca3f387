// Runs one case through generated code and through the interpreter, and names the first difference.
import { isDeepStrictEqual } from "node:util";
import { Engine } from "../../runtime/evaluator/engine.ts";
import type { Policy } from "../../runtime/evaluator/policy.ts";
import { createSession, type Decision, replay, type SessionEvent } from "../../runtime/index.ts";
import { checksIn } from "../../runtime/log/checks.ts";
import type { Program } from "../core/program.ts";
import { checksAmong } from "../interpreter/check-facts.ts";
import { Interpreter } from "../interpreter/interpreter.ts";
import { instantiate } from "../load.ts";
import { check, header } from "./events.ts";
import { functors } from "./vocabulary.ts";

/** Which failure a row carries depends on the order of joins, so of errors only the presence counts. */
function comparable({ verdict, reasons, transforms }: Decision): unknown {
  const error = reasons.some(({ kind }) => kind === "error");
  return { verdict, reasons: reasons.filter(({ kind }) => kind !== "error"), error, transforms };
}

function assertSame(where: string, generated: unknown, interpreted: unknown): void {
  if (isDeepStrictEqual(generated, interpreted)) return;
  throw new Error(
    `${where}\ngenerated:   ${JSON.stringify(generated)}\ninterpreted: ${JSON.stringify(interpreted)}`,
  );
}

function assertSameDecisions(
  how: string,
  generated: readonly Decision[][],
  interpreted: readonly Decision[][],
): void {
  assertSame(`${how}, the number of checks`, generated.length, interpreted.length);
  for (const [at, decisions] of interpreted.entries()) {
    assertSame(`${how}, check ${at + 1}`, generated[at]?.map(comparable), decisions.map(comparable));
  }
}

export function interpret(program: Program, events: readonly SessionEvent[]): Decision[][] {
  const interpreter = new Interpreter(program, { functors });
  return Array.from(checksAmong(events), ({ checkFacts }) =>
    interpreter.decide(interpreter.modelOf(checkFacts)),
  );
}

function replayed(policy: Policy, events: readonly unknown[]): Decision[][] {
  return Array.from(replay(policy, events, { functors }), ({ decisions }) => decisions);
}

/** Drives a live session. Returns its decisions, its log, and the events under the IDs that it assigned. */
function live(policy: Policy, [first, ...rest]: readonly SessionEvent[]) {
  if (first?.type !== "session") throw new Error("a session starts with its header");
  const { type, version, name, ...identity } = first;
  const log: unknown[] = [];
  const onEvent = (event: SessionEvent) => log.push(JSON.parse(JSON.stringify(event)));
  const session = createSession(policy, { ...identity, functors, onEvent, onWarning: () => undefined });
  const ids = new Map<string, string>();
  const renamed = (id: string): string => ids.get(id) ?? id;
  const decisions: Decision[][] = [];

  const events = rest.map((event): SessionEvent => {
    if (event.type === "metadata") {
      const facts = event.facts.map(([relation, a, b = ""]) => [relation, renamed(a), b] as const);
      session.addMetadata(facts);
      return { ...event, facts };
    }
    if (event.type === "check") {
      const inputs = event.inputs.map(renamed);
      decisions.push(
        event.actions ? session.checkAll(event.actions, inputs) : [session.check(event.action, inputs)],
      );
      return { ...event, inputs };
    }
    if (event.type === "roles") session.identify({ roles: event.roles, entity: event.entity });
    if (event.type !== "message") return event;
    const { type, id, inherit, inputs, ...content } = event;
    const message = {
      ...content,
      key: id,
      inputs: inputs?.map(renamed),
      ...(inherit && { inherit: renamed(inherit) }),
    };
    ids.set(id, session.record(message));
    return { type, id: renamed(id), ...message };
  });
  return { decisions, log, events: [first, ...events] };
}

/** Throws where the two differ on the sessions of a file. Returns the decisions. */
export async function compareDecisions(program: Program, file: readonly SessionEvent[]): Promise<Decision[]> {
  const policy = await instantiate(program);
  const starts = [...file.keys()].filter((at) => file[at]?.type === "session");
  return starts.flatMap((start, at) => {
    const { decisions, log, events } = live(policy, file.slice(start, starts[at + 1]));
    const expected = interpret(program, events);
    assertSameDecisions("live", decisions, expected);
    assertSameDecisions("replayed", replayed(policy, events), expected);
    assertSameDecisions("reloaded from the log", replayed(policy, log), expected);

    // After a restart, the first check meets views that have seen no message yet.
    const last = events.findLastIndex(({ type }) => type === "check");
    const restarted = events.filter(({ type }, at) => type !== "check" || at === last);
    assertSameDecisions("restarted", replayed(policy, restarted), expected.slice(-1));
    return expected.flat();
  });
}

/** Throws where the two differ on a plain program's outputs. Returns how many rows each has, and whether one is in doubt. */
export async function compareRows(program: Program): Promise<{ rows: number; doubtful: boolean }[]> {
  const policy = await instantiate(program, { queries: [...program.outputs] });
  const model = new Interpreter(program, { functors }).modelOf();
  const [blank] = checksIn([header, check("none", {})]);
  if (!blank) throw new Error("the blank session has a check");
  const engine = new Engine(policy, blank.world, functors);
  const sorted = (rows: readonly unknown[]): string[] => rows.map((row) => JSON.stringify(row)).sort();

  return program.outputs.map((relation) => {
    const { rows, failure } = engine.query(relation.name, blank.request);
    const all = model.all(relation);
    const certain = all.filter(({ doubt }) => !doubt).map(({ cells }) => cells);
    const doubtful = certain.length < all.length;
    assertSame(
      relation.name,
      { rows: sorted(rows), doubtful: failure !== undefined },
      { rows: sorted(certain), doubtful },
    );
    return { rows: rows.length, doubtful };
  });
}
