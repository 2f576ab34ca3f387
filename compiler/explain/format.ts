// The long form, which `sasy explain` prints.
import { visibleLine } from "../text/visible.ts";
import type { ActionExplanation, Explanation, Miss, Path, ProofStep } from "./explanation.ts";
import { ends, firstOf, indent, outcome, pathLine, place, withBindings } from "./phrases.ts";
import { missesThatMatter, nearestMisses } from "./relevance.ts";
import { shorten } from "./wording.ts";

const deepestProof = 12;
const mostMisses = 3;
const mostPaths = 10;

export interface FormatOptions {
  /** Print every rule that did not fire, not only the nearest of those that bear on the verdict. */
  readonly allMisses?: boolean;
}

class Printer {
  readonly #explanation: Explanation;
  readonly #proved = new Set<number>();
  readonly #mentioned = new Set<string>();

  constructor(explanation: Explanation) {
    this.#explanation = explanation;
  }

  action(explained: ActionExplanation, { allMisses }: FormatOptions): string[][] {
    const { action, decision, findings } = explained;
    const unproved = decision.reasons.filter(({ kind }) => !findings.some(({ effect }) => effect === kind));
    const misses = allMisses ? explained.misses : nearestMisses(missesThatMatter(explained), mostMisses);
    const settled = findings.some(({ effect }) => effect === "allow") && decision.verdict !== "deny";
    return [
      [
        `${decision.verdict}: ${action}`,
        ...indent(unproved.map(({ kind, message }) => `${kind}: ${message}`)),
      ],
      ...findings.map((finding) => [
        `${finding.effect === "error" && settled ? "Overruled" : "Fired"}, ${outcome(finding)}`,
        ...indent(this.#proofAndPaths(finding.proof, finding.paths)),
      ]),
      ...misses.map((miss) => [`Did not fire, ${outcome(miss)}`, ...indent(this.#miss(miss))]),
    ];
  }

  messages(): string[] {
    const lines = this.#explanation.messages
      .filter(({ id }) => this.#mentioned.has(id))
      .map(({ id, role, summary }) => `${id}  ${role}  ${summary}`.trimEnd());
    return lines.length > 0 ? ["Messages", ...indent(lines)] : [];
  }

  #proofAndPaths(proof: number, paths: readonly Path[]): string[] {
    for (const id of paths.slice(0, mostPaths).flatMap(ends)) this.#mentioned.add(id);
    return [...this.#proof(proof, 0), ...firstOf(paths.map(pathLine), mostPaths)];
  }

  #proof(at: number, depth: number): string[] {
    const { rule, fact, conditions } = this.#explanation.steps[at] as ProofStep;
    if (!rule) return [];
    if (conditions.length === 0) return [`${place(rule)}  ${rule.head}.`];
    if (this.#proved.has(at)) return [`${place(rule)}  ${shorten(fact, 160)}, as above`];
    if (depth > deepestProof)
      return [`${place(rule)}  ${shorten(fact, 160)}, and so on (--json has every step)`];
    this.#proved.add(at);
    const body = conditions.flatMap(({ text, bindings, premises, abridged }) => [
      withBindings(text, bindings),
      ...indent(premises.flatMap((premise) => this.#proof(premise, depth + 1))),
      ...indent(abridged ? ["and more rows"] : []),
    ]);
    return [`${place(rule)}  ${rule.head} :-`, ...indent(body)];
  }

  #miss({ rule, held, failed, bindings, notes, cause, obstacle, messages }: Miss): string[] {
    for (const id of messages) this.#mentioned.add(id);
    const why = [
      ...notes,
      ...(obstacle ? this.#proofAndPaths(obstacle.proof, obstacle.paths) : []),
      ...(cause ? this.#miss(cause) : []),
    ];
    const body = [...held.map((text) => `held    ${text}`), `failed  ${withBindings(failed, bindings)}`];
    return [`${place(rule)}  ${rule.head} :-`, ...indent([...body, ...indent(why)])];
  }
}

/** The explanation for a terminal, with hidden characters and escapes as visible codes. */
export function formatExplanation(explanation: Explanation, options: FormatOptions = {}): string {
  const printer = new Printer(explanation);
  const { actions, incomplete } = explanation;
  return [
    ...actions.flatMap((action) => printer.action(action, options)),
    printer.messages(),
    incomplete === undefined ? [] : [`This explanation is incomplete: ${incomplete}`],
  ]
    .filter((paragraph) => paragraph.length > 0)
    .map((paragraph) => paragraph.map(visibleLine).join("\n"))
    .join("\n\n");
}
