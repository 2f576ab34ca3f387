// Drops the edges that others imply. In a full history that leaves one edge a message.

export interface Vertex {
  readonly key: string;
  /** The keys of earlier vertices. */
  readonly inputs: readonly string[];
}

export interface Edge {
  readonly from: string;
  readonly to: string;
  /** It stands for a path through vertices that are not drawn. */
  readonly indirect: boolean;
}

/** The fewest edges between the `drawn` vertices that leave each with the same drawn ancestors. */
export function essentialEdges(vertices: readonly Vertex[], drawn: ReadonlySet<string>): Edge[] {
  const keys: string[] = [];
  const edges: Edge[] = [];
  // Sets of drawn vertices, as bits: those that a vertex passes on to a reader, and those among them that another implies.
  const passedOn = new Map<string, { reached: bigint; implied: bigint }>();
  for (const { key, inputs } of vertices) {
    let [reached, implied] = [0n, 0n];
    for (const input of inputs) {
      reached |= passedOn.get(input)?.reached ?? 0n;
      implied |= passedOn.get(input)?.implied ?? 0n;
    }
    if (!drawn.has(key)) {
      passedOn.set(key, { reached, implied });
      continue;
    }
    const essential = reached & ~implied;
    for (const [bit, from] of keys.entries()) {
      if ((essential >> BigInt(bit)) & 1n) edges.push({ from, to: key, indirect: !inputs.includes(from) });
    }
    passedOn.set(key, { reached: reached | (1n << BigInt(keys.length)), implied: reached });
    keys.push(key);
  }
  return edges;
}
