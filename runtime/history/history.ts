import type { ToolFact, Triple, World } from "../evaluator/world.ts";
import type { Content } from "../graph/content.ts";
import { inputsFrom } from "../graph/edges.ts";
import { MessageGraph } from "../graph/graph.ts";
import { type Inputs, type Node, noInputs } from "../graph/node.ts";
import type { Proposal } from "../input/action.ts";
import { quote } from "../input/fields.ts";
import { type Draft, namesIn } from "../input/message.ts";
import type { SessionIdentity } from "../input/options.ts";
import { FunctorAnswers } from "./answers.ts";
import { Questions } from "./questions.ts";
import { KnownStarts } from "./starts.ts";

/** Arguments of this length are worth holding once, though a call's request, start and result each bring them. */
const longArguments = 32_768;
const argumentsRemembered = 16;

/** All that a session's log says. It knows no policy. */
export class History {
  readonly graph: MessageGraph;
  /** Replaced when the identity changes or a fact is removed, so that an engine never sees that happen. */
  world: World;
  #metadata: Triple[] = [];
  #metadataSeen: Set<string> | undefined;
  #questions: Questions | undefined;
  #answers: FunctorAnswers | undefined;
  #starts: KnownStarts | undefined;
  #recentArguments: string[] | undefined;

  constructor({ principal, roles, entity, tenant }: SessionIdentity) {
    this.graph = new MessageGraph(principal ?? "");
    this.world = { graph: this.graph, metadata: this.#metadata, principal, roles, entity, tenant };
  }

  get questions(): Questions {
    this.#questions ??= new Questions();
    return this.#questions;
  }

  get answers(): FunctorAnswers {
    this.#answers ??= new FunctorAnswers();
    return this.#answers;
  }

  get starts(): KnownStarts {
    this.#starts ??= new KnownStarts(this.graph);
    return this.#starts;
  }

  signIn(principal: string, tenant: string | undefined): void {
    this.graph.principal = principal;
    this.world = { ...this.world, principal, tenant };
  }

  removeFacts(names: readonly string[]): void {
    const removed = new Set(names);
    const kept = this.#metadata.filter(([name]) => !removed.has(name));
    this.#metadata = [];
    this.#metadataSeen = undefined;
    this.world = { ...this.world, metadata: this.#metadata };
    this.addFacts(kept);
  }

  /** The same content, sharing the memory of long arguments with the messages just before it. */
  compacted(content: Content): Content {
    const { toolCalls, result, started, failure } = content;
    if (!(isLong(result) || isLong(started) || isLong(failure) || toolCalls.some(isLong))) return content;
    const shared = (call: ToolFact): ToolFact => {
      if (!isLong(call)) return call;
      const recent = this.#recentArguments ?? [];
      const args = recent.find((known) => known === call.args);
      if (args === undefined) this.#recentArguments = [call.args, ...recent.slice(0, argumentsRemembered)];
      return { tool: call.tool, args: args ?? call.args };
    };
    return {
      ...content,
      toolCalls: toolCalls.map(shared),
      result: result && shared(result),
      started: started && shared(started),
      failure: failure && shared(failure),
    };
  }

  setRoles(roles: readonly string[], entity: string | undefined): void {
    this.world = { ...this.world, roles, entity };
  }

  /** Returns the facts that were new. */
  addFacts(facts: readonly Triple[]): Triple[] {
    return facts.filter((fact) => {
      this.#metadataSeen ??= new Set();
      const isNew = this.#metadataSeen.size < this.#metadataSeen.add(JSON.stringify(fact)).size;
      if (isNew) this.#metadata.push(fact);
      return isNew;
    });
  }

  node(id: string): Node {
    const node = this.graph.find(id);
    if (node === undefined)
      throw new Error(`unknown message ID ${quote(id)}: no earlier message of this session has it`);
    return node;
  }

  /** The messages that `ids` name, without repeats. */
  nodes(ids: readonly string[]): readonly Node[] {
    const nodes = this.#listed(ids);
    for (let at = 1; at < nodes.length; at++)
      if ((nodes[at - 1] as Node).index >= (nodes[at] as Node).index) return [...new Set(nodes)];
    return nodes;
  }

  #listed(ids: readonly string[]): Node[] {
    const nodes = new Array<Node>(ids.length);
    for (let at = 0; at < nodes.length; at++) nodes[at] = this.node(ids[at] as string);
    return nodes;
  }

  /** The messages that `ids` name, and any that a message to send names and these do not descend from. */
  currentOf(proposals: readonly Proposal[], ids: readonly string[]): readonly Node[] {
    let current = this.nodes(ids);
    for (let at = 0; at < proposals.length; at++) {
      const { call } = proposals[at] as Proposal;
      if (call.kind === "send") current = this.#covering(current, this.nodes(namesIn(call.message)));
    }
    return current;
  }

  #covering(nodes: readonly Node[], others: readonly Node[]): readonly Node[] {
    const given = new Set(nodes);
    const isMissed = (other: Node): boolean =>
      !given.has(other) && !nodes.findLast((node) => this.graph.dependsOn(node, other));
    return nodes.concat(others.filter(isMissed));
  }

  inputsOf({ inherit, inputs }: Pick<Draft, "inherit" | "inputs">): Inputs {
    if (inherit === undefined && inputs.length === 0) return noInputs;
    const listed = this.#listed(inputs);
    return inputsFrom(inherit === undefined ? undefined : this.node(inherit), listed);
  }
}

function isLong(call: ToolFact | undefined): boolean {
  return call !== undefined && call.args.length >= longArguments;
}
