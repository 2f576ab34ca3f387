import { execFile } from "node:child_process";
import { ask } from "../../../client/connection.ts";
import { deadlines, guardHome, type Reply } from "../../../core/protocol.ts";

/** pi may be a program of its own, or run on another Node than the guard. */
export interface Programs {
  readonly node: string;
  readonly client: string;
}

/** Never rejects. Anything but an `output` blocks. */
export type Transport = (event: string) => Promise<Reply>;

function askDaemon(event: string): Promise<Reply | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, deadlines.hookMilliseconds, undefined);
    const environment = { ...process.env };
    void ask(guardHome(environment), { command: "hook", host: "pi", event, environment })
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}

function runHook({ node, client }: Programs, event: string): Promise<Reply> {
  return new Promise((resolve) => {
    const options = { cwd: "/", timeout: deadlines.hostSeconds * 1000, killSignal: "SIGKILL" } as const;
    const hook = execFile(node, [client, "hook", "--host", "pi"], options, (error, output, complaint) => {
      if (!error) resolve({ output: output.trim() });
      else if (complaint.includes("sasy-guard ") && !complaint.includes("\n    at "))
        resolve({ refusal: complaint.trim() });
      else {
        const recovery = "To recover, the user runs `sasy-guard status` in their own terminal.";
        resolve({
          refusal: `sasy-guard could not judge this, so it is blocked: ${error.message}\n${recovery}`,
        });
      }
    });
    hook.stdin?.on("error", () => undefined).end(event);
  });
}

/** Starts no process while a daemon answers. Otherwise the hook starts one, keeps the event, or says what is wrong. */
export function transportTo(programs: Programs): Transport {
  return async (event) => {
    const reply = await askDaemon(event);
    return reply && reply.failure === undefined ? reply : runHook(programs, event);
  };
}
