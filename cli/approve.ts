import { defineCommand } from "../frame/command.ts";
import { textOption } from "./options.ts";
import { storageOptions } from "./serve.ts";

export const approveCommand = defineCommand({
  usage: "approve [id]",
  summary: "Let a call that the server asked about through once",
  options: (parser) =>
    parser
      .positional("id", {
        type: "string",
        describe: "From the denial. Without it, the waiting calls are listed",
      })
      .options({ ...storageOptions, by: textOption("Who approves, for the log (default: your user name)") }),
  run: async (options) => (await import("../server/approve.ts")).runApprove(options),
});
