// Runs the real Codex on a scripted model. `runIsolated` starts this where there is only loopback.
import { join } from "node:path";
import { stringify } from "smol-toml";
import { globSync } from "tinyglobby";
import { readDecisions } from "../../../core/decisions.ts";
import { textIn } from "../../../core/graph/text.ts";
import { handlersIn } from "../../../core/settings/hook-file.ts";
import { serveOnLoopback } from "../../../testing/loopback.ts";
import { breakDaemon, isolatedScenario, projectFiles } from "../../../testing/real-client/isolation.ts";
import { createSandbox, runProgram } from "../../../testing/sandbox.ts";
import { trustOf } from "../survey.ts";
import { mockResponses } from "./mock-model.ts";

export interface Scenario {
  readonly client: string;
  /** A name that Codex knows brings code mode with it. */
  readonly model: string;
  readonly files: Readonly<Record<string, string>>;
  /** The model's calls, in order. `{sink}` stands for a server that notes what it is sent. */
  readonly script: readonly object[];
  readonly agentScript?: readonly object[];
  readonly later?: { readonly how: "resume" | "fork"; readonly script: readonly object[] };
  readonly breaksDaemon?: boolean;
}

const scenario = await isolatedScenario<Scenario>();
const sandbox = await createSandbox();
const sink = await serveOnLoopback((_request, _body, response) => response.end());
const [calls, agentCalls] = [[...scenario.script], [...(scenario.agentScript ?? [])]];
const model = await mockResponses(({ isSubAgent }) => {
  const call = (isSubAgent ? agentCalls : calls).shift();
  return call && JSON.parse(JSON.stringify(call).replaceAll("{sink}", sink.url));
});

/** Trusts the hooks as `/hooks` would, so that the guard's idea of that is tested too. */
function configure(): void {
  const file = join(sandbox.home, ".codex", "hooks.json");
  const trusts = handlersIn(JSON.parse(sandbox.read(file))).map((handler) => trustOf(file, handler));
  const config = {
    model: scenario.model,
    model_provider: "mock",
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    model_providers: { mock: { name: "mock", base_url: `${model.url}/v1`, wire_api: "responses" } },
    hooks: { state: Object.fromEntries(trusts.map(({ key, hash }) => [key, { trusted_hash: hash }])) },
  };
  sandbox.write(join(sandbox.home, ".codex", "config.toml"), stringify(config));
}

/** Resolves to the ID of the conversation. */
async function runCodex(...args: string[]): Promise<string> {
  // The namespace and the throw-away home confine it. Its own sandbox would hide whether the guard stopped a request.
  const options = ["exec", "--sandbox", "danger-full-access", ...args];
  const { status, stderr } = await runProgram(scenario.client, options, sandbox.project, sandbox.environment);
  if (status !== 0) throw new Error(`the client ended with status ${status}: ${stderr}`);
  return /session id: (\S+)/.exec(stderr)?.[1] ?? "";
}

try {
  for (const [name, content] of Object.entries(scenario.files)) sandbox.write(name, content);
  await sandbox.run(["install", "--host", "codex"]);
  configure();
  if (scenario.breaksDaemon) breakDaemon(sandbox);
  const session = await runCodex("go");
  if (scenario.later) {
    calls.push(...scenario.later.script);
    await runCodex(scenario.later.how, session, "go on");
  }
  const [first = ""] = globSync(`.codex/sessions/**/*${session}.jsonl`, {
    cwd: sandbox.home,
    absolute: true,
  });
  const input = model.requests.findLast(({ isSubAgent }) => !isSubAgent)?.input ?? [];
  const observations = {
    outputs: input.filter(({ type }) => String(type).endsWith("_output")).map(({ output }) => textIn(output)),
    verdicts: readDecisions(sandbox.state).map(({ verdict }) => verdict),
    sinkPaths: sink.paths,
    files: projectFiles(sandbox),
    status: (await sandbox.run(["status"])).stdout,
    audit: (await sandbox.run(["audit", "--host", "codex", first])).stdout,
  };
  console.log(JSON.stringify(observations));
} finally {
  for (const server of [model, sink]) server.close();
  await sandbox.close();
}
