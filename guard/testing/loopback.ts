import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type Handler = (request: IncomingMessage, body: string, response: ServerResponse) => unknown;

export const faults = {
  error: (_request, _body, response) => sendJson(response, {}, 503),
  disconnection: (request) => request.socket.destroy(),
  nonsense: (_request, _body, response) => response.end("<html>Please log in</html>"),
  silence: () => undefined,
} satisfies Record<string, Handler>;

/** An HTTP server on a free loopback port. */
export async function serveOnLoopback(handle: Handler) {
  const paths: string[] = [];
  let handler = handle;
  const server = createServer(async (request, response) => {
    paths.push(request.url ?? "");
    handler(request, await text(request), response);
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** What it has been asked for, in order. */
    paths,
    /** With no fault, it works again. */
    breakWith: (fault?: keyof typeof faults) => {
      handler = fault ? faults[fault] : handle;
    },
    close: () => {
      server.closeAllConnections();
      server.close();
    },
  };
}

export function sendJson(response: ServerResponse, value: unknown, status = 200) {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(value));
}
