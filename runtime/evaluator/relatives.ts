// Listing ancestors and descendants, for the rules that no probe can answer.
import type { Graph, GraphNode } from "./world.ts";

export function ancestorsOf(messages: readonly GraphNode[]): GraphNode[] {
  const found = new Set<GraphNode>();
  const visit = ({ base, rest }: GraphNode): void => {
    if (base) found.add(base);
    for (const input of rest) found.add(input);
  };
  for (const message of messages) visit(message);
  // A set's iterator reaches what is added on the way.
  for (const message of found) visit(message);
  return [...found];
}

export function descendantsOf(graph: Graph, message: GraphNode): GraphNode[] {
  const found = new Set([message]);
  for (let index = message.index + 1; index < graph.nodes.length; index++) {
    const later = graph.nodes[index] as GraphNode;
    if ((later.base && found.has(later.base)) || later.rest.some((input) => found.has(input)))
      found.add(later);
  }
  found.delete(message);
  return [...found];
}
