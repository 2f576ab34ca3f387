// One self-contained page. assets/page.js draws its edges and lights its paths.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { visibleLine } from "../../stdlib/text/visible.ts";
import { html, Markup } from "./html.ts";
import { lanesOf, layoutSize } from "./layout.ts";
import type { CheckNode, PictureNode } from "./nodes.ts";
import { type Capacity, hopsOf, omissionNote, type Picture } from "./picture.ts";
import type { Story } from "./stories.ts";

export const pageCapacity: Capacity = {
  nodes: 1000,
  fits: (nodes, edges) => layoutSize(nodes, edges) <= 6000,
  work: 20_000_000,
};

function asset(name: string): Markup {
  // A browser reads every line ending as a line feed, and the script's hash must be of what it reads.
  return new Markup(
    readFileSync(new URL(`assets/${name}`, import.meta.url), "utf8").replaceAll("\r\n", "\n"),
  );
}

function verdictOf({ decision: { verdict } }: CheckNode): Markup {
  return html`<b class="verdict ${verdict}">${verdict}</b>`;
}

function row(node: PictureNode): Markup {
  const isCheck = node.kind === "check";
  const name = isCheck ? verdictOf(node) : html`<b>${node.id}</b> <small>${node.role}</small>`;
  const title = isCheck ? node.summary : `${node.id}: ${node.summary}\n\n${node.text}`.trim();
  return html`<div class="node ${isCheck ? `check ${node.decision.verdict}` : node.role}" id="${node.key}" title="${title}">
<p>${name}</p><p>${node.summary}</p><small>line ${node.line}</small></div>\n`;
}

function choice(check: CheckNode, { chosen }: Picture): Markup {
  const isRoutine = check.decision.verdict === "allow" && check.expected === undefined;
  return html`<label${isRoutine && html` class="routine"`}>
<input type="radio" name="check" value="${check.key}"${check === chosen && html` checked`}>
${verdictOf(check)} <small>line ${check.line}</small> <span>${check.summary}</span>
${check.expected !== undefined && html`<em>expected ${check.expected}</em>`}</label>\n`;
}

function paragraph([heading, ...lines]: readonly string[]): Markup {
  const body = lines.map((line) => {
    const text = line.trimStart();
    return html`<p style="--indent:${line.length - text.length - 2}">${text}</p>`;
  });
  return html`<h3>${heading}</h3><div class="proof">${body}</div>\n`;
}

function panel(check: CheckNode, story: Story | undefined, { file }: Picture): Markup {
  const option = `--at ${file}:${check.line}`;
  const [[, ...reasons] = [], ...paragraphs] = story?.paragraphs ?? [];
  return html`<article id="about-${check.key}" hidden>
<h2>${verdictOf(check)} ${check.summary}</h2>
<p><small>${file}:${check.line}</small> ${check.expected !== undefined && html`<em>expected ${check.expected}</em>`}</p>
${story ? reasons.map((reason) => html`<p>${reason}</p>`) : check.decision.reasons.map(({ kind, message }) => html`<p>${kind}: ${visibleLine(message)}</p>`)}
${story ? paragraphs.map(paragraph) : html`<p>The work limit left this check unexplained. Explain it with <code>${option}</code>.</p>`}
</article>\n`;
}

function drawing({ nodes, edges, stories }: Picture): string {
  const drawn = new Set(nodes.map(({ key }) => key));
  const among = (keys: readonly string[]): string[] => keys.filter((key) => drawn.has(key));
  const lights = [...stories].map(([key, story]) => [
    key,
    { lit: among(story.paths.flat()), named: among(story.named), hops: hopsOf(story, drawn) },
  ]);
  return JSON.stringify({ lanes: lanesOf(nodes, edges), edges, stories: Object.fromEntries(lights) });
}

export function pageOf(picture: Picture): string {
  const { policy, file, session, nodes, stories } = picture;
  const checks = nodes.filter((node) => node.kind === "check");
  const script = asset("page.js");
  const hash = createHash("sha256").update(script.source).digest("base64");
  const note = omissionNote(picture);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${session ?? file} under ${policy}</title>
<style>${asset("page.css")}</style>
<header><h1>${session ?? file} <small>under ${policy}</small></h1>${note && html`<p>${note}</p>`}</header>
<nav aria-label="Checks">
<label class="switch"><input type="checkbox" id="brief"> Hide allowed checks</label>
<div role="radiogroup" aria-label="Check to explain">
${checks.map((check) => choice(check, picture))}</div>
</nav>
<main>
<div class="tools">
<label class="switch"><input type="checkbox" id="fold"> Fold what is off the path</label>
<span class="key lit">responsible path</span> <span class="key named">named in the explanation</span>
</div>
<noscript>The graph needs JavaScript.</noscript>
<div id="view" tabindex="0" role="region" aria-label="The session's graph, oldest message first">
<div id="canvas" data-drawing="${drawing(picture)}">
<svg id="edges" aria-hidden="true"></svg>
${nodes.map(row)}</div></div>
</main>
<aside id="panel" tabindex="0" aria-label="Explanation">
${checks.map((check) => panel(check, stories.get(check.key), picture))}</aside>
<script type="module">${script}</script>
</html>
`.source;
}
