import { defineCommand } from "../frame/command.ts";
import { functorsOption, textOption } from "./options.ts";

export const queryCommand = defineCommand({
  usage: "query <policy> [relations..]",
  summary: "Print the rows of relations (default: those marked .output)",
  options: (parser) =>
    parser
      .positional("policy", { type: "string", demandOption: true })
      .positional("relations", { type: "string", array: true })
      .options({
        at: textOption("Evaluate at the check on FILE:LINE of a session file"),
        prelude: { type: "boolean", default: true, describe: "--no-prelude takes a plain Datalog program" },
        functors: functorsOption,
      }),
  run: async (options) => (await import("./query/run.ts")).runQuery(options),
});
