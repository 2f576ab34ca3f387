// What an evaluator reads: the recorded graph, the session's facts and one request.
import type { SharedStart } from "../shared-start.ts";
import type { ActionValue, AgentRole } from "./value.ts";

export interface ToolFact {
  readonly tool: string;
  readonly args: string;
}

/** A recorded message as rules see it. Generated modules read these fields. It never changes. */
export interface MessageFacts {
  readonly id: string;
  /** Its place in `Graph.nodes`. Inputs come before their message. */
  readonly index: number;
  readonly contents: string;
  /** May be built on first use. */
  readonly toolsJson: string;
  readonly agent: string;
  readonly agentRole: AgentRole;
  readonly entity: string;
  readonly principal: string;
  readonly result: ToolFact | undefined;
  readonly started: ToolFact | undefined;
  readonly failure: ToolFact | undefined;
  readonly metadata: string | undefined;
}

/** Its inputs are those of `base`, then `base`, then `rest`. INVARIANT: no input is there twice. */
export interface GraphNode extends MessageFacts {
  readonly base: GraphNode | undefined;
  readonly rest: readonly GraphNode[];
  readonly inputCount: number;
}

export interface Graph {
  /** Append-only. */
  readonly nodes: readonly GraphNode[];
  find(id: string): GraphNode | undefined;
  inputsOf(node: GraphNode): readonly GraphNode[];
  /** The place of `source` among the inputs of `dest`, or -1, without listing them. */
  placeOf(source: GraphNode, dest: GraphNode): number;
  /** The messages that have `node` as an input. */
  readersOf(node: GraphNode): readonly GraphNode[];
  /** Whether `readersOf(node)` holds any, in constant time. */
  isRead(node: GraphNode): boolean;
  /** Whether `earlier` is a proper ancestor of `later`, from the index. */
  dependsOn(later: GraphNode, earlier: GraphNode): boolean;
}

export type Triple = readonly [relation: string, a: string, b: string];

export interface World {
  readonly graph: Graph;
  /** Append-only, with no triple twice. */
  readonly metadata: readonly Triple[];
  readonly principal: string | undefined;
  /** With no role twice. */
  readonly roles: readonly string[];
  readonly entity: string | undefined;
  readonly tenant: string | undefined;
}

export interface Request {
  /** A hole stands for a malformed action, which gives no `Actions` row and gets no decision here. */
  readonly actions: readonly (ActionValue | undefined)[];
  /** For each action, with no triple twice. */
  readonly metadata: readonly (readonly Triple[])[];
  /** With no message twice. */
  readonly current: readonly GraphNode[];
  /**
   * The time of the check, in whole seconds since 1970: the same at every call. The first call may read the
   * clock, and throws if a replayed line's time cannot be read. Absent where there is no check.
   */
  now?(): number;
  /** The session's starts, and those of its owner's other sessions that are in a `Shared_Window`. */
  knownStarts?(): readonly SharedStart[];
}
