import { sendJson, serveOnLoopback } from "../../../testing/loopback.ts";

export interface ResponsesRequest {
  readonly input: readonly Readonly<Record<string, unknown>>[];
  readonly isSubAgent: boolean;
}

const done = { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] };

/** A scripted model that speaks the streaming Responses API. A reply is one item, and none ends the turn. */
export async function mockResponses(script: (request: ResponsesRequest) => object | undefined) {
  const requests: ResponsesRequest[] = [];
  const server = await serveOnLoopback((request, body, response) => {
    if (request.method !== "POST") return sendJson(response, { models: [] });
    const seen = { input: JSON.parse(body).input, isSubAgent: "x-openai-subagent" in request.headers };
    const serial = requests.push(seen);
    const call = script(seen);
    const send = (type: string, fields: object) =>
      response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    const id = `response_${serial}`;
    response.writeHead(200, { "content-type": "text/event-stream" });
    send("response.created", { response: { id } });
    send("response.output_item.done", {
      item: { id: `item_${serial}`, ...(call ? { call_id: `call_${serial}`, ...call } : done) },
    });
    send("response.completed", {
      response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } },
    });
    response.end();
  });
  return { ...server, requests };
}
