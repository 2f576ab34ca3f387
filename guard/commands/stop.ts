import { setTimeout as sleep } from "node:timers/promises";
import { defineCommand, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { print, printJson } from "../../frame/output.ts";
import { ask } from "../client/connection.ts";
import { guardHome } from "../core/protocol.ts";
import { runningDaemon } from "../daemon/process.ts";

const patienceMilliseconds = 2_000;

async function hasEnded(home: string, pid: number): Promise<boolean> {
  const deadline = Date.now() + patienceMilliseconds;
  while ((await runningDaemon(home)) === pid) {
    if (Date.now() > deadline) return false;
    await sleep(20);
  }
  return true;
}

export const stopCommand = defineCommand({
  usage: "stop",
  summary: "End the daemon; the next tool call starts it again",
  options: (parser) => parser,
  async run({ json }) {
    const home = guardHome(process.env);
    const pid = await runningDaemon(home);
    const reply = await ask(home, { command: "stop" }, patienceMilliseconds).catch(() => undefined);
    if (pid !== undefined && !(await hasEnded(home, pid))) {
      process.kill(pid, "SIGKILL");
      if (!(await hasEnded(home, pid))) throw new InputError(`the daemon, process ${pid}, does not end`);
    }
    const stopped = pid !== undefined || reply !== undefined;
    if (json) printJson({ stopped });
    else print(stopped ? "Stopped the daemon." : "No daemon is running.");
    return exitStatus.fine;
  },
});
