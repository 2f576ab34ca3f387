import { resolve } from "node:path";
import { defineCommand, exitStatus } from "../../cli/command.ts";
import { counted, print, printJson } from "../../cli/output.ts";
import { ApprovalBook } from "../approvals/book.ts";
import { ask } from "../client/connection.ts";
import { builtInGroups, type Configuration, isEnabled, readConfiguration } from "../configuration.ts";
import { PolicyLibrary } from "../policy/library.ts";
import { describeError } from "../problems.ts";
import { type DaemonStatus, guardHome } from "../protocol.ts";
import { type Health, surveyHooks } from "../settings/survey.ts";
import { requireKnownFormat } from "../state.ts";
import { foldersHere, managedDirOption } from "./places.ts";

async function healthOf(check: () => Promise<Health>): Promise<Health> {
  return check().catch((error: unknown) => ({ works: false, notes: [describeError(error)] }));
}

async function daemonHealth(home: string): Promise<Health & Partial<DaemonStatus>> {
  requireKnownFormat(home);
  const reply = await ask(home, { command: "status" }).catch((error: Error) => {
    throw new Error(`${error.message}; \`sasy-guard stop\` ends it`);
  });
  if (!reply) return { works: true, notes: ["not running; the next tool call starts it"] };
  if (reply.output === undefined) throw new Error(reply.failure);
  const status: DaemonStatus = JSON.parse(reply.output);
  const held = counted(status.sessions, "conversation");
  return { works: true, notes: [`running as process ${status.pid}, with ${held} in memory`], ...status };
}

function notesOn(configuration: Configuration): string[] {
  const off = builtInGroups.filter((group) => !isEnabled(configuration, group));
  return [
    configuration.file,
    ...(configuration.observeOnly
      ? ["observeOnly is set: decisions are logged, and nothing is stopped"]
      : []),
    ...(off.length > 0 ? [`switched off: ${off.join(", ")}`] : []),
  ];
}

function indented(text: string, width: number): string {
  return text.trimEnd().replace(/\n(?=.)/g, `\n${" ".repeat(width)}`);
}

export const statusCommand = defineCommand({
  usage: "status",
  summary: "Say whether the guard works, what would switch it off, and what waits for an answer",
  options: (parser) => parser.option("managed-dir", managedDirOption),
  async run({ managedDir, json }) {
    const home = guardHome(process.env);
    const { hooks, isManaged, switchedOffBy } = surveyHooks(foldersHere(), managedDir);
    const caller = { environment: process.env, managed: isManaged ? resolve(managedDir) : undefined };
    const parts = {
      hooks,
      daemon: await healthOf(() => daemonHealth(home)),
      configuration: await healthOf(async () => ({ works: true, notes: notesOn(readConfiguration(caller)) })),
      policy: await healthOf(async () => {
        const { policy: file } = readConfiguration(caller);
        await new PolicyLibrary().load(file);
        return { works: true, notes: [file ?? "the built-in policy"] };
      }),
    };
    const works = Object.values(parts).every((part) => part.works);
    const pending = new ApprovalBook(home)
      .all()
      .filter(({ state }) => state === "pending")
      .map(({ id, session, kind, description }) => ({ id, session, kind, description }));

    if (json) printJson({ works, ...parts, switchedOffBy, pending });
    else {
      for (const [name, part] of Object.entries(parts)) {
        print(
          `${name.padEnd(14)}${(part.works ? "ok" : "BROKEN").padEnd(8)}${indented(part.notes.join("\n"), 22)}`,
        );
      }
      print(`\nWhat would switch it off:\n${switchedOffBy.map((cause) => `- ${cause}`).join("\n")}`);
      if (pending.length > 0) print("\nFor `sasy-guard approve ID` or `sasy-guard reject ID`, newest last:");
      for (const { id, description } of pending) print(`\n${id}  ${indented(description, 10)}`);
    }
    return works ? exitStatus.fine : exitStatus.failed;
  },
});
