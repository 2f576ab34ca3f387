import { runCommandLine } from "../frame/run.ts";
import { approveCommand } from "./approve.ts";
import { compileCommand } from "./compile.ts";
import { diffCommand } from "./diff.ts";
import { divertConsole } from "./ending.ts";
import { explainCommand } from "./explain.ts";
import { exportCommand } from "./export.ts";
import { fmtCommand } from "./fmt.ts";
import { importCommand } from "./import.ts";
import { initCommand } from "./init.ts";
import { lspCommand } from "./lsp.ts";
import { queryCommand } from "./query.ts";
import { serveCommand } from "./serve.ts";
import { testCommand } from "./test.ts";

export function runCommands(): Promise<void> {
  return runCommandLine("sasy", "Compiles and tests Datalog policies for AI agents.", (parser) =>
    parser
      .middleware(divertConsole)
      .command(initCommand)
      .command(compileCommand)
      .command(testCommand)
      .command(explainCommand)
      .command(queryCommand)
      .command(diffCommand)
      .command(fmtCommand)
      .command(lspCommand)
      .command(importCommand)
      .command(exportCommand)
      .command(serveCommand)
      .command(approveCommand),
  );
}
