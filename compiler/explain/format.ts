// The long form, which `sasy explain` prints.
import { visibleLine } from "../../stdlib/text/visible.ts";
import type {
  ActionExplanation,
  Binding,
  Explanation,
  Finding,
  HeldCondition,
  Miss,
  Path,
  ProofStep,
} from "./explanation.ts";
import { untrustedValueLines } from "./origin.ts";
import { causeLines, chainOf, ends, indent, pathLines, place, withBindings } from "./phrases.ts";
import { missesThatMatter, nearestMisses, weightiestFirst } from "./relevance.ts";
import { code } from "./wording.ts";

const deepestProof = 12;
const mostMisses = 3;
const mostPaths = 10;

export interface FormatOptions {
  /** Print every rule that did not fire, not only the nearest of those that bear on the verdict. */
  readonly all?: boolean | undefined;
  /** For each event, its line in the session file. */
  readonly lines?: readonly number[] | undefined;
}

const fired: Readonly<Record<Finding["effect"], string>> = {
  allow: "Allows",
  block: "Blocks",
  ask: "Asks",
  transform: "Transforms",
  derive: "Derives",
  error: "Fails",
};

function heading(verb: string, message: string | undefined): string {
  return message ? `${verb}: ${message}` : verb;
}

/** Its methods return lines, or paragraphs of lines. */
class Printer {
  readonly mentioned = new Set<string>();
  readonly #explanation: Explanation;
  readonly #proved = new Set<number>();

  constructor(explanation: Explanation) {
    this.#explanation = explanation;
  }

  action(explained: ActionExplanation, { all }: FormatOptions): string[][] {
    const { action, decision, findings } = explained;
    const unproved = decision.reasons.filter(
      ({ kind, message }) =>
        !findings.some(
          (finding) => finding.effect === kind && (kind === "error" || finding.message === message),
        ),
    );
    const misses = all ? explained.misses : nearestMisses(missesThatMatter(explained), mostMisses);
    const failed = decision.reasons.some(({ kind }) => kind === "error");
    return [
      [
        `${decision.verdict}: ${action}`,
        ...indent(unproved.map(({ kind, message }) => `${kind}: ${message}`)),
      ],
      ...weightiestFirst(explained).map(({ effect, message, proof, paths, untrusted }) => [
        heading(
          effect === "error" && !failed ? "Fails, with no effect on the verdict" : fired[effect],
          message,
        ),
        ...indent(untrusted ? untrustedValueLines(untrusted) : []),
        ...indent(this.#proofAndPaths(untrusted && !all ? undefined : proof, paths)),
      ]),
      ...misses.map((miss) => [
        heading(`Does not ${miss.effect}`, miss.message),
        ...indent(this.#miss(miss)),
      ]),
    ];
  }

  messages({ lines }: FormatOptions): string[] {
    const rows = this.#explanation.messages
      .filter(({ id }) => this.mentioned.has(id))
      .map(({ id, index, role, summary }) => ({
        cells: [id, ...(lines ? [`line ${lines[index]}`] : []), role],
        summary,
      }));
    const widthOf = (column: number): number =>
      Math.max(...rows.map(({ cells }) => cells[column]?.length ?? 0));
    const widths = rows[0]?.cells.map((_, column) => widthOf(column));
    if (!widths) return [];
    const aligned = rows.map(({ cells, summary }) =>
      [...cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)), summary].join("  ").trimEnd(),
    );
    return ["Messages", ...indent(aligned)];
  }

