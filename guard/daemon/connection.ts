import type { Socket } from "node:net";
import { deadlines, type Reply, type Request } from "../core/protocol.ts";

/** Reads one request from the socket and writes its reply. */
export function serve(socket: Socket, answer: (request: Request) => Promise<Reply>): void {
  const chunks: Buffer[] = [];
  // A client that has left blocks its call by itself.
  socket.on("error", () => socket.destroy());
  socket.setTimeout(deadlines.silenceMilliseconds * 3, () => socket.destroy());
  socket.on("data", async function take(chunk: Buffer) {
    chunks.push(chunk);
    if (!chunk.includes("\n")) return;
    socket.off("data", take);
    const heartbeat = setInterval(() => socket.write(" "), deadlines.heartbeatMilliseconds);
    let reply: Reply;
    try {
      reply = await answer(JSON.parse(Buffer.concat(chunks).toString()));
    } catch (error) {
      reply = { failure: error instanceof Error ? error.message : String(error) };
    }
    clearInterval(heartbeat);
    socket.end(JSON.stringify(reply));
  });
}
