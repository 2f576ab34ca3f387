import type { Reason } from "../decision.ts";
import type { Node } from "../graph/node.ts";
import type { ActionText } from "../input/action.ts";
import { quote } from "../input/fields.ts";
import type { Answer, Question } from "../question.ts";
import { actionOf, asText, idsOf } from "./forms.ts";

/** What sets one reason to ask apart from another. Its rule does not, since a policy may be edited. */
export type AskReason = Pick<Reason, "message" | "suggestion">;

export interface Asked {
  readonly id: string;
  readonly call: ActionText;
  readonly inputs: readonly Node[];
  readonly key: string | undefined;
  readonly reasons: readonly AskReason[];
  /** The time of the check that asked, if it is known. */
  readonly at: string | number | undefined;
  answer?: Answer;
  start?: Node;
}

/** The questions that `begin` has opened, and their answers. */
export class Questions {
  readonly #byId = new Map<string, Asked>();
  /** For each action on its inputs, the latest question under each key. It replaces those before it. */
  readonly #latest = new Map<string, Map<string | undefined, Asked>>();
  readonly #open = new Set<Asked>();
  #unspentApprovals = 0;

  get count(): number {
    return this.#byId.size;
  }

  find(id: string): Asked | undefined {
    return this.#byId.get(id);
  }

  get(id: string): Asked {
    const asked = this.#byId.get(id);
    if (asked === undefined) throw new Error(`unknown question ${quote(id)}: this session has not asked it`);
    return asked;
  }

  open(): Asked[] {
    return [...this.#open];
  }

  add(asked: Asked): void {
    const subject = subjectOf(asked.call, asked.inputs);
    const byKey = this.#latest.get(subject) ?? new Map<string | undefined, Asked>();
    const replaced = byKey.get(asked.key);
    if (replaced !== undefined) this.#open.delete(replaced);
    this.#latest.set(subject, byKey.set(asked.key, asked));
    this.#byId.set(asked.id, asked);
    this.#open.add(asked);
  }

  /** Returns false if the question had this answer already. */
  settle(id: string, answer: Answer): boolean {
    const asked = this.get(id);
    if (asked.answer?.approved === answer.approved) return false;
    if (asked.answer !== undefined) {
      throw new Error(
        `question ${quote(id)} has already been ${asked.answer.approved ? "approved" : "refused"}`,
      );
    }
    asked.answer = answer;
    this.#open.delete(asked);
    if (answer.approved) this.#unspentApprovals++;
    return true;
  }

  spend(asked: Asked, start: Node): void {
    asked.start = start;
    this.#unspentApprovals--;
  }

  /** The questions about this action on these inputs that are open, or approved and unspent. */
  live(call: ActionText, inputs: readonly Node[]): Asked[] {
    const latest = this.#latest.get(subjectOf(call, inputs))?.values() ?? [];
    return [...latest].filter((asked) => asked.answer === undefined || isUnspent(asked));
  }

  /** The open question of this very call, if it names all of `reasons`. */
  pending(
    call: ActionText,
    inputs: readonly Node[],
    key: string | undefined,
    reasons: readonly AskReason[],
  ): Asked | undefined {
    const asked = this.#latest.get(subjectOf(call, inputs))?.get(key);
    return asked !== undefined && asked.answer === undefined && covers(asked, reasons) ? asked : undefined;
  }

  /** An unspent approval of this action on these inputs that answers all of `reasons`. */
  approval(
    call: ActionText,
    inputs: readonly Node[],
    key: string | undefined,
    reasons: readonly AskReason[],
  ): Asked | undefined {
    if (this.#unspentApprovals === 0) return undefined;
    const byKey = this.#latest.get(subjectOf(call, inputs));
    const own = byKey?.get(key);
    if (own !== undefined && isUnspent(own) && covers(own, reasons)) return own;
    // A call that was itself put to someone does not take the approval of its double.
    if (own !== undefined && key !== undefined) return undefined;
    return [...(byKey?.values() ?? [])].find((asked) => isUnspent(asked) && covers(asked, reasons));
  }
}

export function isUnspent(asked: Asked): boolean {
  return asked.answer?.approved === true && asked.start === undefined;
}

export function covers(asked: Asked, reasons: readonly AskReason[]): boolean {
  return reasons.every(({ message, suggestion }) =>
    asked.reasons.some((known) => known.message === message && known.suggestion === suggestion),
  );
}

/** What an approval is bound to. The order of inputs and of an object's keys makes no difference. */
function subjectOf(call: ActionText, inputs: readonly Node[]): string {
  const action = actionOf(call, withSortedKeys);
  return JSON.stringify([action, inputs.map((input) => input.index).sort((a, b) => a - b)]);
}

function withSortedKeys(text: string): string {
  try {
    const value: unknown = JSON.parse(text);
    // Text that parsing would alter, such as a repeated key or a huge number, equals only itself.
    if (JSON.stringify(value) !== text) return text;
    return JSON.stringify(value, (_, part: unknown) =>
      typeof part === "object" && part !== null && !Array.isArray(part)
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1)))
        : part,
    );
  } catch {
    return text;
  }
}

export function questionOf({ id, call, inputs, key, reasons, answer, start }: Asked): Question {
  const suggestions = reasons.map(({ suggestion }) => suggestion);
  return {
    id,
    action: actionOf(call, asText),
    inputs: idsOf(inputs),
    ...(key !== undefined && { key }),
    reasons: reasons.map(({ message }) => message),
    ...(suggestions.some(Boolean) && { suggestions }),
    ...(answer && { answer: { ...answer } }),
    ...(start && { start: start.id }),
  };
}
