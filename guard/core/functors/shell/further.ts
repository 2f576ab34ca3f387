// Commands that the built-in shell functors treat as opaque, but that the text gives away.
import { readOptions } from "../../../../stdlib/shell/options.ts";
import { absolutePath } from "../paths.ts";
import { shellTextsIn } from "../programs/code.ts";
import type { Invocation } from "./invocation.ts";
import { fromPowerShell } from "./powershell.ts";
import { scriptOf, scriptText } from "./scripts.ts";
import { suspectedTexts } from "./suspects.ts";
import { wrappedText } from "./wrappers.ts";

export interface FurtherText {
  readonly text: string;
  readonly isCertain: boolean;
  readonly isSuspected?: boolean;
  /** It takes the invocation's place, with its pipe and redirections. */
  readonly standsIn?: boolean;
}

/** What git, fd and awk are told to run. */
function delegatedTexts({ name, args, command }: Invocation): string[] {
  if (/^[gm]?awk$/.test(name)) return args.filter((arg) => arg.includes("system(")).flatMap(shellTextsIn);
  if (name === "git" && args.includes("rebase")) {
    return args.flatMap((arg, at) =>
      /^(?:-x|--exec)$/.test(args[at - 1] ?? "") ? arg : (/^--exec=(.*)/s.exec(arg)?.[1] ?? []),
    );
  }
  const written = command.args.map(({ value }) => value);
  if (name === "git") {
    const verb = written.findIndex(
      (arg, at) =>
        (arg === "foreach" && written[at - 1] === "submodule") ||
        (arg === "run" && written[at - 1] === "bisect"),
    );
    if (verb < 0) return [];
    const words = command.args.slice(readOptions(command.args, verb + 1, {}).end);
    return [words.map(({ text, value }) => (words.length === 1 ? value : text)).join(" ")];
  }
  const flag = /^fd(?:find)?$/.test(name)
    ? written.findIndex((arg) => /^(?:-[xX]|--exec(?:-batch)?)$/.test(arg))
    : -1;
  return flag < 0 ? [] : [[...command.args.slice(flag + 1).map(({ text }) => text), "$INPUT"].join(" ")];
}

/** `files` holds what the text has written so far, by path. */
export function* furtherTexts(
  invocation: Invocation,
  files: ReadonlyMap<string, string>,
): Iterable<FurtherText> {
  const { name, args, program } = invocation;
  const run = wrappedText(invocation);
  if (run) yield { text: run, isCertain: true, standsIn: true };
  for (const text of delegatedTexts(invocation)) yield { text, isCertain: true };
  for (const text of suspectedTexts(invocation))
    yield { text, isCertain: false, isSuspected: true, standsIn: true };
  if (name === "trap" && args[0]) yield { text: args[0], isCertain: true };

  const script = scriptOf(invocation);
  const file = script ? script.from !== "text" && script.words[0] : program?.value.includes("/") && program;
  const written = file ? files.get(absolutePath(file.value, invocation)) : undefined;
  const text = written ?? (script && scriptText(invocation, script));
  if (text === undefined) return;
  if (script?.language === "other") {
    for (const inner of shellTextsIn(text)) yield { text: inner, isCertain: true };
  } else if (script?.language === "powershell") yield { text: fromPowerShell(text), isCertain: true };
  // The reader has followed the other texts already.
  else if (script?.from !== "text") yield { text, isCertain: false };
  else if (/^(?:ash|mksh|t?csh)$/.test(name)) yield { text, isCertain: true };
}
