import { shorten } from "../../compiler/explain/wording.ts";
import type { Edge } from "./edges.ts";
import type { PictureNode } from "./nodes.ts";
import { type Capacity, hopsOf, omissionNote, type Picture } from "./picture.ts";
import type { Story } from "./stories.ts";

/** Mermaid refuses more than 500 edges or 50,000 characters, and the lit paths may add some edges. */
export const mermaidCapacity: Capacity = { nodes: 320, fits: (_, edges) => edges.length <= 400, work: 0 };
const mostCharacters = 50_000;

const classes = [
  "classDef allow fill:#dcfce7,stroke:#15803d,color:#000",
  "classDef ask fill:#fef3c7,stroke:#b45309,color:#000",
  "classDef deny fill:#fee2e2,stroke:#b91c1c,color:#000",
  "classDef lit stroke:#7c3aed,stroke-width:4px",
];

/** Mermaid reads Markdown and HTML in a label, and takes any line that says "direction TB" for a statement. */
const readByMermaid = /[^A-Za-z0-9 ,{}]|(?<=direction) /gu;

function label(lines: readonly string[], width: number): string {
  const escaped = lines
    .filter((line) => line !== "")
    .map((line) =>
      shorten(line, width).replace(readByMermaid, (character) => `#${character.codePointAt(0)};`),
    );
  // It looks for `$$formula$$` and `fa:fa-icon` after it has decoded the entities.
  return `"${escaped.join("<br>").replace(/#36;(?=#36;)|#58;(?=fa)/g, "$&<wbr>")}"`;
}

function nodeLine(node: PictureNode, width: number): string {
  if (node.kind === "message")
    return `${node.key}[${label([`${node.id} ${node.role}`, node.summary], width)}]`;
  return `${node.key}([${label([`${node.decision.verdict}, line ${node.line}`, node.summary], width)}])`;
}

/** The session's graph, with the chosen check's path in bold. */
export function mermaidOf(picture: Picture): string {
  const { nodes, edges, chosen, stories } = picture;
  const story = stories.get(chosen.key) as Story;
  const drawn = new Set(nodes.map(({ key }) => key));
  const hops = hopsOf(story, drawn);
  const isLit = (edge: Edge): boolean => hops.some(({ from, to }) => from === edge.from && to === edge.to);
  const members = (name: string, keys: readonly string[]): string[] =>
    keys.length > 0 ? [`class ${keys} ${name}`] : [];
  const note = omissionNote(picture);
  const rest = [
    ...(note ? [`omitted[${label([note], note.length)}]`] : []),
    ...hops.map(({ from, to, indirect }) => `${from} ${indirect ? "==>|through others|" : "==>"} ${to}`),
    ...edges
      .filter((edge) => !isLit(edge))
      .map(({ from, to, indirect }) => `${from} ${indirect ? "-.->" : "-->"} ${to}`),
    ...classes,
    ...["allow", "ask", "deny"].flatMap((verdict) =>
      members(
        verdict,
        nodes.flatMap((node) => (node.kind === "check" && node.decision.verdict === verdict ? node.key : [])),
      ),
    ),
    ...members(
      "lit",
      [...new Set([chosen.key, ...story.paths.flat()])].filter((key) => drawn.has(key)),
    ),
    ...(hops.length > 0 ? [`linkStyle ${[...hops.keys()]} stroke:#7c3aed`] : []),
  ];
  for (let width = 60; ; width -= 6) {
    const text = ["flowchart TD", ...nodes.map((node) => nodeLine(node, width)), ...rest].join("\n  ");
    if (text.length < mostCharacters || width === 6) return text;
  }
}
