import { blankContent, type Content, sameOutcome } from "../graph/content.ts";
import { inputsFrom } from "../graph/edges.ts";
import { type Inputs, type Node, noInputs } from "../graph/node.ts";
import { Twins } from "../graph/twins.ts";
import type { Draft } from "../input/message.ts";
import type { History } from "./history.ts";
import { newIdPrefix } from "./ids.ts";
import { Versions } from "./versions.ts";

const unattributedMarker: Content = {
  ...blankContent,
  contents: JSON.stringify({ provenance: "unattributed external input", origin: "an unrecorded source" }),
};

/** Adds messages to a history. Each method throws before it has added any. */
export class Recorder {
  readonly idPrefix: string = newIdPrefix();
  readonly #history: History;
  readonly #twins: Twins;
  #versions: Versions | undefined;

  constructor(history: History) {
    this.#history = history;
    this.#twins = new Twins(history.graph.nodes);
  }

  get versions(): Versions {
    this.#versions ??= new Versions(this.#history.graph.nodes);
    return this.#versions;
  }

  /** Adds a message even if an equal one is there. */
  readonly append = (content: Content, inputs: Inputs): Node =>
    this.#history.graph.addNumbered(this.idPrefix, content, inputs);

  record(draft: Draft): Node {
    return this.#twins.intern(draft, this.#history.inputsOf(draft), this.append);
  }

  recordAll(drafts: readonly Draft[]): Node[] {
    // Each input becomes a message, or the place of one in the batch.
    const placeOfKey = new Map<string | undefined, number>();
    const locate = (name: string): Node | number =>
      this.#history.graph.find(name) ?? placeOfKey.get(name) ?? this.#history.node(name);
    const located = drafts.map((draft, place) => {
      const inherit = draft.inherit === undefined ? undefined : locate(draft.inherit);
      const inputs = draft.inputs.map(locate);
      placeOfKey.set(draft.key, place);
      return { draft, inherit, inputs };
    });

    const recorded: Node[] = [];
    const nodeOf = (input: Node | number): Node =>
      typeof input === "number" ? (recorded[input] as Node) : input;
    for (const { draft, inherit, inputs } of located) {
      const base = inherit === undefined ? undefined : nodeOf(inherit);
      recorded.push(this.#twins.intern(draft, inputsFrom(base, inputs.map(nodeOf)), this.append));
    }
    return recorded;
  }

  resolveAll(drafts: readonly Draft[]): Node[] {
    const named = drafts.map(({ inherit, inputs }) =>
      this.#history.nodes(inherit === undefined ? inputs : [inherit, ...inputs]),
    );
    const resolved = drafts.map((draft, place) => this.#resolve(draft, named[place] as Node[]));
    this.#history.graph.endCheck();
    return resolved;
  }

  /** `named` are inputs that the message came back with after all. They are never lost. */
  #resolve(draft: Draft, named: readonly Node[]): Node {
    // A message's own word is no evidence that a tool ran.
    const unproven: Content = { ...draft, result: undefined, started: undefined };
    const matches = this.#matches(draft, unproven);
    const origins = this.#newest([
      ...named,
      ...(matches.length > 0 ? matches : this.#earlierVersions(draft)),
    ]);
    if (origins.length === 1 && matches.includes(origins[0] as Node)) return origins[0] as Node;
    if (matches.length === 0 && this.#earlierVersions(draft).length === 0) {
      origins.push(this.append(unattributedMarker, noInputs));
    }
    return this.#twins.intern(unproven, inputsFrom(undefined, origins), this.append);
  }

  #matches(draft: Draft, unproven: Content): Node[] {
    const candidates = this.versions.saying(draft);
    const exact = candidates.filter((node) => sameOutcome(node, draft));
    if (exact.length > 0) return exact;
    // Frameworks hand back the text of a result without its call, and that is no edit.
    if (sameOutcome(draft, blankContent)) return candidates.filter((node) => node.started === undefined);
    return candidates.filter((node) => sameOutcome(node, unproven));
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
