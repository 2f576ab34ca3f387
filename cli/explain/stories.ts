// What a picture tells of one check: its explanation, and the messages to light.

import type { Program } from "../../compiler/core/program.ts";
import { CheckExplainer, type CheckOptions, momentOf } from "../../compiler/explain/check.ts";
import type { ActionExplanation, Explanation, Path } from "../../compiler/explain/explanation.ts";
import { type FormatOptions, layOut } from "../../compiler/explain/format.ts";
import { chainOf } from "../../compiler/explain/phrases.ts";
import { missesThatMatter, nearestMisses } from "../../compiler/explain/relevance.ts";
import type { SessionEvent } from "../../runtime/index.ts";
import type { CheckNode } from "./nodes.ts";

const mostPaths = 10;

export interface Story {
  readonly paragraphs: readonly (readonly string[])[];
  /** The keys along each responsible path. One that reaches the check ends with the check's. */
  readonly paths: readonly (readonly string[])[];
  /** The keys of the other messages that the explanation speaks of. */
  readonly named: readonly string[];
}

export interface StoryOptions extends CheckOptions, FormatOptions {}

/** The paths of the rules that settled the verdict, or else to the row that stopped the nearest rule. */
function responsiblePaths(explained: ActionExplanation, everyRule: boolean): Path[] {
  const { decision, findings, misses } = explained;
  const settling = { deny: ["block", "error"], ask: ["ask"], allow: ["allow"] }[decision.verdict];
  const fired = findings
    .filter(({ effect }) => everyRule || settling.includes(effect))
    .flatMap(({ paths }) => paths);
  if (fired.length > 0) return fired;
  return nearestMisses(everyRule ? misses : missesThatMatter(explained), 1)
    .flatMap(chainOf)
    .flatMap(({ obstacle }) => obstacle?.paths ?? []);
}

export class Stories {
  readonly #explainer: CheckExplainer;
  readonly #events: readonly SessionEvent[];
  readonly #keys: ReadonlyMap<string, string>;
  readonly #options: StoryOptions;
  /** By the check's place: the actions of a batch share one. */
  readonly #explanations = new Map<number, Explanation>();

  constructor(
    program: Program,
    events: readonly SessionEvent[],
    keys: ReadonlyMap<string, string>,
    options: StoryOptions,
  ) {
    this.#explainer = new CheckExplainer(program, options);
    this.#events = events;
    this.#keys = keys;
    this.#options = options;
  }

  /** The steps of work that the stories so far have taken. */
  get spent(): number {
    return this.#explainer.spent;
  }

  of({ key, index, action, decisions }: CheckNode): Story {
    const explanation =
      this.#explanations.get(index) ?? this.#explainer.explain(momentOf(this.#events, index), decisions);
    this.#explanations.set(index, explanation);
    const explained = explanation.actions[action] as ActionExplanation;
    const { paragraphs, mentioned } = layOut(explanation, [explained], this.#options);
    const keysOf = (ids: Iterable<string>): string[] => [...ids].flatMap((id) => this.#keys.get(id) ?? []);
    const all = responsiblePaths(explained, this.#options.rule !== undefined).map(
      ({ messages, reachesAction }) => [...keysOf(messages), ...(reachesAction ? [key] : [])],
    );
    const paths = [...new Map(all.map((path) => [path.join(), path])).values()].slice(0, mostPaths);
    const lit = new Set(paths.flat());
    return { paragraphs, paths, named: keysOf(mentioned).filter((other) => !lit.has(other)) };
  }
}
