import { defineCommand } from "../frame/command.ts";
import { flag } from "./options.ts";

export const fmtCommand = defineCommand({
  usage: "fmt <paths..>",
  summary: "Lay out policies in the standard style",
  options: (parser) =>
    parser
      .positional("paths", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "Policies, or folders of them",
      })
      .option("check", flag("Write nothing, and fail if a file would change")),
  run: async (options) => (await import("./fmt/run.ts")).runFormat(options),
});
