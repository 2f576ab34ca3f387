import type { SessionEvent } from "../../../runtime/index.ts";

/**
 * A conversation in which every model call lists the whole history as its inputs. The fifth call reads
 * `read_confidential`, and the last check is an external `publish`.
 */
export function fullHistory(messages: number): SessionEvent[] {
  const events: SessionEvent[] = [{ type: "session", version: 1, name: `${messages} messages` }];
  const ids: string[] = [];
  const add = (message: object, inputs: string[]) => {
    ids.push(`m${ids.length + 1}`);
    events.push({ type: "message", id: ids.at(-1), ...message, inputs } as SessionEvent);
  };
  const propose = (call: { tool: string; args: object }) => {
    add({ role: "assistant", toolCalls: [call] }, [...ids]);
    events.push({ type: "check", action: call, inputs: ids.slice(-1) });
  };
  for (let turn = 0; ids.length < messages - 1; turn++) {
    if (turn % 4 === 0 || ids.length === messages - 2)
      add({ role: "user", text: `Go on with part ${turn}` }, []);
    if (ids.length > messages - 3) continue;
    const call = { tool: turn === 4 ? "read_confidential" : "read_public", args: { page: turn } };
    propose(call);
    add({ role: "tool", text: `The text of page ${turn}`, resultOf: call }, ids.slice(-1));
  }
  propose({ tool: "publish", args: { destination: "external" } });
  return events;
}
