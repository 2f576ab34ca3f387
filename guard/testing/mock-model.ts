import { sendJson, serveOnLoopback } from "./loopback.ts";

export interface ModelRequest {
  readonly messages: { role: string; content: string | Record<string, unknown>[] }[];
  /** Set on the requests of a sub-agent. */
  readonly agent: string | undefined;
  /** How many replies the model has given in this conversation. */
  readonly step: number;
}

/** Text ends the turn; a list holds the tool calls of one reply. */
export type ModelReply = string | { name: string; input: object }[];

/** A scripted model that speaks the streaming Messages API. */
export async function mockModel(script: (request: ModelRequest) => ModelReply) {
  const requests: ModelRequest[] = [];
  const server = await serveOnLoopback((request, body, response) => {
    if (request.method !== "POST" || request.url?.split("?")[0] !== "/v1/messages") {
      return sendJson(response, {}, 404);
    }
    const { messages, model } = JSON.parse(body) as { messages: ModelRequest["messages"]; model: string };
    const seen = {
      messages,
      agent: request.headers["x-claude-code-agent-id"] as string | undefined,
      step: messages.filter(({ role }) => role === "assistant").length,
    };
    const serial = requests.push(seen);
    const reply = script(seen);

    response.writeHead(200, { "content-type": "text/event-stream" });
    const send = (type: string, fields: object = {}) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    const sendBlock = (index: number, block: object, delta: object) => {
      send("content_block_start", { index, content_block: block });
      send("content_block_delta", { index, delta });
      send("content_block_stop", { index });
    };
    const usage = { input_tokens: 1, output_tokens: 1 };
    send("message_start", {
      message: { id: `msg_${serial}`, type: "message", role: "assistant", model, content: [], usage },
    });
    if (typeof reply === "string") {
      sendBlock(0, { type: "text", text: "" }, { type: "text_delta", text: reply });
    } else {
      for (const [index, { name, input }] of reply.entries()) {
        sendBlock(
          index,
          { type: "tool_use", id: `toolu_${serial}_${index}`, name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
        );
      }
    }
    send("message_delta", {
      delta: { stop_reason: typeof reply === "string" ? "end_turn" : "tool_use" },
      usage,
    });
    send("message_stop");
    response.end();
  });
  return { ...server, requests };
}
