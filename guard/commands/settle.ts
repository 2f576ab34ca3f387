import type { CommandModule } from "yargs";
import { type CommonOptions, defineCommand, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { print, printJson } from "../../frame/output.ts";
import { askOrStart } from "../client/start.ts";
import type { Approval } from "../core/approvals/book.ts";
import { program } from "../core/paths.ts";
import { guardHome } from "../core/protocol.ts";

const effects = {
  source: {
    approve: "Approved: this source is cleared for the rest of the conversation.",
    reject: "Rejected: all that depends on this source is blocked. To go on, rewind to before it was read.",
  },
  call: {
    approve: "Approved: this exact call may run once, within an hour. Ask the agent to repeat it.",
    reject: "Rejected: this call stays blocked.",
  },
} as const;

function settleCommand(
  verb: "approve" | "reject",
  summary: string,
): CommandModule<CommonOptions, CommonOptions & { id: string }> {
  return defineCommand({
    usage: `${verb} <id>`,
    summary,
    options: (parser) =>
      parser.positional("id", {
        type: "string",
        demandOption: true,
        describe: "As the denial or `status` shows it",
      }),
    async run({ id, json }) {
      const request = { command: "settle", id, approved: verb === "approve" } as const;
      const { output, failure } = await askOrStart(guardHome(process.env), program.daemon, request);
      if (output === undefined) throw new InputError(failure ?? "the daemon gave no answer");
      const { session, kind, state, description }: Approval = JSON.parse(output);
      if (json) printJson({ id, session, kind, state, description });
      else print(`${description}\n\n${effects[kind][verb]}`);
      return exitStatus.fine;
    },
  });
}

export const approveCommand = settleCommand(
  "approve",
  "Say yes to a pending question, or release a denied call once",
);
export const rejectCommand = settleCommand("reject", "Say no to a pending question");
