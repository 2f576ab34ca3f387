// The protocol has no approvals, so they pass through the records, which the server and `sasy approve` share.
import { randomBytes } from "node:crypto";
import { digest } from "../digest.ts";
import { changeRecord, type Records } from "../storage/records.ts";

/**
 * What an approval is bound to. The inputs are no part of it: a model that tries again has read the denial,
 * so its call never has the same ones.
 */
export interface AskedCall {
  readonly session: string;
  readonly principal: string;
  readonly entity: string;
  readonly tool: string;
  readonly args: string;
}

export interface Question {
  readonly id: string;
  readonly call: AskedCall;
  readonly reasons: readonly string[];
  readonly askedAt: string;
  readonly approvedBy?: string;
}

/** The session's tag, a digest of the call, and a random part that sets each asking apart. */
const idForm = /^([0-9a-f]{12})-([0-9a-f]{8})[0-9a-f]{4}$/;

export class Questions {
  readonly #records: Records;

  constructor(records: Records) {
    this.#records = records;
  }

  /** Returns the call's open question. One that has been approved is spent, and never returned again. */
  async ask(tag: string, call: AskedCall, reasons: readonly string[]): Promise<Question> {
    const subject = JSON.stringify(call);
    const slot = digest(subject).slice(0, 8);
    const id = `${tag}-${slot}${randomBytes(2).toString("hex")}`;
    const fresh = { id, call, reasons, askedAt: new Date().toISOString() };
    let question: Question = fresh;
    await changeRecord<Question, Question | undefined>(
      this.#records,
      `questions/${tag}/${slot}`,
      (earlier) => {
        const isSame =
          JSON.stringify(earlier?.call) === subject &&
          reasons.every((reason) => earlier?.reasons.includes(reason));
        question = earlier && isSame ? earlier : fresh;
        return question.approvedBy === undefined ? question : undefined;
      },
    );
    return question;
  }

  /** Returns nothing if no open question has the ID. */
  async approve(id: string, approvedBy: string): Promise<Question | undefined> {
    const [, tag, slot] = idForm.exec(id) ?? [];
    if (tag === undefined) return undefined;
    const question = await changeRecord<Question, Question | undefined>(
      this.#records,
      `questions/${tag}/${slot}`,
      (asked) => (asked?.id === id ? { approvedBy, ...asked } : asked),
    );
    return question?.id === id ? question : undefined;
  }

  /** The oldest first. */
  async unanswered(): Promise<Question[]> {
    const questions = (await this.#records.list("questions")).map((text): Question => JSON.parse(text));
    return questions
      .filter(({ approvedBy }) => approvedBy === undefined)
      .sort((a, b) => Date.parse(a.askedAt) - Date.parse(b.askedAt));
  }

  endSession(tag: string): Promise<void> {
    return this.#records.clear(`questions/${tag}`);
  }
}
