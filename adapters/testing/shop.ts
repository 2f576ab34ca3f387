// An MCP server in this process, with one tool that always gives the same answer.
import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export const getOrder = {
  name: "get_order",
  description: "Looks an order up",
  inputSchema: { type: "object", properties: { id: { type: "string" } }, required: ["id"] },
};

export const picture = { type: "image", data: "AAAA", mimeType: "image/png" };
export const textPart = (text: string) => ({ type: "text", text });

/** The ways in which servers answer with a value. */
export const answers = {
  "a text part": (value) => ({ content: [textPart(JSON.stringify(value))] }),
  "structured content": (value) => ({ content: [], structuredContent: value }),
  both: (value) => ({ content: [textPart(JSON.stringify(value))], structuredContent: value }),
  "a text part and a picture": (value) => ({ content: [picture, textPart(JSON.stringify(value))] }),
  "structured content and a picture": (value) => ({ content: [picture], structuredContent: value }),
  "an embedded resource": (value) => ({
    content: [{ type: "resource", resource: { uri: "order://7", text: JSON.stringify(value) } }],
  }),
};

export class Shop {
  readonly #answer: object;

  constructor(answer: object) {
    this.#answer = answer;
  }

  /** Answers a request in this process, with no socket. */
  readonly fetch = async (url, init) => {
    if (init.method !== "POST") return new Response(null, { status: 405 });
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await this.#serve(transport);
    return transport.handleRequest(new Request(url, init));
  };

  async transport() {
    const [near, far] = InMemoryTransport.createLinkedPair();
    await this.#serve(far);
    return near;
  }

  async #serve(transport) {
    const server = new Server({ name: "shop", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: [getOrder] }));
    server.setRequestHandler(CallToolRequestSchema, () => this.#answer);
    await server.connect(transport);
  }

  async client() {
    const client = new Client({ name: "clerk", version: "1" });
    await client.connect(await this.transport());
    return client;
  }
}
