// The half of `runScenario` that is inside the namespace, with the mocks, the daemon and the client.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { globSync } from "tinyglobby";
import { readDecisions } from "../../core/decisions.ts";
import { textIn } from "../../core/graph/text.ts";
import { serveOnLoopback } from "../loopback.ts";
import { type ModelRequest, mockModel } from "../mock-model.ts";
import { createSandbox, runProgram } from "../sandbox.ts";
import { breakDaemon, isolatedScenario, projectFiles } from "./isolation.ts";
import type { Observations, Scenario, Turn } from "./run.ts";

const scenario = await isolatedScenario<Scenario>();
const sandbox = await createSandbox();
const sink = await serveOnLoopback((_request, _body, response) => response.end());

function outputsIn(request: ModelRequest | undefined): Observations["outputs"] {
  return (request?.messages ?? [])
    .flatMap(({ content }) => (typeof content === "string" ? [] : content))
    .filter(({ type }) => type === "tool_result")
    .map(({ content, is_error }) => ({ text: textIn(content), isError: is_error === true }));
}

let turn: Turn = scenario;
let replies = 0;
const model = await mockModel((request) => {
  const reply = (request.agent ? turn.agentScript?.[request.step] : turn.script[replies++]) ?? "Done.";
  if (reply !== "ask")
    return JSON.parse(
      JSON.stringify(reply).replaceAll("{sink}", sink.url).replaceAll("{project}", sandbox.project),
    );
  const input = /^\{"questions".*$/m.exec(outputsIn(request).at(-1)?.text ?? "")?.[0];
  return input ? [{ name: "AskUserQuestion", input: JSON.parse(input) }] : "The guard gave no question.";
});

function permissionOptions(answer: string | undefined): string[] {
  if (answer === undefined) return ["--permission-mode", "dontAsk"];
  const user = {
    command: process.execPath,
    args: [fileURLToPath(new URL("user.mjs", import.meta.url)), answer],
  };
  const prompt = ["--permission-prompt-tool", "mcp__user__prompt"];
  return [
    "--permission-mode",
    "default",
    "--mcp-config",
    JSON.stringify({ mcpServers: { user } }),
    ...prompt,
  ];
}

/** Returns the lines that the client printed. */
async function runTurn(next: Turn, options: readonly string[]): Promise<Record<string, string>[]> {
  [turn, replies] = [next, 0];
  const args = [
    ...["-p", turn.prompt ?? "go", ...options, ...permissionOptions(scenario.answer)],
    ...["--allowedTools", "Bash,Read,Edit,Write,Skill,Agent", "--output-format", "stream-json", "--verbose"],
  ];
  const { status, stdout, stderr } = await runProgram(scenario.client, args, sandbox.project, {
    ...sandbox.environment,
    CLAUDE_CONFIG_DIR: join(sandbox.home, ".claude"),
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    CLAUDE_CODE_DISABLE_TERMINAL_TITLE: "1",
  });
  if (status !== 0)
    throw new Error(`the client ended with status ${status}: ${stderr}${stdout.slice(-2000)}`);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

try {
  for (const [name, content] of Object.entries(scenario.files)) sandbox.write(name, content);
  await sandbox.run(["install"]);
  if (scenario.breaksDaemon) breakDaemon(sandbox);
  const { session_id = "", uuid = "" } =
    (await runTurn(scenario, [])).findLast(({ type }) => type === "assistant") ?? {};
  const origins = { fork: ["--fork-session"], rewind: ["--resume-session-at", uuid] };
  for (const next of scenario.later ?? []) {
    await runTurn(next, ["--resume", session_id, ...(next.from ? origins[next.from] : [])]);
  }
  const transcripts = globSync(".claude/projects/*/*.jsonl", { cwd: sandbox.home, absolute: true });
  const observations: Observations = {
    outputs: outputsIn(model.requests.findLast(({ agent }) => !agent)),
    decisions: readDecisions(sandbox.state),
    sinkPaths: sink.paths,
    files: projectFiles(sandbox),
    audit: (await sandbox.run(["audit", ...transcripts])).stdout,
  };
  console.log(JSON.stringify(observations));
} finally {
  for (const server of [model, sink]) server.close();
  await sandbox.close();
}
