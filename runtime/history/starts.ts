import type { Graph, GraphNode } from "../evaluator/world.ts";
import { lineSeconds } from "../input/time.ts";
import type { SharedStart } from "../shared-start.ts";

interface OfTool {
  readonly own: GraphNode[];
  readonly foreign: Map<string, SharedStart>;
}

/** A session's own starts with their times, and those of other sessions that its checks have seen. */
export class KnownStarts {
  readonly #graph: Graph;
  readonly #byTool = new Map<string, OfTool>();
  /** As their lines give them, or in seconds once they have been read. */
  readonly #times = new Map<string, string | number>();
  #messagesRead = 0;
  #unlogged: SharedStart[] = [];

  constructor(graph: Graph) {
    this.#graph = graph;
  }

  setTime(id: string, at: string | number): void {
    this.#times.set(id, at);
  }

  /** Returns whether the start is new here. */
  adopt(start: SharedStart): boolean {
    const [id, tool] = start;
    const { foreign } = this.#ofTool(tool);
    if (foreign.has(id) || this.#graph.find(id) !== undefined) return false;
    foreign.set(id, start);
    return true;
  }

  learn(starts: readonly SharedStart[]): void {
    for (const start of starts) if (this.adopt(start)) this.#unlogged.push(start);
  }

  takeUnlogged(): SharedStart[] {
    return this.#unlogged.splice(0).map((start) => [...start]);
  }

  /** A start whose time was never logged counts as starting `now`, so that no window misses it. */
  rows(now: number, tools?: Iterable<string>): SharedStart[] {
    for (const { nodes } = this.#graph; this.#messagesRead < nodes.length; this.#messagesRead++) {
      const node = nodes[this.#messagesRead] as GraphNode;
      if (node.started !== undefined) this.#ofTool(node.started.tool).own.push(node);
    }
    return [...(tools ?? this.#byTool.keys())].flatMap((tool) => {
      const { own, foreign } = this.#ofTool(tool);
      const rows = own.map(
        ({ id, started }): SharedStart => [id, tool, started?.args ?? "", this.#timeOf(id) ?? now],
      );
      return rows.concat([...foreign.values()]);
    });
  }

  #timeOf(id: string): number | undefined {
    const at = this.#times.get(id);
    if (at === undefined) return undefined;
    const seconds = lineSeconds(at);
    this.#times.set(id, seconds);
    return seconds;
  }

  #ofTool(tool: string): OfTool {
    const known = this.#byTool.get(tool) ?? { own: [], foreign: new Map() };
    this.#byTool.set(tool, known);
    return known;
  }
}
