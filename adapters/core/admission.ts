// Decides whether one call may run: the check, the ask and the transforms.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { Answer, BeginDecision, Decision, Question } from "../../runtime/index.ts";
import { type CallCheck, failedDecision } from "./call-check.ts";
import type { Ask } from "./options.ts";
import type { Scope } from "./scope.ts";
import type { SessionIndex } from "./session-index.ts";
import { messageOf } from "./text.ts";

export interface Asking {
  readonly ask: Ask;
  /** The question was open before this attempt. */
  readonly resumed: boolean;
  /** Whether an answer to that question is an answer to this one. */
  isSettledBy(question: string): Promise<boolean>;
}

type FlowAnswer = Answer | "pause" | undefined;

/**
 * A framework's way to reach a person.
 * It gives their answer, `"pause"` when a later attempt will bring one, or nothing when it cannot ask.
 */
export type ApprovalFlow = (asking: Asking) => FlowAnswer | Promise<FlowAnswer>;

/** What a framework brings to the admission of a call. */
export interface Gate {
  readonly approval?: ApprovalFlow | undefined;
  /** Aborts when the run is stopped. */
  readonly signal?: AbortSignal | undefined;
}

export type Admitted =
  | { readonly status: "admitted"; readonly start: string; readonly args: unknown }
  | { readonly status: "denied"; readonly decision: Decision }
  | { readonly status: "paused"; readonly ask: Ask };

function unapproved(reasons: readonly string[], suggestion: string): Decision {
  return {
    verdict: "deny",
    reasons: reasons.map((message) => ({ kind: "ask", message, suggestion })),
    transforms: [],
  };
}

const stopped = failedDecision("The run was stopped");

/** An error in our own words, which the model may read. */
class Obstacle extends Error {}

/** Two rules may share a message and differ in their suggestions. */
function reasonsOf({ reasons, suggestions = [] }: Question): string[] {
  return reasons.map((message, index) => JSON.stringify([message, suggestions[index] ?? ""]));
}

export class Admission {
  readonly #conversation: Scope;
  readonly #index: SessionIndex;
  readonly #check: CallCheck;

  constructor(check: CallCheck) {
    this.#conversation = check.conversation;
    this.#index = check.index;
    this.#check = check;
  }

  /**
   * For frameworks that settle approvals before the tool: opens the question, if there is one to ask.
   * It gives a denial if the check failed, which must not be tried a second time.
   */
  async preview(): Promise<Ask | Decision | undefined> {
    const decision = await this.#check.beginIfAsking();
    if (decision?.verdict !== "ask") return decision;
    await this.#conversation.monitor.report(decision, this.#check.call);
    return this.#askOf(decision.id, decision);
  }

  async admit({ approval: flow, signal = new AbortController().signal }: Gate): Promise<Admitted> {
    const { onAsk, observeOnly } = this.#conversation.monitor.settings;
    if (observeOnly) return this.#observe();
    if (signal.aborted) return this.deny(stopped);
    // A question left open comes first: its refusal stands even if the policy has stopped asking.
    const waiting = flow === undefined || onAsk !== undefined ? undefined : await this.#openQuestion();
    let ask = waiting;
    if (ask === undefined) {
      const decision = await this.#decide();
      if (decision.verdict !== "ask") return this.#conclude(decision);
      ask = this.#askOf(decision.id, decision);
    }
    const answer = await (onAsk === undefined
      ? flow?.(this.#asking(ask, waiting !== undefined))
      : this.#askCallback(ask, signal));
    if (signal.aborted) return this.#refuse(ask, stopped, undefined);
    if (answer === "pause") return { status: "paused", ask };
    if (answer instanceof Error) return this.#refuse(ask, failedDecision(answer.message), undefined);
    if (answer === undefined) {
      return this.#refuse(
        ask,
        unapproved(ask.reasons, "It needs approval, and nobody can be asked here"),
        undefined,
      );
    }
    const by = answer.by ?? this.#conversation.caller.principal ?? undefined;
    if (answer.approved !== true)
      return this.#refuse(ask, unapproved(ask.reasons, "Approval was refused"), by);
    await this.#index.session.answer(ask.question, { approved: true, by });
    const decision = await this.#decide();
    if (decision.verdict !== "ask") return this.#conclude(decision);
    const anew = this.#askOf(decision.id, decision);
    return this.#refuse(
      anew,
      unapproved(anew.reasons, "The approval does not cover this; call again"),
      undefined,
    );
  }

