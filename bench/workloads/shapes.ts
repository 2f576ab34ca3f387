// How the messages of a session hang together, whatever they say.
import type { Message, MessageContent, ToolCall } from "../../runtime/index.ts";

export interface ScriptedCall extends ToolCall {
  readonly result: string;
  readonly agent?: string;
}

/** Five messages: a request, a model call, the results of its two tool calls, and the model's reply. */
export interface Turn {
  readonly request: string;
  readonly calls: readonly [ScriptedCall, ScriptedCall];
  readonly reply: string;
}

export const messagesInTurn = 5;

export type Recording = (message: Message) => string;

/** A number from 0 up to, and not including, `bound`. */
export type Pick = (bound: number) => number;

export interface Graph {
  /** They take turns in order. */
  readonly agents: number;
  /** Records the turn, and returns the ID of its reply. */
  play(turn: Turn, agent: number): string;
}

type Shape = (record: Recording, turns: number, pick: Pick) => Graph;

function modelCall({ calls }: Turn): MessageContent {
  return { role: "assistant", toolCalls: calls.map(({ tool, args }) => ({ tool, args })) };
}

function resultOf({ tool, args, result, agent }: ScriptedCall): MessageContent {
  return { role: "tool", text: result, agent, resultOf: { tool, args } };
}

/** Both model calls read the agent's whole history, which ends in `last`. The tools run in parallel. */
function converse(record: Recording, turn: Turn, last: string, briefedBy: readonly string[] = []): string {
  const request = record({ role: "user", text: turn.request, inputs: briefedBy });
  const call = record({ ...modelCall(turn), inherit: last, inputs: [request] });
  const results = turn.calls.map((each) => record({ ...resultOf(each), inputs: [call] }));
  return record({ role: "assistant", text: turn.reply, inherit: call, inputs: results });
}

function conversations(record: Recording, agents: number): Graph {
  const prompt = record({ role: "system", text: "Be of use." });
  const latest: string[] = [];
  return {
    agents,
    play(turn, agent) {
      latest[agent] = converse(record, turn, latest[agent] ?? prompt);
      return latest[agent];
    },
  };
}

/** One message after another, each with the inputs that `choose` takes from those before it. */
function sequence(record: Recording, choose: (earlier: readonly string[]) => string[]): Graph {
  const ids = [record({ role: "system", text: "Be of use." })];
  return {
    agents: 1,
    play(turn) {
      const contents: MessageContent[] = [
        { role: "user", text: turn.request },
        modelCall(turn),
        ...turn.calls.map(resultOf),
        { role: "assistant", text: turn.reply },
      ];
      for (const content of contents) ids.push(record({ ...content, inputs: choose(ids) }));
      return ids.at(-1) as string;
    },
  };
}

const fanOutRounds = 20;

/** Twenty rounds at every length, so 100,000 messages have a thousand sub-agents and 1,000 have ten. */
function fanOut(record: Recording, turns: number): Graph {
  const agents = Math.max(2, Math.min(1000, Math.round(turns / fanOutRounds)));
  const prompt = record({ role: "system", text: "Be of use." });
  let lead = record({ role: "assistant", text: "Split the work.", inputs: [prompt] });
  const latest: string[] = [];
  return {
    agents,
    play(turn, agent) {
      if (agent === 0 && latest.length > 0)
        lead = record({ role: "assistant", inherit: lead, inputs: latest });
      latest[agent] = converse(record, turn, latest[agent] ?? prompt, [lead]);
      return latest[agent];
    },
  };
}

export const shapes = {
  history: (record) => conversations(record, 1),
  chain: (record) => sequence(record, (earlier) => earlier.slice(-1)),
  tasks: (record, turns) => conversations(record, Math.min(100, Math.ceil(turns / 2))),
  "fan-out": fanOut,
  random: (record, _, pick) =>
    sequence(record, (earlier) => [1, 2, 3].map(() => earlier[pick(earlier.length)] as string)),
} satisfies Record<string, Shape>;

export type ShapeName = keyof typeof shapes;

/** A random graph has a target for memory, and none for speed. */
export const timedShapes: readonly ShapeName[] = ["history", "chain", "tasks", "fan-out"];
