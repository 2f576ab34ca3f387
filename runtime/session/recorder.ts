import { blankContent, type Content, none, sameOutcome } from "../graph/content.ts";
import { DuplicateFinder } from "../graph/duplicates.ts";
import { inputsFrom } from "../graph/edges.ts";
import { type Inputs, type Node, noInputs } from "../graph/node.ts";
import type { History } from "../history/history.ts";
import { type Draft, namesIn } from "../input/message.ts";
import { newIdPrefix } from "./ids.ts";
import { Versions } from "./versions.ts";

const unattributedMarker: Content = {
  ...blankContent,
  contents: JSON.stringify({ provenance: "unattributed external input", origin: "an unrecorded source" }),
};

/** Adds messages to a history. Each method throws before it has added any. */
export class Recorder {
  readonly idPrefix: string;
  readonly #history: History;
  readonly #duplicates: DuplicateFinder;
  #versions: Versions | undefined;

  constructor(history: History, idPrefix: string) {
    this.idPrefix = idPrefix + newIdPrefix();
    this.#history = history;
    this.#duplicates = new DuplicateFinder(history.graph.nodes);
  }

  get versions(): Versions {
    this.#versions ??= new Versions(this.#history.graph.nodes);
    return this.#versions;
  }

  /** Adds a message even if an equal one is there. */
  readonly append = (content: Content, inputs: Inputs): Node =>
    this.#history.graph.addNumbered(this.idPrefix, this.#history.compacted(content), inputs);

  record(draft: Draft): Node {
    return this.#duplicates.intern(draft, this.#history.inputsOf(draft), this.append);
  }

  recordAll(drafts: readonly Draft[]): Node[] {
    const byKey = new Map<string | undefined, Node[] | undefined>();
    for (const { inherit, inputs, key } of drafts) {
      if (inherit !== undefined && !byKey.has(inherit)) this.#history.node(inherit);
      for (const name of inputs) if (!byKey.has(name)) this.#history.node(name);
      byKey.set(key, undefined);
    }
    return drafts.map((draft) => {
      const { inherit, inputs, key } = draft;
      const listed: Node[] = [];
      if (inherit !== undefined) this.#addNamed(listed, inherit, byKey);
      const base = listed.pop();
      for (const name of inputs) this.#addNamed(listed, name, byKey);
      const node = this.#duplicates.intern(draft, inputsFrom(base, listed), this.append);
      const keyed = byKey.get(key);
      if (keyed === undefined) byKey.set(key, [node]);
      else keyed.push(node);
      return node;
    });
  }

  /** A name may fit several messages, as a key or an ID. To pick one would lose the others' ancestry. */
  #addNamed(listed: Node[], name: string, byKey: Map<string | undefined, Node[] | undefined>): void {
    const recorded = this.#history.graph.find(name);
    let keyed = byKey.get(name);
    if (keyed === undefined) {
      listed.push(recorded as Node);
      return;
    }
    if (recorded !== undefined || keyed.length > 1) {
      keyed = this.#newest(recorded === undefined ? keyed : [recorded, ...keyed]);
      byKey.set(name, keyed);
    }
    for (const node of keyed) listed.push(node);
  }

  resolveAll(drafts: readonly Draft[]): Node[] {
    const named = drafts.map((draft) => this.#history.nodes(namesIn(draft)));
    return drafts.map((draft, place) => this.#resolve(draft, named[place] as Node[]));
  }

  /** `named` are inputs that the message came back with after all. They are never lost. */
  #resolve(draft: Draft, named: readonly Node[]): Node {
    // A message's own word is no evidence that a tool ran.
    const unproven: Content = { ...draft, result: undefined, started: undefined };
    const sources = this.#sources(draft);
    // Frameworks hand back the text of a result without its call, and that is no edit.
    const matches = hasOutcome(draft)
      ? sources.filter((node) => sameOutcome(node, draft) || sameOutcome(node, unproven))
      : sources;
    const versions = matches.length > 0 ? none : this.#earlierVersions(draft);
    const origins = this.#newest([...named, ...sources, ...versions]);
    if (origins.length === 1 && matches.includes(origins[0] as Node)) return origins[0] as Node;
    if (matches.length + versions.length === 0) origins.push(this.append(unattributedMarker, noInputs));
    return this.#duplicates.intern(unproven, inputsFrom(undefined, origins), this.append);
  }

  /** The messages that `draft` may be a copy of. Only a call that it repeats exactly rules any out. */
  #sources(draft: Draft): Node[] {
    const alike = this.versions.saying(draft);
    const exact = hasOutcome(draft) ? alike.filter((node) => sameOutcome(node, draft)) : [];
    return exact.length > 0 ? exact : alike.filter((node) => node.started === undefined);
  }

  /** A call's request, start and result may share a key, and are no versions of one another. */
  #earlierVersions({ key, role }: Draft): Node[] {
    const keyed =
      key === undefined ? [] : this.versions.withKey(key).filter((node) => node.started === undefined);
    const alike = keyed.filter((node) => node.role === role);
    return alike.length > 0 ? alike : keyed;
  }

  /** The last of `nodes` and those that it does not descend from: together they have the ancestry of all. */
  #newest(nodes: readonly Node[]): Node[] {
    const last = nodes.at(-1) as Node;
    return [...new Set(nodes)].filter((node) => !this.#history.graph.dependsOn(last, node));
  }
}

function hasOutcome(content: Content): boolean {
  return !sameOutcome(content, blankContent);
}
