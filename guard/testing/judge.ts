// Judges calls in process, with the facts that the guard supplies by default.
import { pathToFileURL } from "node:url";
import { createSession } from "sasy";
import { program } from "../core/paths.ts";
import { functors } from "../index.ts";

export const project = "/home/dev/app";
const home = "/home/dev";
const defaults = [
  ["cwd", project],
  ["home", home],
  ["repository", project, project],
  ["guard_path", `${home}/.sasy`],
  ["agent_config", `${home}/.claude`],
  ["disposable_dir", "node_modules"],
  ["review_lines", "150"],
];

// The built policy, since compiling it again for each test file takes seconds.
const { default: policy } = await import(pathToFileURL(program.policy).href);

export interface JudgedCall {
  tool: string;
  input: object;
  output?: string;
  failed?: boolean;
}

export const bash = (command: string, output = ""): JudgedCall => ({
  tool: "Bash",
  input: { command },
  output,
});

export function judge(call: JudgedCall, before: JudgedCall[] = [], facts: string[][] = [], limits = {}) {
  const session = createSession(policy, { functors, limits });
  let last = session.record({ role: "user", text: "Go on" });
  for (const { tool, input: args, output: text, failed } of before) {
    const outcome = { [failed ? "failureOf" : "resultOf"]: { tool, args } };
    last = session.record({
      role: "tool",
      text,
      ...outcome,
      metadata: { cwd: project, home },
      inputs: [last],
    });
  }
  const current = session.record({ role: "assistant", inputs: [last] });
  const { verdict, reasons } = session.check(
    { tool: call.tool, args: call.input, metadata: [...defaults, ...facts] },
    [current],
  );
  const error = reasons.find(({ kind }) => kind === "error");
  if (error) throw new Error(error.message);
  return { verdict, groups: [...new Set(reasons.map(({ rule }) => /(\w+)\.dl$/.exec(rule.file)[1]))] };
}

/** One command a line, with ⏎ for a newline, ´ for a backtick and § for a dollar sign before a brace. */
export const lines = ({ raw }: TemplateStringsArray) =>
  raw[0]
    .trim()
    .split("\n")
    .map((line) => line.trim().replaceAll("⏎", "\n").replaceAll("´", "`").replaceAll("§", "$"));
