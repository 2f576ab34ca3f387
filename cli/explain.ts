import { defineCommand } from "../frame/command.ts";
import { flag, functorsOption, textOption } from "./options.ts";

export const explainCommand = defineCommand({
  usage: "explain <policy>",
  summary: "Show why a check was decided as it was, and why other rules did not fire",
  options: (parser) =>
    parser.positional("policy", { type: "string", demandOption: true }).options({
      at: { ...textOption("The check: FILE:LINE of a session file"), demandOption: true },
      rule: textOption("Only the rule on this LINE, or FILE:LINE of an included file"),
      all: flag("Show every decision rule that did not fire, not only the nearest"),
      html: { type: "string", describe: "Draw the session as one page, in FILE.html or on standard output" },
      mermaid: flag("Draw the session as a Mermaid flowchart"),
      functors: functorsOption,
    }),
  run: async (options) => (await import("./explain/run.ts")).runExplain(options),
});
