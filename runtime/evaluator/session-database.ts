import type { SharedStart } from "../shared-start.ts";
import type { Database } from "./database.ts";
import type { Meter } from "./meter.ts";
import { ancestorsOf, descendantsOf } from "./relatives.ts";
import { noRows } from "./row.ts";
import type { Temporary } from "./scope.ts";
import { ListedRows, type Store } from "./store.ts";
import type { ActionValue } from "./value.ts";
import type { Graph, GraphNode, Request, Triple, World } from "./world.ts";

type ActionFact = readonly [index: number, ...Triple];

const FEW_MESSAGES = 16;

export class SessionDatabase implements Database {
  readonly world: World;
  readonly meter: Meter;
  readonly temporaries: Temporary[] = [];
  readonly metadata: Store<Triple>;
  readonly actionMetadata: ListedRows<ActionFact> = new ListedRows(() => this.#listActionFacts());
  readonly principal: string | undefined;
  readonly roles: readonly string[];
  readonly entity: string | undefined;
  readonly tenant: string | undefined;
  actions: readonly (ActionValue | undefined)[] = noRows;
  current: readonly GraphNode[] = noRows;
  readonly #graph: Graph;
  #request: Request | undefined;
  #actionFacts: readonly ActionFact[] | undefined;
  #knownStarts: readonly SharedStart[] | undefined;
  #currentSet: Set<GraphNode> | undefined;
  #heads: readonly GraphNode[] | undefined;
  #ancestry: readonly GraphNode[] | undefined;

  constructor(world: World, meter: Meter) {
    this.world = world;
    this.meter = meter;
    this.#graph = world.graph;
    this.metadata = new ListedRows(() => world.metadata);
    this.principal = world.principal;
    this.roles = world.roles;
    this.entity = world.entity;
    this.tenant = world.tenant;
  }

  open(request: Request): void {
    this.actions = request.actions;
    this.#request = request;
    this.current = request.current;
    this.meter.restart();
  }

  close(): void {
    while (this.temporaries.length > 0) this.temporaries.pop()?.clear();
    if (this.#actionFacts) this.actionMetadata.dropIndexes();
    this.actions = this.current = noRows;
    this.#request =
      this.#knownStarts =
      this.#actionFacts =
      this.#currentSet =
      this.#heads =
      this.#ancestry =
        undefined;
  }

  step(): void {
    this.meter.spend(1);
  }

  now(): number | undefined {
    return this.#request?.now?.();
  }

  knownStarts(): readonly SharedStart[] {
    this.#knownStarts ??= this.#request?.knownStarts?.() ?? noRows;
    return this.#knownStarts;
  }

  paced(text: string): string {
    this.meter.read(text.length);
    return text;
  }

  watchClock(): void {
    this.meter.look();
  }

  get messages(): readonly GraphNode[] {
    return this.#graph.nodes;
  }

  message(id: string): GraphNode | undefined {
    return this.#graph.find(id);
  }

  isCurrent(message: GraphNode): boolean {
    if (this.current.length <= FEW_MESSAGES) return this.current.includes(message);
    this.#currentSet ??= new Set(this.current);
    return this.#currentSet.has(message);
  }

  ancestors(): readonly GraphNode[] {
    this.#ancestry ??= this.#charged(ancestorsOf(this.current));
    return this.#ancestry;
  }

  isAncestor(message: GraphNode): boolean {
    const probed = this.current.length <= FEW_MESSAGES ? this.current : this.#currentHeads();
    // From the last, which in a conversation descends from the others.
    for (let place = probed.length - 1; place >= 0; place--) {
      if (this.#graph.dependsOn(probed[place] as GraphNode, message)) return true;
    }
    return false;
  }

  context(): readonly GraphNode[] {
    return this.#charged([...new Set([...this.current, ...this.ancestors()])]);
  }

  isInContext(message: GraphNode): boolean {
    return this.isCurrent(message) || this.isAncestor(message);
  }

  dependsOn(later: GraphNode, earlier: GraphNode): boolean {
    return this.#graph.dependsOn(later, earlier);
  }

  ancestorsOf(message: GraphNode): readonly GraphNode[] {
    return this.#charged(ancestorsOf([message]));
  }

  descendantsOf(message: GraphNode): readonly GraphNode[] {
    this.meter.spend(this.#graph.nodes.length - message.index);
    return descendantsOf(this.#graph, message);
  }

  isInput(source: GraphNode, dest: GraphNode): boolean {
    return this.#graph.placeOf(source, dest) >= 0;
  }

  inputsOf(dest: GraphNode): readonly GraphNode[] {
    return this.#graph.inputsOf(dest);
  }

  lastInputOf(dest: GraphNode): GraphNode | undefined {
    return dest.rest.at(-1) ?? dest.base;
  }

  readersOf(source: GraphNode): readonly GraphNode[] {
    return this.#graph.readersOf(source);
  }

  isRead(source: GraphNode): boolean {
    return this.#graph.isRead(source);
  }

  edgeData(source: GraphNode, dest: GraphNode): readonly [number, number] {
    return source === this.lastInputOf(dest)
      ? [1, dest.inputCount - 1]
      : [0, this.#graph.placeOf(source, dest)];
  }

  /** A caller may pass a whole history as inputs. Those that the newest descends from add no ancestor. */
  #currentHeads(): readonly GraphNode[] {
    if (!this.#heads) {
      const newest = this.current.reduce((best, each) => (each.index > best.index ? each : best));
      this.#heads = this.current.filter((each) => !this.#graph.dependsOn(newest, each));
    }
    return this.#charged(this.#heads);
  }

  #charged(messages: readonly GraphNode[]): readonly GraphNode[] {
    this.meter.spend(messages.length);
    return messages;
  }

  #listActionFacts(): readonly ActionFact[] {
    this.#actionFacts ??= (this.#request?.metadata ?? noRows).flatMap((triples, index) =>
      triples.map(([relation, a, b]): ActionFact => [index, relation, a, b]),
    );
    return this.#actionFacts;
  }
}
