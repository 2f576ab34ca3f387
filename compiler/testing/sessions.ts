import type fc from "fast-check";
import type { Action } from "../../runtime/action.ts";
import type { CheckEvent, HeaderEvent, SessionEvent } from "../../runtime/log/events.ts";
import type { MessageContent, MetadataFact, ToolCall } from "../../runtime/message.ts";
import { type Dice, rolled } from "./dice.ts";
import { untidyArguments } from "./fields.ts";
import { tools, words } from "./vocabulary.ts";

class Writer {
  readonly #dice: Dice;
  /** Each message's inputs, written out. */
  readonly #inputs = new Map<string, string[]>();

  constructor(dice: Dice) {
    this.#dice = dice;
  }

  header(): HeaderEvent {
    const dice = this.#dice;
    return {
      type: "session",
      version: 1,
      ...(dice.chance(0.3) && { principal: dice.chance(0.1) ? null : dice.pick(words) }),
      ...(dice.chance(0.5) && { roles: dice.several(1, 2, () => dice.pick(words)) }),
      ...(dice.chance(0.5) && { tenant: dice.pick(words), entity: dice.pick(words) }),
      metadata: dice.several(0, 2, () => this.#fact()),
    };
  }

  change(): SessionEvent {
    if (this.#dice.chance(0.03)) return { type: "roles", roles: [this.#dice.pick(words)] };
    if (this.#dice.chance(0.15)) return { type: "metadata", facts: [this.#fact()] };
    const id = `m${this.#inputs.size + 1}`;
    const { inherit, inputs } = this.#ancestry();
    this.#inputs.set(id, [...(inherit ? this.#history(inherit) : []), ...inputs]);
    return { type: "message", id, ...this.#content(), ...(inherit && { inherit }), inputs };
  }

  check(): CheckEvent {
    const dice = this.#dice;
    const inputs = dice.chance(0.6) ? [...this.#inputs.keys()].slice(-1) : this.#someIds(0, 3);
    const at = dice.pick(["2029-12-31T23:59:59Z", "2030-01-02"]);
    const action = (): Action => ({ ...this.#action(), at });
    if (dice.chance(0.7)) return { type: "check", action: action(), inputs };
    return { type: "check", actions: dice.several(1, 3, action), inputs };
  }

  #history(id: string): string[] {
    return [...(this.#inputs.get(id) ?? []), id];
  }

  #someIds(least: number, most: number): string[] {
    const ids = [...this.#inputs.keys()];
    return ids.length === 0 ? [] : this.#dice.several(least, most, () => this.#dice.pick(ids.slice(-6)));
  }

  #ancestry(): { inherit?: string; inputs: string[] } {
    const [earlier] = this.#someIds(1, 1);
    if (!earlier) return { inputs: [] };
    return this.#dice.oneOf<{ inherit?: string; inputs: string[] }>(
      () => ({ inputs: this.#someIds(0, 3) }),
      () => ({ inputs: [...this.#inputs.keys()].slice(-1) }),
      () => ({ inputs: [...this.#inputs.keys()].slice(-1) }),
      () => ({ inherit: earlier, inputs: this.#someIds(0, 2) }),
      () => ({ inputs: [...this.#history(earlier), ...this.#someIds(0, 2)] }),
    );
  }

  #fact(): MetadataFact {
    const dice = this.#dice;
    const [id] = this.#someIds(1, 1);
    if (id && dice.chance(0.4)) return ["mark", id];
    return [dice.pick(["set", "set", ...tools]), dice.pick(words), dice.pick(words)];
  }

  #call(): ToolCall {
    const dice = this.#dice;
    const args = { k: dice.pick(words), n: dice.pick([0, 1, 1, 2, 3, "1"]), ...untidyArguments(dice) };
    return { tool: dice.pick(tools), args };
  }

  #content(): MessageContent {
    const dice = this.#dice;
    const kind = dice.oneOf<MessageContent>(
      () => ({ role: dice.pick(["user", "user", "system", "agent"]) }),
      () => ({ role: "assistant", toolCalls: dice.several(0, 1, () => this.#call()) }),
      () => ({ role: "tool", resultOf: this.#call() }),
      () => ({ role: "tool", resultOf: this.#call() }),
      () => ({ role: "tool", resultOf: this.#call() }),
      () => ({ role: "tool", [dice.pick(["failureOf", "startOf"])]: this.#call() }),
    );
    return {
      ...kind,
      text: dice.chance(0.04) ? '{"provenance":"unattributed external input"}' : dice.pick(words),
      ...(dice.chance(0.6) && { agent: dice.pick(words) }),
      ...(dice.chance(0.5) && { entity: dice.pick(words) }),
      ...(dice.chance(0.4) && { metadata: dice.pick(words) }),
      ...(dice.chance(0.1) && { [dice.pick(["text", "agent", "entity", "toolCalls", "metadata"])]: null }),
    };
  }

  #action(): Action {
    const dice = this.#dice;
    const action = dice.chance(0.85)
      ? this.#call()
      : dice.pick<Action>([
          { url: "https://example.com/a", body: { k: "1" } },
          { url: "https://example.org/" },
          { send: { role: "assistant", text: dice.pick(words) } },
          { tool: "send", args: "[1]" },
          { tool: "other" },
        ]);
    return dice.chance(0.3) ? { ...action, metadata: [["risk", dice.pick(words)]] } : action;
  }
}

/** One session each. Most have a check after every event; the others leave views several messages behind. */
export function sessions(): fc.Arbitrary<SessionEvent[]> {
  return rolled((dice) => {
    const writer = new Writer(dice);
    const header = writer.header();
    const density = dice.pick([1, 1, 0.3]);
    const events = dice.several(4, 14, () => [
      ...(dice.chance(density) ? [writer.check()] : []),
      writer.change(),
    ]);
    return [header, ...events.flat(), writer.check(), writer.check()];
  });
}