  #step(at: number): ProofStep {
    return this.#explanation.steps[at] as ProofStep;
  }

  #mention(ids: readonly string[], paths: readonly Path[] = []): void {
    for (const id of [...ids, ...paths.slice(0, mostPaths).flatMap(ends)]) this.mentioned.add(id);
  }

  #proofAndPaths(proof: number | undefined, paths: readonly Path[]): string[] {
    this.#mention([], paths);
    return [...(proof === undefined ? [] : this.#proof(proof, 0)), ...pathLines(paths, mostPaths)];
  }

  /** The heading already shows a lone action. */
  #condition({ text, bindings }: HeldCondition): string {
    const shown = this.#explanation.actions.length === 1 && text.startsWith("Actions(");
    return withBindings(text, shown ? [] : bindings);
  }

  #proof(at: number, depth: number): string[] {
    const { rule, fact, conditions } = this.#step(at);
    if (!rule) return [];
    if (conditions.length === 0) return [`${place(rule)}  ${rule.head}.`];
    if (this.#proved.has(at)) return [`${place(rule)}  ${code(fact)}, as above`];
    if (depth > deepestProof) return [`${place(rule)}  ${code(fact)}, and so on (--json has every step)`];
    this.#proved.add(at);
    const body = conditions.flatMap((condition) => {
      const { premises, abridged, notes, causes } = condition;
      for (const { messages, obstacle } of causes.flatMap(chainOf)) this.#mention(messages, obstacle?.paths);
      return [
        this.#condition(condition),
        ...indent([
          ...notes,
          ...premises.flatMap((premise) => this.#premise(premise, at, depth + 1)),
          ...(abridged ? ["and more rows"] : []),
          ...causes.flatMap((cause) => causeLines(cause)),
        ]),
      ];
    });
    return [`${place(rule)}  ${rule.head} :-`, ...indent(body)];
  }

  /** A flow applies one rule once a message. The middle of such a run is left out, so that its source shows. */
  #premise(first: number, conclusion: number, depth: number): string[] {
    const { rule } = this.#step(conclusion);
    const repeats = (at: number): boolean => {
      const other = this.#step(at).rule;
      return other !== undefined && other.line === rule?.line && other.file === rule.file;
    };
    let [last, skipped] = [first, 0];
    while (repeats(last)) {
      const next = this.#step(last)
        .conditions.flatMap(({ premises }) => premises)
        .filter(repeats);
      if (next.length !== 1) break;
      [last, skipped] = [next[0] as number, skipped + 1];
    }
    if (skipped < 2) return this.#proof(first, depth);
    return [`(${skipped} more steps by the same rule)`, ...this.#proof(last, depth)];
  }

  #miss({ rule, held, failed, bindings, notes, cause, obstacle, messages }: Miss): string[] {
    this.#mention(messages);
    const why = [
      ...notes,
      ...(obstacle ? this.#proofAndPaths(obstacle.proof, obstacle.paths) : []),
      ...(cause ? this.#miss(cause) : []),
    ];
    const isNew = ({ name }: Binding): boolean =>
      !held.some((condition) => condition.bindings.some((binding) => binding.name === name));
    const body = [
      ...held.map((condition) => `held    ${this.#condition(condition)}`),
      `failed  ${this.#condition({ text: failed, bindings: why.length > 0 ? bindings.filter(isNew) : bindings })}`,
    ];
    return [`${place(rule)}  ${rule.head} :-`, ...indent([...body, ...indent(why)])];
  }
}

export interface Layout {
  /** Each is a heading and indented lines, with hidden characters as visible codes. */
  readonly paragraphs: readonly (readonly string[])[];
  /** The IDs of the messages that the paragraphs speak of. */
  readonly mentioned: ReadonlySet<string>;
}

/** The explanation of some of a check's actions. */
export function layOut(
  explanation: Explanation,
  actions: readonly ActionExplanation[],
  options: FormatOptions,
): Layout {
  const printer = new Printer(explanation);
  const { incomplete } = explanation;
  const paragraphs = [
    ...actions.flatMap((action) => printer.action(action, options)),
    actions.length === 0 ? ["This check has no actions."] : [],
    printer.messages(options),
    incomplete === undefined ? [] : [`This explanation is incomplete: ${incomplete}`],
  ];
  return {
    paragraphs: paragraphs.filter((lines) => lines.length > 0).map((lines) => lines.map(visibleLine)),
    mentioned: printer.mentioned,
  };
}

/** The explanation for a terminal, with hidden characters and escapes as visible codes. */
export function formatExplanation(explanation: Explanation, options: FormatOptions = {}): string {
  return layOut(explanation, explanation.actions, options)
    .paragraphs.map((lines) => lines.join("\n"))
    .join("\n\n");
}
