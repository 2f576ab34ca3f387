// Rows that travel along edges. A flow has states, and each state has a persistent set of rows at each message.
import { type Bits, newBytesIn } from "./bits.ts";
import { FlowRows } from "./flow-rows.ts";
import { type Filling, FlowState } from "./flow-state.ts";
import type { Meter } from "./meter.ts";
import type { Row } from "./row.ts";
import { type Lifetime, type Scope, versionOf } from "./scope.ts";
import type { GraphNode, MessageFacts } from "./world.ts";

/** What a message may cost a flow before the check pays for it, or it counts against the memory limit. */
const ALLOWANCE = { steps: 256, bytes: 1024 };

/** Fills each state at one message. */
export type Moves = (message: MessageFacts) => void;

export class Flow implements Filling {
  readonly meter: Meter;
  readonly #scope: Scope;
  readonly #lifetime: Lifetime;
  readonly #moves: Moves;
  readonly repeats: boolean;
  readonly #states: Pick<FlowState<Row>, "sets" | "forget">[] = [];
  readonly rows = new FlowRows();
  filling: GraphNode | undefined;
  hasChanged = false;
  #version = 0;
  #known = 0;
  #kept = 0;

  constructor(scope: Scope, lifetime: Lifetime, moves: Moves, repeats: boolean) {
    this.meter = scope.meter;
    this.#scope = scope;
    this.#lifetime = lifetime;
    this.#moves = moves;
    this.repeats = repeats;
  }

  state<R extends Row>(): FlowState<R> {
    const state = new FlowState<R>(this);
    this.#states.push(state);
    return state;
  }

  reach({ index }: MessageFacts): void {
    if (this.filling) return;
    const version = versionOf(this.#scope, this.#lifetime);
    if (version !== this.#version) {
      this.#version = version;
      this.meter.keep(-this.#kept);
      this.#known = this.#kept = 0;
      for (const state of this.#states) state.forget();
    }
    if (index < this.#known) return;
    try {
      this.meter.catchUp(this.#known, index + 1, ALLOWANCE.steps, this.#fill);
    } finally {
      this.filling = undefined;
    }
  }

  readonly #fill = (index: number): void => {
    const message = this.#scope.world.graph.nodes[index] as GraphNode;
    const rowBytes = this.rows.bytes;
    this.filling = message;
    for (const state of this.#states) state.sets[index] = 0;
    do {
      this.hasChanged = false;
      this.#moves(message);
    } while (this.repeats && this.hasChanged);
    let excess = this.rows.bytes - rowBytes - ALLOWANCE.bytes;
    for (const state of this.#states) excess += newBytesIn(state.sets[index] as Bits);
    if (excess > 0) {
      this.meter.keep(excess);
      this.#kept += excess;
    }
    this.#known = index + 1;
  };
}
