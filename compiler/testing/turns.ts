// Sessions in which the ideas of wordings.ts come up.
import type fc from "fast-check";
import type { Action, Message, SessionEvent } from "../../runtime/index.ts";
import { type Dice, rolled } from "./dice.ts";
import { header } from "./events.ts";

const tools = ["fetch", "edit", "test", "pay"];

function argsOf(page: number, to: string, amount: number): object {
  return { url: `https://pages.example/${page}`, suite: "unit", to, amount };
}

/**
 * One conversation that repeats: a user's turn, a reply that reads the whole history, a result, and a reply.
 * Each call records a turn, and gives the check that follows it.
 */
export function turnsOf(record: (message: Message) => string): () => { action: Action; inputs: string[] } {
  let turn = 0;
  let last: string | undefined;
  return () => {
    const args = argsOf(turn, "bo", 1 + (turn % 9));
    const resultOf = { tool: tools[turn++ % tools.length] as string, args };
    const user = record({ role: "user", text: "yes" });
    const call = record({ role: "assistant", text: "On it.", inherit: last, inputs: [user] });
    const result = record({ role: "tool", text: '{"status":"ok"}', resultOf, inputs: [call] });
    last = record({ role: "assistant", text: "Done.", inherit: call, inputs: [result] });
    // Any page so far, by a stride that no cache foresees.
    const page = tools.length * ((turn * 7919) % Math.ceil(turn / tools.length));
    return { action: { tool: "send", args: { ...argsOf(page, "bo", 2), turn } }, inputs: [last] };
  };
}

function contentOf(dice: Dice): Message {
  if (dice.chance(0.3)) return { role: dice.pick(["user", "assistant"]), text: dice.pick(["yes", "no"]) };
  const tool = dice.pick([...tools, ...tools, "sanitize", "sanitize", "review"]);
  const call = { tool, args: argsOf(dice.between(0, 3), dice.pick(["ana", "bo"]), dice.between(1, 9)) };
  const text = JSON.stringify({ status: dice.pick(["ok", "ok", "failed"]) });
  return { role: "tool", text, [dice.chance(0.9) ? "resultOf" : "failureOf"]: call };
}

/** With branches, joins and several current messages, and long enough for a key to have many rows. */
export function branchingSessions(length: number): fc.Arbitrary<SessionEvent[]> {
  return rolled((dice) => {
    const events: SessionEvent[] = [header];
    const ids: string[] = [];
    const reach = dice.pick([2, 4, 12]);
    const recent = (most: number): string[] =>
      ids.length > 0 ? dice.several(1, most, () => dice.pick(ids.slice(-reach))) : [];
    while (ids.length < length) {
      const [inherit] = dice.chance(0.1) ? recent(1) : [];
      const inputs = dice.chance(0.05) ? [] : [...recent(2), ...recent(dice.pick([1, 1, 3]))];
      const id = `m${ids.length + 1}`;
      events.push({ type: "message", id, ...contentOf(dice), ...(inherit && { inherit }), inputs });
      ids.push(id);
      if (!dice.chance(14 / length)) continue;
      const args = argsOf(dice.between(0, 3), dice.pick(["ana", "bo"]), dice.between(1, 12));
      events.push({ type: "check", action: { tool: "send", args }, inputs: recent(dice.pick([1, 1, 3])) });
    }
    return events;
  });
}
