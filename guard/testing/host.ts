// Plays Claude Code: sends its hook events and writes its transcripts. No call is ever run.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type { Environment, Reply } from "../core/protocol.ts";
import type { Sandbox } from "./sandbox.ts";
import { type ToolUse, TranscriptWriter } from "./transcript.ts";

export interface Ruling {
  /** `failed`: the hook ended with status 2, which blocks too. */
  readonly decision: "pass" | "ask" | "deny" | "failed";
  readonly reason: string;
  /** The first approval that the reason names. */
  readonly id: string;
  /** The questions that the reason hands to the agent. */
  readonly questions: { question: string; options: object[] }[];
}

export interface HostOptions {
  readonly session?: string;
  readonly agent?: string;
  readonly cwd?: string;
  readonly mode?: string;
  readonly environment?: Environment;
  readonly managed?: string;
  /** Runs `sasy-guard hook` for each event, where otherwise the test itself talks to the daemon. */
  readonly spawns?: boolean;
}

/** `text` in invisible tag characters. */
export function hidden(text: string): string {
  return [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
}

function rulingOf({ output = "", refusal, failure }: Reply): Ruling {
  const answer = output === "" ? undefined : JSON.parse(output).hookSpecificOutput;
  const reason: string = refusal ?? failure ?? answer?.permissionDecisionReason ?? "";
  return {
    decision: (refusal ?? failure) === undefined ? (answer?.permissionDecision ?? "pass") : "failed",
    reason,
    id: /sasy-guard approve (\w+)/.exec(reason)?.[1] ?? "",
    questions: JSON.parse(/^\{"questions".*$/m.exec(reason)?.[0] ?? "{}").questions ?? [],
  };
}

export function toolUse(name: string, input: object): ToolUse {
  return { id: `toolu_${randomUUID()}`, name, input };
}

export class Host {
  readonly session: string;
  readonly transcript: TranscriptWriter;
  readonly #sandbox: Sandbox;
  readonly #options: HostOptions;
  readonly #stem: string;

  constructor(sandbox: Sandbox, options: HostOptions = {}) {
    this.session = options.session ?? randomUUID();
    this.#sandbox = sandbox;
    this.#options = { cwd: sandbox.project, ...options, session: this.session };
    this.#stem = join(sandbox.home, ".claude", "projects", "project", this.session);
    const stem = options.agent ? join(this.#stem, "subagents", `agent-${options.agent}`) : this.#stem;
    this.transcript = new TranscriptWriter(`${stem}.jsonl`, options.cwd ?? sandbox.project);
  }

  eventText(name: string, fields: object = {}): string {
    const { agent, mode = "default", cwd } = this.#options;
    return JSON.stringify({
      session_id: this.session,
      transcript_path: `${this.#stem}.jsonl`,
      cwd,
      prompt_id: this.transcript.promptId,
      permission_mode: mode,
      ...(agent && { agent_id: agent, agent_type: "general-purpose" }),
      hook_event_name: name,
      ...fields,
    });
  }

  async send(name: string, fields: object = {}): Promise<Ruling> {
    const event = this.eventText(name, fields);
    const { spawns, managed } = this.#options;
    if (!spawns) {
      const environment = { ...this.#sandbox.environment, ...this.#options.environment };
      return rulingOf(await this.#sandbox.request({ command: "hook", event, environment, managed }));
    }
    const { status, stdout, stderr } = await this.#sandbox.run(
      ["hook", ...(managed ? ["--managed", managed] : [])],
      event,
    );
    // After any status but 2, the host lets the call run.
    return rulingOf(status === 2 ? { failure: stderr } : { output: status === 0 ? stdout : "" });
  }

  before({ id, name, input }: ToolUse): Promise<Ruling> {
    return this.send("PreToolUse", { tool_name: name, tool_input: input, tool_use_id: id });
  }

  after({ id, name, input }: ToolUse, response: unknown, failed = false): Promise<Ruling> {
    const fields = { tool_name: name, tool_input: input, tool_use_id: id };
    if (failed) return this.send("PostToolUseFailure", { ...fields, error: response });
    return this.send("PostToolUse", { ...fields, tool_response: response });
  }

  async prompt(text: string): Promise<void> {
    await this.send("UserPromptSubmit", { prompt: text, prompt_id: randomUUID() });
    this.transcript.prompt(text);
  }

  /** A whole call. If the guard lets it pass, it gives `output`. */
  async call(name: string, input: object, output: unknown = "ok", failed = false): Promise<Ruling> {
    const use = toolUse(name, input);
    const ruling = await this.before(use);
    this.transcript.call(use);
    if (ruling.decision !== "pass") this.transcript.result(use.id, ruling.reason, true);
    else {
      await this.after(use, output, failed);
      this.transcript.result(use.id, typeof output === "string" ? output : JSON.stringify(output), failed);
    }
    return ruling;
  }

  bash(command: string, output = ""): Promise<Ruling> {
    return this.call("Bash", { command }, output);
  }

  read(name: string, content: string): Promise<Ruling> {
    return this.call("Read", { file_path: join(this.#sandbox.project, name) }, content);
  }

  /** The agent puts the questions as they are, and the user picks `label` for each. */
  answer({ questions }: Pick<Ruling, "questions">, label: string, fields: object = {}): Promise<Ruling> {
    const answers = Object.fromEntries(questions.map(({ question }) => [question, label]));
    return this.call("AskUserQuestion", { questions }, { questions, answers, ...fields });
  }

  /** Starts a sub-agent in the background. `finish` hands its answer to this agent. */
  async launch(): Promise<Host & { finish(): Promise<void> }> {
    const agent = randomUUID().slice(0, 8);
    const use = toolUse("Agent", { prompt: "Look around", subagent_type: "general-purpose" });
    const child = new Host(this.#sandbox, { ...this.#options, agent });
    await this.before(use);
    this.transcript.call(use);
    this.#sandbox.write(
      child.transcript.file.replace(/jsonl$/, "meta.json"),
      JSON.stringify({ toolUseId: use.id }),
    );
    await child.send("SubagentStart");
    child.transcript.user("Look around");
    const receipt = { status: "async_launched", agentId: agent };
    await this.after(use, receipt);
    this.transcript.result(use.id, `Async agent launched. agentId: ${agent}`, false, {
      toolUseResult: receipt,
    });
    const finish = async (): Promise<void> => {
      await child.send("SubagentStop", {
        agent_transcript_path: child.transcript.file,
        last_assistant_message: "Done",
      });
      await this.prompt(`<task-notification>\n<task-id>${agent}</task-id>\n</task-notification>`);
    };
    return Object.assign(child, { finish });
  }
}
