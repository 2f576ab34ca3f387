import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { defineCommand, exitStatus } from "../../frame/command.ts";
import { counted, print, printJson } from "../../frame/output.ts";
import { ask } from "../client/connection.ts";
import { ApprovalBook } from "../core/approvals/book.ts";
import { builtInGroups, type Configuration, isEnabled, readConfiguration } from "../core/configuration.ts";
import { PolicyLibrary } from "../core/policy/library.ts";
import { describeError } from "../core/problems.ts";
import { type DaemonStatus, guardHome } from "../core/protocol.ts";
import type { Health, HookSurvey } from "../core/settings/installation.ts";
import { requireKnownFormat } from "../core/state.ts";
import { hosts } from "../hosts/index.ts";
import { toolsets } from "../hosts/toolsets.ts";
import { foldersHere, hostOption, managedDirOption } from "./places.ts";

const mostPending = 8;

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
    existsSync(configuration.file)
      ? configuration.file
      : `the defaults, since there is no ${configuration.file}`,
    ...(configuration.observeOnly
      ? ["observeOnly is set: decisions are logged, and nothing is stopped"]
      : []),
    ...(off.length > 0 ? [`switched off: ${off.join(", ")}`] : []),
  ];
}

/** Of the named host, or else of each that has the hooks, or else of the default one. */
function surveysOf(
  name: string | undefined,
  managedDir: string | undefined,
): (HookSurvey & { managedFolder: string })[] {
  const surveys = hosts
    .filter((host) => name === undefined || host.name === name)
    .map((host) => {
      const managedFolder = resolve(managedDir ?? host.installation.managedFolder ?? "/");
      return {
        ...host.installation.survey(foldersHere(host), managedFolder),
        managedFolder,
        title: host.title,
      };
    });
  const installed = surveys.filter(({ isInstalled }) => isInstalled);
  if (installed.length < 2) return installed.length === 1 ? installed : surveys.slice(0, 1);
  return installed.map(({ title, hooks, ...rest }) => ({
    ...rest,
    switchedOffBy: rest.switchedOffBy.map((cause) => `${title}: ${cause}`),
    hooks: { ...hooks, notes: hooks.notes.map((note) => `${title}: ${note}`) },
  }));
}

function indented(text: string, width: number): string {
  return text.trimEnd().replace(/\n(?=.)/g, `\n${" ".repeat(width)}`);
}

export const statusCommand = defineCommand({
  usage: "status",
  summary: "Say whether the guard works, what would switch it off, and what waits for an answer",
  options: (parser) =>
    parser
      .option("host", { ...hostOption, defaultDescription: "each that has the hooks" })
      .option("managed-dir", managedDirOption),
  async run({ host, managedDir, json }) {
    const home = guardHome(process.env);
    const surveys = surveysOf(host, managedDir);
    const hooks = {
      works: surveys.every((survey) => survey.hooks.works),
      notes: surveys.flatMap((survey) => survey.hooks.notes),
    };
    const switchedOffBy = [...new Set(surveys.flatMap((survey) => survey.switchedOffBy))];
    const caller = {
      environment: process.env,
      managed: surveys.find(({ isManaged }) => isManaged)?.managedFolder,
    };
    const parts = {
      hooks,
      daemon: await healthOf(() => daemonHealth(home)),
      configuration: await healthOf(async () => ({ works: true, notes: notesOn(readConfiguration(caller)) })),
      policy: await healthOf(async () => {
        const { policy: file } = readConfiguration(caller);
        await new PolicyLibrary(toolsets).load(file);
        return { works: true, notes: [file ?? "the built-in policy"] };
      }),
    };
    const works = Object.values(parts).every((part) => part.works);
    const pending = new ApprovalBook(home)
      .all()
      .filter(({ state }) => state === "pending")
      .map(({ id, session, kind, description, changedAt }) => ({
        id,
        session,
        kind,
        description,
        at: new Date(changedAt).toISOString(),
      }));

    if (json) printJson({ works, ...parts, switchedOffBy, pending });
    else {
      const { hooks: _, ...others } = parts;
      for (const [name, part] of [
        ...surveys.map((survey) => ["hooks", survey.hooks] as const),
        ...Object.entries(others),
      ]) {
        print(
          `${name.padEnd(14)}${(part.works ? "ok" : "BROKEN").padEnd(8)}${indented(part.notes.join("\n"), 22)}`,
        );
      }
      print(`\nWhat would switch it off:\n${switchedOffBy.map((cause) => `- ${cause}`).join("\n")}`);
      if (pending.length > 0) print("\nFor `sasy-guard approve ID` or `sasy-guard reject ID`, newest last:");
      if (pending.length > mostPending)
        print(`\n(${pending.length - mostPending} older ones are left out; --json has them all)`);
      for (const { id, session, at, description } of pending.slice(-mostPending)) {
        print(`\n${id}  ${indented(`${description}\n(${at}, conversation ${session})`, 10)}`);
      }
    }
    return works ? exitStatus.fine : exitStatus.failed;
  },
});
