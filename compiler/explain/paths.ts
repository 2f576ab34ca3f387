// The dependency paths from the messages in a proof to the action.
import { Ancestry } from "../interpreter/ancestry.ts";
import type { Model } from "../interpreter/model.ts";
import type { Path } from "./explanation.ts";
import { type Fact, factsBehind } from "./support.ts";

const aboutOneMessage = /^(SentMessage|Tool|MessageMetadata|Current)/;

/** The messages that supplied rows speak of. */
export function messagesIn(facts: readonly Fact[]): string[] {
  const ids = facts.flatMap(({ relation: { supplied = "" }, row: { cells } }) => {
    if (aboutOneMessage.test(supplied)) return cells.slice(0, 1);
    return /^(Edge|DependsOn)/.test(supplied) ? cells.slice(0, 2) : [];
  });
  return [...new Set(ids.map(String))];
}

export class Paths {
  readonly #model: Model;
  readonly #ancestry: Ancestry;
  #towardsAction: Map<string, string | undefined> | undefined;

  constructor(model: Model) {
    this.#model = model;
    this.#ancestry = new Ancestry(model.checkFacts.messages, model.budget);
  }

  /** A path follows the edges that the proof used, since a shorter one may cross a step that the rules filter. */
  behind(root: Fact): Path[] {
    const facts = factsBehind(this.#model, root);
    const links = new Map<string, string>();
    for (const { relation, row } of facts) {
      const [first, second] = row.cells.map(String) as [string, string];
      if (relation.supplied?.startsWith("Edge") && !links.has(first)) links.set(first, second);
      if (relation.supplied === "DependsOn" && !links.has(second)) links.set(second, first);
    }
    const linkedTo = new Set(links.values());
    return messagesIn(facts)
      .filter((id) => !linkedTo.has(id))
      .map((source) => this.#from(source, links));
  }

  /** The shortest path from a message, if there is one. */
  from(source: string | undefined): Path[] {
    return source === undefined ? [] : [this.#from(source, new Map())];
  }

  #from(source: string, links: ReadonlyMap<string, string>): Path {
    const messages = [source];
    const follow = (towards: ReadonlyMap<string, string | undefined>): void => {
      for (let id = towards.get(messages.at(-1) as string); id !== undefined; id = towards.get(id)) {
        messages.push(id);
      }
    };
    for (let id = links.get(source); id !== undefined; id = links.get(id)) {
      follow(this.#ancestry.towards([id], messages.at(-1)));
    }
    this.#towardsAction ??= this.#ancestry.towards(this.#model.checkFacts.current);
    follow(this.#towardsAction);
    return { messages, reachesAction: this.#towardsAction.has(messages.at(-1) as string) };
  }
}
