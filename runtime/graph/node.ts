import type { AgentRole } from "../evaluator/value.ts";
import type { GraphNode, ToolFact } from "../evaluator/world.ts";
import type { Role } from "../message.ts";
import type { Clock } from "./clock.ts";
import { agentRoles, type Content, none, toolsJsonOf } from "./content.ts";

/**
 * The inputs of `base`, then `base`, then `rest`.
 * INVARIANT: `base` is the last input whose own inputs are all those before it. So equal lists have
 * equal parts, whether they were written with `inherit` or in full.
 */
export interface Inputs {
  readonly base: Node | undefined;
  readonly rest: readonly Node[];
}

export const noInputs: Inputs = { base: undefined, rest: none };

/** Messages of which each descends from the one before. */
export interface Chain {
  length: number;
  /** Its key in clocks, or -1 while no clock mentions it. */
  key: number;
}

// The fields are `declare`d so that each is written once, by the constructor.
export class Node implements GraphNode, Content, Inputs {
  declare readonly id: string;
  declare readonly index: number;
  declare readonly role: Role;
  declare readonly contents: string;
  declare readonly agent: string;
  declare readonly entity: string;
  declare readonly principal: string;
  declare readonly toolCalls: readonly ToolFact[];
  declare readonly result: ToolFact | undefined;
  declare readonly started: ToolFact | undefined;
  declare readonly failure: ToolFact | undefined;
  declare readonly metadata: string | undefined;
  declare readonly key: string | undefined;
  declare readonly base: Node | undefined;
  declare readonly rest: readonly Node[];
  declare readonly inputCount: number;
  /** The number of steps through `base` to a message that has none. */
  declare readonly depth: number;
  /** A message further along `base`, spaced so that any of them is reached in logarithmic time. */
  declare readonly jump: Node;
  /** The first message that has this one as its `base` or in its `rest`. */
  declare firstReader: Node | undefined;
  /** All such messages, oldest first, once there are two. */
  declare readers: Node[] | undefined;
  /** Undefined for a message that the ancestry index has left out. */
  declare chain: Chain | undefined;
  /** On its chain, from 1. */
  declare place: number;
  /** The last place that it reaches on each other chain. */
  declare clock: Clock | undefined;
  declare private toolsText: string | undefined;

  constructor(id: string, index: number, principal: string, content: Content, { base, rest }: Inputs) {
    this.id = id;
    this.index = index;
    this.role = content.role;
    this.contents = content.contents;
    this.agent = content.agent;
    this.entity = content.entity;
    this.principal = principal;
    this.toolCalls = content.toolCalls;
    this.result = content.result;
    this.started = content.started;
    this.failure = content.failure;
    this.metadata = content.metadata;
    this.key = content.key;
    this.base = base;
    this.rest = rest;
    this.inputCount = (base === undefined ? 0 : base.inputCount + 1) + rest.length;
    this.depth = base === undefined ? 0 : base.depth + 1;
    this.jump = base === undefined ? this : jumpAfter(base);
    this.firstReader = undefined;
    this.readers = undefined;
    this.chain = undefined;
    this.place = 0;
    this.clock = undefined;
    this.toolsText = undefined;
  }

  get agentRole(): AgentRole {
    return agentRoles[this.role];
  }

  get toolsJson(): string {
    this.toolsText ??= toolsJsonOf(this.toolCalls);
    return this.toolsText;
  }
}

/** Two jumps of one length are joined, as digits carry in a skew-binary number. */
function jumpAfter(base: Node): Node {
  const { jump } = base;
  return base.depth - jump.depth === jump.depth - jump.jump.depth ? jump.jump : base;
}
