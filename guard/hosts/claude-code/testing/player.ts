import { Host, toolUse } from "../../../testing/host.ts";
import type { Player } from "../../../testing/player.ts";

export const claudeCodePlayer: Player = {
  name: "claude-code",
  start(sandbox, options) {
    const host = new Host(sandbox, options);
    return {
      session: host.session,
      async report({ tool, input, output, failed }) {
        const use = toolUse(tool, input);
        await host.before(use);
        await host.after(use, output, failed);
      },
      write({ tool, input, output = "", failed }) {
        const use = toolUse(tool, input);
        if (host.transcript.last === null) host.transcript.prompt("Get to work");
        host.transcript.call(use);
        host.transcript.result(use.id, output, failed);
      },
      runs: async ({ tool, input }) => (await host.before(toolUse(tool, input))).decision === "pass",
    };
  },
};
