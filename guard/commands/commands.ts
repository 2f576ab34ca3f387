import { runCommandLine } from "../../frame/run.ts";
import { auditCommand } from "./audit.ts";
import { installCommand, uninstallCommand } from "./install.ts";
import { logCommand } from "./log.ts";
import { approveCommand, rejectCommand } from "./settle.ts";
import { statusCommand } from "./status.ts";
import { stopCommand } from "./stop.ts";

export function runCommands(): Promise<void> {
  return runCommandLine("sasy-guard", "Enforces a policy on every tool call of a coding agent.", (parser) =>
    parser
      .command(installCommand)
      .command(uninstallCommand)
      .command(statusCommand)
      .command(approveCommand)
      .command(rejectCommand)
      .command(logCommand)
      .command(auditCommand)
      .command(stopCommand)
      // The client answers it before this file is loaded, unless it is given something that it does not take.
      .command("hook", "Answer the hook event on standard input; the coding agent runs this", {}, () => {
        throw new Error("`hook` takes no options but `--host NAME`");
      }),
  );
}
