import type { Triple, World } from "../evaluator/world.ts";
import { none } from "../graph/content.ts";
import { inputsFrom } from "../graph/edges.ts";
import { MessageGraph } from "../graph/graph.ts";
import { type Inputs, type Node, noInputs } from "../graph/node.ts";
import type { Proposal } from "../input/action.ts";
import { quote } from "../input/fields.ts";
import { type Draft, namesIn } from "../input/message.ts";
import type { SessionIdentity } from "../input/options.ts";
import { Questions } from "./questions.ts";

/** All that a session's log says. It knows no policy. */
export class History {
  readonly graph: MessageGraph;
  /** Replaced when the roles or the entity change, so that an engine never sees them change. */
  world: World;
  readonly #metadata: Triple[] = [];
  #metadataSeen: Set<string> | undefined;
  #questions: Questions | undefined;

  constructor({ principal, roles, entity, tenant }: SessionIdentity) {
    this.graph = new MessageGraph(principal ?? "");
    this.world = { graph: this.graph, metadata: this.#metadata, principal, roles, entity, tenant };
  }

  get questions(): Questions {
    this.#questions ??= new Questions();
    return this.#questions;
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
    const nodes = ids.map((id) => this.node(id));
    const isAscending = nodes.every((node, at) => at === 0 || (nodes[at - 1] as Node).index < node.index);
    return isAscending ? nodes : [...new Set(nodes)];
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
    const listed = inputs.length === 0 ? none : inputs.map((id) => this.node(id));
    return inputsFrom(inherit === undefined ? undefined : this.node(inherit), listed);
  }
}
