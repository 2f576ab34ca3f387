import { defineCommand } from "../frame/command.ts";
import { formatNames } from "./import/formats/names.ts";
import { flag, textOption } from "./options.ts";

export const importCommand = defineCommand({
  usage: "import <files..>",
  summary: "Turn existing logs of conversations into a session file",
  options: (parser) =>
    parser
      .positional("files", {
        type: "string",
        array: true,
        demandOption: true,
        describe: "Logs in JSON or JSON Lines, which may be gzipped. /dev/stdin reads a pipe",
      })
      .options({
        output: { ...textOption("The session file to write (default: standard output)"), alias: "o" },
        format: textOption(`Settles a doubt about the format: ${formatNames.join(", ")}`),
        roles: textOption("The roles of every session's principal, separated by commas"),
        "skip-errors": flag("Pass over what cannot be read, and say so"),
      }),
  run: async (options) => (await import("./import/run.ts")).runImport(options),
});
