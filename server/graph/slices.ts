// The ancestors or the descendants of a message, for debugging.
import type { RecordedMessage, StoredSession } from "../../runtime/index.ts";
import { limits } from "../limits.ts";
import type { Edge, Slice, SliceRequest } from "../protocol/messages.ts";
import { quote, Refusal } from "../refusal.ts";
import { eventOf } from "./events.ts";
import { idsNamed } from "./named-events.ts";

export type Direction = "backward" | "forward";

interface Link {
  readonly source: Node;
  readonly destination: Node;
  readonly index: number;
}

/** Its inputs are those of `base`, and then those of `listed`. To spell them all out would be quadratic. */
interface Node {
  readonly message: RecordedMessage;
  readonly base: Node | undefined;
  readonly inputCount: number;
  readonly listed: Link[];
  readonly listings: Link[];
  readonly heirs: Node[];
}

function nodesOf(messages: readonly RecordedMessage[]): Map<string, Node> {
  const nodes = new Map<string, Node>();
  for (const message of messages) {
    const { inherit, inputs = [] } = message;
    const base = inherit === undefined ? undefined : nodes.get(inherit);
    const sources = [...(base ? [base] : []), ...inputs.flatMap((id) => nodes.get(id) ?? [])];
    const first = base?.inputCount ?? 0;
    const node: Node = {
      message,
      base,
      inputCount: first + sources.length,
      listed: [],
      listings: [],
      heirs: [],
    };
    for (const [offset, source] of sources.entries()) {
      const link = { source, destination: node, index: first + offset };
      node.listed.push(link);
      source.listings.push(link);
    }
    base?.heirs.push(node);
    nodes.set(message.id, node);
  }
  return nodes;
}

function* linksInto(destination: Node): Generator<Link> {
  for (let part: Node | undefined = destination; part; part = part.base) {
    for (const link of part.listed) yield { ...link, destination };
  }
}

function* linksFrom(source: Node): Generator<Link> {
  const links = [...source.listings];
  for (const link of links) {
    yield link;
    for (const destination of link.destination.heirs) links.push({ ...link, destination });
  }
}

export async function sliceOf(
  session: StoredSession,
  { eventId, maxDepth }: SliceRequest,
  direction: Direction,
  principal: string,
): Promise<Slice> {
  const [[id = ""], messages] = await Promise.all([idsNamed(session, eventId), session.messages()]);
  const start = nodesOf(messages).get(id);
  if (!start) throw new Refusal("NOT_FOUND", `this session holds no message ${quote(eventId)}`);

  const depths = new Map([[start, 0]]);
  const links: Link[] = [];
  for (const [node, depth] of depths) {
    if (depth === maxDepth) break;
    for (const link of direction === "backward" ? linksInto(node) : linksFrom(node)) {
      const next = direction === "backward" ? link.source : link.destination;
      if (!depths.has(next)) depths.set(next, depth + 1);
      if (links.push(link) > limits.sliceEdges) {
        throw new Refusal(
          "RESOURCE_EXHAUSTED",
          `the slice has more than ${limits.sliceEdges} edges; set max_depth`,
        );
      }
    }
  }
  const events = new Map([...depths.keys()].map((node) => [node, { ...eventOf(node.message), principal }]));
  const edgeOf = ({ source, destination, index }: Link): Edge => ({
    source: events.get(source)?.id as string,
    destination: events.get(destination)?.id as string,
    messageIndex: index,
    proximal: index === destination.inputCount - 1,
  });
  return { nodes: [...events.values()], edges: links.map(edgeOf) };
}
