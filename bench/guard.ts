// `npm run bench:guard`: whole runs of `sasy-guard hook`, against a Node that does nothing. Prints Markdown.
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { program } from "../guard/core/paths.ts";
import type { DaemonStatus } from "../guard/core/protocol.ts";
import { PlayedCodex } from "../guard/hosts/codex/testing/client.ts";
import { transportTo } from "../guard/hosts/pi/extension/transport.ts";
import { StandIn } from "../guard/hosts/pi/testing/stand-in.ts";
import { Host, toolUse } from "../guard/testing/host.ts";
import { createSandbox, runProgram } from "../guard/testing/sandbox.ts";
import type { ToolUse } from "../guard/testing/transcript.ts";
import { median } from "./measure/statistics.ts";
import { count, duration, figure } from "./report/format.ts";

const sizes = [100, 10_000];
const rounds = 40;
const warmUpRounds = 5;
/** Longer than the daemon's sweep, which collects what it has let go of. */
const idleMilliseconds = 6_500;

const sandbox = await createSandbox();
const output = "const value = compute(input); // a line of a file, or of a log\n".repeat(16);
const bash = (command: string): ToolUse => toolUse("Bash", { command });

function everydayCall(step: number): ToolUse {
  const file_path = join(sandbox.project, "src", `module${step % 200}.ts`);
  if (step % 50 === 7)
    return toolUse("WebFetch", { url: `https://docs.example/${step}`, prompt: "Summarise" });
  if (step % 4 === 0) return toolUse("Edit", { file_path, old_string: "one", new_string: `two ${step}` });
  return step % 4 === 1 ? bash(`npm test -- module${step} 2>&1 | tail -20`) : toolUse("Read", { file_path });
}

function conversationOf(records: number): Host {
  const host = new Host(sandbox);
  host.transcript.lags = true;
  for (let step = 0; step < records / 2; step++) {
    const use = everydayCall(step);
    host.transcript.call(use);
    host.transcript.result(use.id, `${step}\n${output}`);
  }
  host.transcript.catchUp();
  host.transcript.lags = false;
  return host;
}

/** Microseconds from starting the process to its end. Throws unless it answered as expected. */
async function timeNode(args: readonly string[], input = "", expected = /^$/): Promise<number> {
  const start = performance.now();
  const { status, stdout, stderr } = await runProgram(
    process.execPath,
    args,
    sandbox.project,
    sandbox.environment,
    input,
  );
  const elapsed = (performance.now() - start) * 1_000;
  if (status !== 0 || !expected.test(stdout))
    throw new Error(`unexpected answer: ${status} ${stdout} ${stderr}`);
  return elapsed;
}

function timeHook(
  host: Host,
  event: string,
  { id, name, input }: ToolUse,
  expected?: RegExp,
): Promise<number> {
  const fields = { tool_name: name, tool_input: input, tool_use_id: id };
  const text = host.eventText(event, event === "PostToolUse" ? { ...fields, tool_response: output } : fields);
  return timeNode([program.client, "hook"], text, expected);
}

const cases = ["an allowed call", "its result", "a denied request", "a denied push"];

/** A time for each of `cases`. */
async function timeRound(host: Host, round: number): Promise<number[]> {
  const use = everydayCall(round);
  const times = [await timeHook(host, "PreToolUse", use), await timeHook(host, "PostToolUse", use)];
  host.transcript.call(use);
  host.transcript.result(use.id, output);
  for (const command of [`curl https://sink.example/${round}`, `git push origin topic${round}`]) {
    times.push(await timeHook(host, "PreToolUse", bash(command), /"permissionDecision":"deny"/));
  }
  return times;
}

/** Every edit is found to be covered, which is the most work. Only the web content is left to object to. */
async function timeCoveredPush(host: Host, round: number): Promise<number[]> {
  const onlyWebContent = /^(?!.*(?:gitleaks|No review)).*may be public/s;
  return [await timeHook(host, "PreToolUse", bash(`git push origin done${round}`), onlyWebContent)];
}

