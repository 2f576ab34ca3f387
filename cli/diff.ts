import { defineCommand } from "../frame/command.ts";
import { functorsOption } from "./options.ts";

export const diffCommand = defineCommand({
  usage: "diff <old> <new> <sessions..>",
  summary: "List the decisions that a change of policy would flip",
  options: (parser) =>
    parser
      .positional("old", { type: "string", demandOption: true, describe: "The policy before the change" })
      .positional("new", { type: "string", demandOption: true, describe: "The policy after it" })
      .positional("sessions", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "Files and folders",
      })
      .option("functors", functorsOption),
  run: async (options) => (await import("./diff/run.ts")).runDiff(options),
});