  async #observe(): Promise<Admitted> {
    const decision = await this.#decide();
    if (decision.verdict === "allow") return this.#conclude(decision);
    const { id } = await this.#index.record(
      { kind: "start", token: this.#check.token, attempt: randomUUID() },
      { role: "agent", startOf: this.#check.toolCall, inputs: [this.#check.asker.id] },
    );
    return { status: "admitted", start: id, args: this.#check.request.args };
  }

  async #decide(): Promise<BeginDecision> {
    const decision = await this.#check.begin();
    await this.#conversation.monitor.report(decision, this.#check.call);
    return decision;
  }

  async #conclude(decision: BeginDecision): Promise<Admitted> {
    if (decision.verdict === "deny") return { status: "denied", decision };
    const { monitor } = this.#conversation;
    const { transforms = {}, observeOnly } = monitor.settings;
    let args = this.#check.request.args;
    try {
      if (this.#check.argsChanged) throw new Obstacle("its arguments changed during the check");
      for (const id of decision.transforms) {
        const transform = Object.hasOwn(transforms, id) ? transforms[id] : undefined;
        if (transform === undefined)
          throw new Obstacle(`the transform \`${id}\` is not among \`transforms\``);
        if (!observeOnly) args = await transform({ ...(args as object) }, this.#check.call);
      }
    } catch (error) {
      const why = error instanceof Obstacle ? error.message : `a transform failed: ${messageOf(error)}`;
      const failure = failedDecision(`The call cannot run as the policy allowed it, since ${why}`);
      await monitor.report(failure, this.#check.call);
      if (!observeOnly) return { status: "denied", decision: failure };
    }
    return { status: "admitted", start: decision.id, args };
  }

  #askOf(question: string, { reasons }: Decision): Ask {
    return { ...this.#check.call, question, reasons: reasons.map(({ message }) => message) };
  }

  #asking(ask: Ask, resumed: boolean): Asking {
    return {
      ask,
      resumed,
      isSettledBy: async (id) => id === ask.question || this.#wasSuspendedAfter(id, ask),
    };
  }

  /** A handler that suspended its run begins again, and the approval that it had still stands. */
  async #wasSuspendedAfter(question: string, ask: Ask): Promise<boolean> {
    const earlier = await this.#index.session.question(question);
    const current = await this.#index.session.question(ask.question);
    await this.#index.catchUp();
    return (
      earlier?.start !== undefined &&
      current !== undefined &&
      earlier.key === current.key &&
      isDeepStrictEqual(earlier.action, current.action) &&
      reasonsOf(current).every((reason) => reasonsOf(earlier).includes(reason)) &&
      this.#index.isSuspended(this.#check.token)
    );
  }

  async #openQuestion(): Promise<Ask | undefined> {
    const open = await this.#check.openQuestion();
    return open && { ...this.#check.call, question: open.id, reasons: open.reasons };
  }

  /** Gives up when the run is stopped, whether or not the callback does. */
  async #askCallback(ask: Ask, signal: AbortSignal): Promise<Answer | Error> {
    const { onAsk } = this.#conversation.monitor.settings;
    const settled = new AbortController();
    try {
      signal.throwIfAborted();
      const stop = once(signal, "abort", { signal: settled.signal }).then(
        () => false,
        () => false,
      );
      const answer = await Promise.race([stop, onAsk?.(ask, { signal })]);
      return typeof answer === "object" && answer !== null ? answer : { approved: answer === true };
    } catch (error) {
      return new Error(`The call needs approval, and asking failed: ${messageOf(error)}`);
    } finally {
      settled.abort();
    }
  }

  async #refuse(ask: Ask, decision: Decision, by: string | undefined): Promise<Admitted> {
    await this.#index.session.answer(ask.question, { approved: false, by });
    return this.deny(decision);
  }

  async deny(decision: Decision): Promise<Admitted> {
    await this.#conversation.monitor.report(decision, this.#check.call);
    return { status: "denied", decision };
  }
}