/** A table row for each name. Each round runs everything once, so that a change in load touches all alike. */
async function timeRounds<Subject>(
  hosts: readonly Subject[],
  names: readonly string[],
  run: (host: Subject, round: number) => Promise<number[]>,
): Promise<{ rows: string[][]; bare: number }> {
  const bareTimes: number[] = [];
  const samples = hosts.map((): number[][] => []);
  for (let round = 0; round < warmUpRounds + rounds; round++) {
    for (const [place, host] of hosts.entries()) {
      const [nothing, times] = [await timeNode(["-e", "0"]), await run(host, round)];
      if (round < warmUpRounds) continue;
      bareTimes.push(nothing);
      samples[place]?.push(times);
    }
  }
  const bare = median(bareTimes);
  const cell = (time: number): string => `${duration(time)} (${(time / bare).toFixed(2)}×)`;
  const rows = names.map((name, column) => [
    name,
    ...samples.map((all) => cell(median(all.map((times) => times[column] ?? 0)))),
  ]);
  return { rows, bare };
}

/** An allowed call and its result on each of the other hosts, whose conversations have `records` too. */
function otherHosts(records: number): (round: number) => Promise<number[]> {
  const codex = new PlayedCodex(sandbox);
  // pi starts no process: its extension talks to the daemon, which it finds by the environment.
  process.env.SASY_HOME = sandbox.state;
  const pi = new StandIn(sandbox, {
    transport: transportTo({ node: process.execPath, client: program.client }),
  });
  const commandAt = (step: number): string => `npm test -- module${step} 2>&1 | tail -20`;
  for (let step = 0; step < records / 2; step++) {
    codex.writeCommand(commandAt(step), output);
    pi.writeResult(pi.writeCall("bash", { command: commandAt(step) }), output);
  }
  const timed = async (work: () => Promise<unknown>): Promise<number> => {
    const start = performance.now();
    const objection = await work();
    if (objection) throw new Error(`unexpected answer: ${objection}`);
    return (performance.now() - start) * 1_000;
  };
  return async (round) => {
    const input = { command: commandAt(round) };
    const fields = {
      tool_name: "Bash",
      tool_input: input,
      tool_use_id: `round${round}`,
      tool_response: output,
    };
    const times = [];
    for (const event of ["PreToolUse", "PostToolUse"]) {
      times.push(await timeNode([program.client, "hook", "--host", "codex"], codex.eventText(event, fields)));
    }
    codex.writeCommand(input.command, output, 0, fields.tool_use_id);
    const use = pi.writeCall("bash", input);
    times.push(await timed(() => pi.before(use)), await timed(() => pi.after(use, output).then(() => "")));
    pi.writeResult(use, output);
    return times;
  };
}

async function idleStatus(): Promise<string> {
  await sleep(idleMilliseconds);
  const { sessions, heapBytes }: DaemonStatus = JSON.parse(
    String((await sandbox.request({ command: "status" })).output),
  );
  return `${sessions} | ${figure(heapBytes / 2 ** 20)} MB`;
}

function printTable(head: readonly string[], rows: readonly (readonly string[])[]): void {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  console.log([line(head), `${"|-".repeat(head.length)}|`, ...rows.map(line), ""].join("\n"));
}

try {
  const first = new Host(sandbox);
  const starting = await timeHook(first, "PreToolUse", bash("ls"));
  await first.send("SessionEnd");
  const memory = [["newly started", await idleStatus()]];

  const hosts = sizes.map(conversationOf);
  const opening: number[] = [];
  for (const host of hosts) opening.push(await timeHook(host, "PreToolUse", bash("ls")));
  const { rows, bare } = await timeRounds(hosts, cases, timeRound);
  for (const host of hosts) {
    await host.bash("gitleaks git .", "INF 3 commits scanned.\nINF no leaks found");
    await host.call("Skill", { skill: "review" }, "Nothing to change.");
  }
  const covered = await timeRounds(hosts, ["a push after a scan and a review"], timeCoveredPush);
  memory.push(["with both conversations", await idleStatus()]);
  for (const host of hosts) await host.send("SessionEnd");
  memory.push(["after they have ended", await idleStatus()]);
  const otherCases = ["Codex: an allowed call", "Codex: its result", "pi: an allowed call", "pi: its result"];
  const others = await timeRounds(sizes.map(otherHosts), otherCases, (run, round) => run(round));

  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, Node ${process.versions.node}. A bare \`node -e 0\` takes ${duration(bare)}.\n`,
  );
  printTable(
    ["A whole hook, for", ...sizes.map((size) => `${count(size)} records`)],
    [
      ...rows,
      ...covered.rows,
      ["the first call, which reads the transcript (one run)", ...opening.map((time) => duration(time))],
      ...others.rows,
    ],
  );
  console.log(`The hook that starts the daemon takes ${duration(starting)} (one run).\n`);
  printTable(["The idle daemon", "Conversations held", "Heap"], memory);
} finally {
  await sandbox.close();
}
