// Which program runs, the variables that it is given, and the processes that it signals.
import { posix } from "node:path";
import type { Effect } from "../effect.ts";
import { declarers, type Invocation, inputText, Parsed, valued } from "../shell/invocation.ts";
import { scriptOf } from "../shell/scripts.ts";
import { suspectedWords } from "../shell/suspects.ts";

const mostArguments = 200;
const longestArgument = 100;

function* settings(invocation: Invocation): Iterable<Effect> {
  const { name, args, words, environment, toolsets } = invocation;
  const program = declarers.has(name) ? "" : name;
  for (const assignment of environment) {
    if (assignment.value.value !== "") yield ["Sets", assignment.name.toUpperCase(), program];
  }
  const { operands } = new Parsed(words);
  const setsByName = name === "setx" || name === "setenv" || (name === "set" && /^-\w*x/.test(args[0] ?? ""));
  const variable = setsByName
    ? operands[0]
    : name === "launchctl" && args[0] === "setenv"
      ? operands[1]
      : undefined;
  if (variable) yield ["Sets", variable.toUpperCase(), ""];
  for (const toolset of toolsets)
    if (toolset.programs.includes(name))
      yield* toolset.programEffects?.(args, { name, input: inputText(invocation), folders: invocation }) ??
        [];
  if (name === "export")
    for (const operand of operands) if (/^\w+$/.test(operand)) yield ["Sets", operand.toUpperCase(), ""];
}

function signalled({ name, args, words, command, upstream }: Invocation): readonly string[] {
  if (/^(?:pkill|killall|stop-process|taskkill)$/.test(name)) return args;
  if (name !== "kill") return [];
  const inside = words.flatMap(({ substitutions }) => substitutions.flatMap(({ commands }) => commands));
  const finders = [
    ...inside,
    ...upstream.map((feeder) => feeder.command),
    ...(command.parent?.pipedFrom ?? []),
  ];
  const earlier = finders.flatMap((finder) => [finder, ...(finder.pipedFrom ?? [])]);
  return earlier.flatMap((finder) => finder.args.map(({ value }) => value));
}

export function* processEffects(invocation: Invocation): Iterable<Effect> {
  yield* settings(invocation);
  for (const process of signalled(invocation)) yield ["Signals", process];
  const script = scriptOf(invocation);
  // `node sasy-guard.cjs stop` runs what `sasy-guard stop` does.
  const file = script?.from === "file" ? script.words[0] : undefined;
  const program = posix.basename(file?.value ?? invocation.name).replace(/\.[cm]?js$/, "");
  const words = invocation.words.slice(file ? invocation.words.indexOf(file) + 1 : 0);
  const parsed = new Parsed(words, valued("", "scope settings"));
  const [first = "", second = ""] = parsed.operands;
  if (program !== "" && !parsed.has("help", "h")) yield ["Runs", program, first, second];
  const { name, args } = invocation;
  const runsModule = name.startsWith("python") && args[0] === "-m";
  const own = runsModule ? args.slice(1) : [program, ...words.map(({ value }) => value)];
  for (const [path = "", ...rest] of [own, ...suspectedWords(invocation)]) {
    const invoked = posix.basename(path).replace(/\..*/s, "");
    const clipped = rest.slice(0, mostArguments).map((arg) => arg.slice(0, longestArgument));
    if (invoked !== "") yield ["Invokes", invoked, JSON.stringify(clipped)];
  }
}
