import { connect } from "node:net";
import { join } from "node:path";
import { deadlines, type Reply, type Request, stateFiles } from "../core/protocol.ts";

/** Runs `step` inside `folder`. A socket's path may hold only about 100 bytes, so it is named from there. */
function inFolder<Result>(folder: string, step: () => Result): Result {
  let before = "/";
  try {
    before = process.cwd();
  } catch {
    // The agent has deleted its working directory.
  }
  process.chdir(folder);
  try {
    return step();
  } finally {
    process.chdir(before);
  }
}

/** The daemon's reply, or `undefined` if none listens. Rejects if it hangs or dies while at work. */
export function ask(
  home: string,
  request: Request,
  silence: number = deadlines.silenceMilliseconds,
): Promise<Reply | undefined> {
  return new Promise<Reply | undefined>((resolve, reject) => {
    const path = join(home, stateFiles.socket);
    // This also runs inside a host's own process, whose folder is best left alone.
    const socket =
      Buffer.byteLength(path) < 100 ? connect(path) : inFolder(home, () => connect(stateFiles.socket));
    const chunks: Buffer[] = [];
    socket.setTimeout(silence, () => socket.destroy(new Error("the daemon does not answer")));
    socket.on("error", reject);
    socket.on("data", (chunk) => chunks.push(chunk));
    socket.on("end", () => {
      socket.destroy();
      const reply = replyIn(Buffer.concat(chunks).toString());
      if (reply) resolve(reply);
      else reject(new Error("the daemon stopped without an answer"));
    });
    socket.write(`${JSON.stringify(request)}\n`);
  }).catch((error: NodeJS.ErrnoException) => {
    if (["ENOENT", "ECONNREFUSED", "ENOTSOCK"].includes(error.code ?? "")) return undefined;
    throw error;
  });
}

/** An allow is an empty `output`, so that no truncated or foreign reply can pass for one. */
function replyIn(text: string): Reply | undefined {
  try {
    const reply: Reply = JSON.parse(text);
    return typeof (reply.failure ?? reply.refusal ?? reply.output) === "string" ? reply : undefined;
  } catch {
    return undefined;
  }
}
