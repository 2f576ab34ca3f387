// Chooses what is drawn of a session.
import type { Program } from "../../compiler/core/program.ts";
import { instantiate } from "../../compiler/load.ts";
import { InputError } from "../../frame/errors.ts";
import type { Functors } from "../../frame/functors.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import type { CheckPlace } from "../sessions/at.ts";
import { type Edge, essentialEdges } from "./edges.ts";
import { type CheckNode, nodesOf, type PictureNode } from "./nodes.ts";
import { Stories, type Story, type StoryOptions } from "./stories.ts";

export interface Capacity {
  readonly nodes: number;
  fits(nodes: readonly PictureNode[], edges: readonly Edge[]): boolean;
  /** The steps of work after which no further check is explained. The chosen one always is. */
  readonly work: number;
}

export interface Picture {
  readonly policy: string;
  readonly file: string;
  readonly session: string | undefined;
  /** The count of the session's nodes, drawn or not. */
  readonly total: number;
  /** Those drawn, oldest first. */
  readonly nodes: readonly PictureNode[];
  readonly edges: readonly Edge[];
  readonly chosen: CheckNode;
  /** By the check's key. */
  readonly stories: ReadonlyMap<string, Story>;
}

const severity = { allow: 0, ask: 1, deny: 2 };

/** A failed expectation is the likeliest reason to look, and then a refusal. */
function interest({ expected, decision }: CheckNode): number {
  return (expected === undefined ? 0 : 3) + severity[decision.verdict];
}

function checksAmong(nodes: readonly PictureNode[]): CheckNode[] {
  return nodes.filter((node) => node.kind === "check").sort((a, b) => interest(b) - interest(a));
}

/** The chosen check, the messages of its story from both ends inwards, and then all else by its distance from the check. */
function byImportance(nodes: readonly PictureNode[], chosen: CheckNode, { paths, named }: Story): string[] {
  const inner = paths.flatMap((path) =>
    path.map((key, at) => ({ key, depth: Math.min(at, path.length - 1 - at) })),
  );
  const distance = ({ index }: PictureNode): number => Math.abs(index - chosen.index);
  return [
    ...new Set([
      chosen.key,
      ...[...inner, ...named.map((key) => ({ key, depth: 0 }))]
        .sort((a, b) => a.depth - b.depth)
        .map(({ key }) => key),
      ...nodes.toSorted((a, b) => distance(a) - distance(b)).map(({ key }) => key),
    ]),
  ];
}

function mostThatFit(
  nodes: readonly PictureNode[],
  ranked: readonly string[],
  capacity: Capacity,
): { shown: PictureNode[]; edges: Edge[] } {
  for (let count = Math.min(nodes.length, capacity.nodes); ; count = Math.floor(count * 0.8)) {
    const drawn = new Set(ranked.slice(0, count));
    const shown = nodes.filter(({ key }) => drawn.has(key));
    const edges = essentialEdges(nodes, drawn);
    if (capacity.fits(shown, edges)) return { shown, edges };
  }
}

export async function pictureOf(
  program: Program,
  place: CheckPlace,
  options: StoryOptions & { readonly functors: Functors },
  capacity: Capacity,
): Promise<Picture> {
  const { name, nodes, keys } = nodesOf(place, await instantiate(program), options.functors);
  const [chosen] = checksAmong(nodes.filter(({ index }) => index === place.index));
  if (!chosen) throw new InputError("this check has no actions", place);
  const teller = new Stories(program, place.events, keys, options);
  const story = teller.of(chosen);

  const { shown, edges } = mostThatFit(nodes, byImportance(nodes, chosen, story), capacity);
  const stories = new Map([[chosen.key, story]]);
  for (const check of checksAmong(shown)) {
    if (teller.spent < capacity.work) stories.set(check.key, teller.of(check));
  }
  return {
    policy: visibleLine(program.name),
    file: visibleLine(place.file),
    session: name,
    total: nodes.length,
    nodes: shown,
    edges,
    chosen,
    stories,
  };
}

/** The steps along a story's paths, between the nodes that are drawn. */
export function hopsOf({ paths }: Story, drawn: ReadonlySet<string>): Edge[] {
  const hops = paths.flatMap((path) => {
    const stops = [...path.entries()].filter(([, key]) => drawn.has(key));
    return stops.slice(1).map(([at, to], previous) => {
      const [before, from] = stops[previous] as [number, string];
      return { from, to, indirect: at > before + 1 };
    });
  });
  return [...new Map(hops.map((hop) => [`${hop.from} ${hop.to}`, hop])).values()];
}

export function omissionNote({ total, nodes }: Picture): string | undefined {
  if (nodes.length === total) return undefined;
  return `${nodes.length} of this session's ${total} messages and checks are drawn: those nearest to the chosen check, and its path.`;
}
