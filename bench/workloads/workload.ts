// A scenario played on a graph shape: a long history, and then turns with a check after each.
import type { SessionEvent, ToolCall } from "../../runtime/index.ts";
import { type Moment, requestAt, type Scenario, type ScenarioName, scenarios } from "./scenarios.ts";
import { type Graph, messagesInTurn, type Recording, type ShapeName, shapes, type Turn } from "./shapes.ts";

export interface Setting {
  readonly policy: ScenarioName;
  readonly shape: ShapeName;
  /** One turn in twenty is a landmark, where otherwise a session has each landmark once. */
  readonly growing?: boolean;
  /** A check's arguments are JSON text, as a model writes them, and not an object. */
  readonly argsAsText?: boolean;
}

export interface Proposal {
  readonly kind: string;
  readonly action: ToolCall;
  readonly inputs: readonly string[];
}

const turnsPerLandmark = 20;

/** Strings and objects as they come off the wire: flat, and shared with nothing. */
export function received<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value));
}

/** The same setting, size and seed give the same session. */
export class Workload {
  /** How many checks keep the session within a twentieth of its size. */
  readonly checks: number;
  /** How many kinds of check take turns. */
  readonly kinds: number;
  readonly #setting: Setting;
  readonly #scenario: Scenario;
  readonly #graph: Graph;
  readonly #session: number;
  readonly #historyTurns: number;
  #turn = 0;
  #landmarks = 0;
  #state: number;

  constructor(setting: Setting, size: number, seed: number, record: Recording) {
    const turns = Math.ceil(size / messagesInTurn);
    this.checks = Math.ceil(turns / 10);
    this.#historyTurns = turns - Math.ceil(this.checks / 2);
    this.#setting = setting;
    this.#scenario = scenarios[setting.policy];
    this.kinds = Object.keys(this.#scenario.checks).length;
    this.#session = seed;
    this.#state = seed + 1;
    this.#graph = shapes[setting.shape](record, turns, (bound) => this.#pick(bound));
  }

  recordHistory(): void {
    while (this.#turn < this.#historyTurns) this.#play();
  }

  /** Records one more turn, and proposes an action that follows from its reply. */
  next(): Proposal {
    const now = this.#moment(this.#turn);
    const past = this.#moment(now.turn - now.agents * this.#pick(Math.floor(now.turn / now.agents) + 1));
    const reply = this.#play();
    const kinds = Object.entries(this.#scenario.checks);
    const [kind, propose] = kinds[(now.turn + now.session) % kinds.length] as (typeof kinds)[number];
    const { tool, args } = propose(now, past);
    const unique = { ...args, call: `${now.session}-${now.turn}` };
    const action = received({ tool, args: this.#setting.argsAsText ? JSON.stringify(unique) : unique });
    return { kind, action, inputs: [reply] };
  }

  #play(): string {
    const moment = this.#moment(this.#turn++);
    const topic = `topic ${moment.session}-${moment.turn}`;
    const search = { tool: "search", args: { query: topic }, result: `Three pages mention ${topic}.` };
    const turn: Turn = {
      request: requestAt(moment),
      calls: [this.#landmarkAt(moment)?.(moment) ?? search, this.#scenario.call(moment)],
      reply: `That settles ${topic}, so I will take the next step.`,
    };
    return this.#graph.play(received(turn), moment.agent);
  }

  #landmarkAt({ turn }: Moment): Scenario["landmarks"][number] | undefined {
    const { landmarks } = this.#scenario;
    const spacing = this.#setting.growing ? turnsPerLandmark : this.#historyTurns / (landmarks.length + 1);
    if (turn < (this.#landmarks + 1) * spacing) return undefined;
    return landmarks[this.#setting.growing ? this.#landmarks++ % landmarks.length : this.#landmarks++];
  }

  #moment(turn: number): Moment {
    const { agents } = this.#graph;
    return { session: this.#session, turn, agent: turn % agents, agents };
  }

  #pick(bound: number): number {
    this.#state = (this.#state * 48271) % 2147483647;
    return this.#state % bound;
  }
}

/** The session as the lines of a session file, with `checks` checks at its end. */
export function eventsOf(setting: Setting, size: number, checks: number): SessionEvent[] {
  const events: SessionEvent[] = [{ type: "session", version: 1 }];
  const workload = new Workload(setting, size, 0, (message) => {
    const id = `m${events.length}`;
    events.push(received({ type: "message", id, ...message }));
    return id;
  });
  workload.recordHistory();
  for (let count = 0; count < checks; count++) {
    const { kind, action, inputs } = workload.next();
    events.push({ type: "check", action, inputs, ext: { kind } });
  }
  return events;
}
