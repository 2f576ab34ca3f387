import { defineCommand } from "../frame/command.ts";
import { runUntilExit } from "./ending.ts";
import { flag, textOption } from "./options.ts";

export const lspCommand = defineCommand({
  usage: "lsp",
  summary: "Run the language server, for an editor",
  options: (parser) =>
    parser.options({
      stdio: flag("Talk over standard input and output, which is the only way"),
      tools: {
        ...textOption("An MCP tools/list result"),
        defaultDescription: "tools.json beside the policy",
      },
      // The library of language servers reads this one, and ends the server with the editor.
      clientProcessId: { type: "number", hidden: true },
    }),
  async run({ tools }) {
    const [{ startLanguageServer }, { readTools }] = await Promise.all([
      import("../editor/server.ts"),
      import("./tools.ts"),
    ]);
    startLanguageServer({ toolsFile: tools, readTools });
    // The connection ends the process, with the status that the protocol asks for.
    return runUntilExit();
  },
});
