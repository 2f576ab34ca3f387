// The half of the real-client test that is inside the namespace, with the mocks, the daemon and pi.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { json, text } from "node:stream/consumers";
import { globSync } from "tinyglobby";
import { readDecisions } from "../../../core/decisions.ts";
import { textIn } from "../../../core/graph/text.ts";
import { stateFiles } from "../../../core/protocol.ts";
import { serveOnLoopback } from "../../../testing/loopback.ts";
import { type ModelReply, mockModel } from "../../../testing/mock-model.ts";
import { createSandbox, runProgram } from "../../../testing/sandbox.ts";

/** One process of pi. With `commands` it runs in RPC mode, and otherwise with `-p`. */
export interface Run {
  readonly args?: readonly string[];
  readonly commands?: readonly object[];
}

/** `{sink}` in a script stands for a server that notes what it is sent. */
export interface Scenario {
  readonly client: string;
  /** The Node on which pi runs. */
  readonly node: string;
  readonly files: Readonly<Record<string, string>>;
  /** The model's replies, in order, over all runs. */
  readonly script: readonly ModelReply[];
  /** Its replies to a pi whose prompt starts with "Task:". */
  readonly agentScript?: readonly ModelReply[];
  readonly runs?: readonly Run[];
  /** The place of the option that the user picks in every dialog. */
  readonly pick?: number;
  readonly breaksDaemon?: boolean;
}

if (Object.keys(networkInterfaces()).join() !== "lo")
  throw new Error("there is a network other than loopback");

const scenario = (await json(process.stdin)) as Scenario;
const sandbox = await createSandbox();
const sink = await serveOnLoopback((_request, _body, response) => response.end());
const outputs = new Map<unknown, { text: string; isError: boolean }>();
const questions: string[] = [];
let replies = 0;
const model = await mockModel(({ messages, step }) => {
  const isAgent = textIn(messages[0]?.content).startsWith("Task:");
  const blocks = isAgent
    ? []
    : messages.flatMap(({ content }) => (typeof content === "string" ? [] : content));
  for (const { type, tool_use_id: id, content, is_error: isError } of blocks)
    if (type === "tool_result") outputs.set(id, { text: textIn(content), isError: isError === true });
  const reply = (isAgent ? scenario.agentScript?.[step] : scenario.script[replies++]) ?? "Done.";
  return JSON.parse(JSON.stringify(reply).replaceAll("{sink}", sink.url));
});

const config = join(sandbox.home, ".pi", "agent");
const environment = {
  ...sandbox.environment,
  PATH: [dirname(scenario.node), dirname(scenario.client), sandbox.environment.PATH].join(":"),
  PI_OFFLINE: "1",
};

async function print(args: readonly string[]): Promise<void> {
  const { status, stdout, stderr } = await runProgram(
    scenario.client,
    ["-p", ...args, "go"],
    sandbox.project,
    environment,
  );
  if (status !== 0) throw new Error(`pi ended with status ${status}: ${stderr}${stdout}`);
}

async function converse(args: readonly string[], commands: readonly object[]): Promise<void> {
  const pi = spawn(scenario.client, ["--mode", "rpc", ...args], { cwd: sandbox.project, env: environment });
  const [ended, complaints] = [once(pi, "exit"), text(pi.stderr)];
  const send = (record: object): boolean => pi.stdin.write(`${JSON.stringify(record)}\n`);
  const left = [...commands];
  let awaited = "";
  const next = (): void => {
    const command: { type?: string; message?: string } | undefined = left.shift();
    awaited = command?.type === "prompt" && !command.message?.startsWith("/") ? "agent_settled" : "response";
    if (command) send(command);
    else pi.stdin.end();
  };
  next();
  for await (const line of createInterface({ input: pi.stdout })) {
    const { type, id, method, title, options, success } = JSON.parse(line);
    if (success === false || type === "extension_error") {
      pi.kill();
      throw new Error(line);
    }
    if (method === "select") {
      questions.push(title);
      send({ type: "extension_ui_response", id, value: options[scenario.pick ?? 0] });
    } else if (type === awaited) next();
  }
  const [status] = await ended;
  if (status !== 0) throw new Error(`pi ended with status ${status}: ${await complaints}`);
}

try {
  const mock = { baseUrl: model.url, api: "anthropic-messages", apiKey: "dummy", models: [{ id: "mock" }] };
  sandbox.write(join(config, "models.json"), JSON.stringify({ providers: { mock } }));
  const settings = {
    defaultProvider: "mock",
    defaultModel: "mock",
    defaultTools: ["+codemode"],
    compaction: { keepRecentTokens: 1 },
  };
  sandbox.write(join(config, "settings.json"), JSON.stringify(settings));
  for (const [name, content] of Object.entries(scenario.files)) sandbox.write(name, content);
  const installed = await sandbox.run(["install", "--host", "pi"]);
  if (installed.status !== 0)
    throw new Error(`the guard is not installed, so pi is not run: ${installed.stderr}`);
  // No daemon can listen where a folder stands.
  if (scenario.breaksDaemon) mkdirSync(join(sandbox.state, stateFiles.socket, "full"), { recursive: true });
  for (const { args = [], commands } of scenario.runs ?? [{}])
    await (commands ? converse(args, commands) : print(args));

  const sessions = globSync("sessions/*/*.jsonl", { cwd: config, absolute: true });
  const files = readdirSync(sandbox.project, { withFileTypes: true }).filter((entry) => entry.isFile());
  const observations = {
    outputs: [...outputs.values()],
    questions,
    verdicts: readDecisions(sandbox.state).map(({ verdict }) => verdict),
    sinkPaths: sink.paths,
    files: Object.fromEntries(files.map(({ name }) => [name, sandbox.read(name)])),
    audit: (await sandbox.run(["audit", "--host", "pi", ...sessions])).stdout,
    log: (await sandbox.run(["log"])).stdout,
  };
  console.log(JSON.stringify(observations));
} finally {
  for (const server of [model, sink]) server.close();
  await sandbox.close();
}
