// The arguments that `find` and `xargs` hand to the commands that they run.
import { literalWord } from "../../../../stdlib/shell/command.ts";
import type { ShellWord } from "../../../../stdlib/shell/model.ts";
import { readOptions } from "../../../../stdlib/shell/options.ts";
import { optionSyntaxes } from "../../../../stdlib/shell/syntaxes.ts";
import { type Invocation, inputText } from "./invocation.ts";

const mostReplacements = 100;

/** A glob for what `find` finds beneath each of its starting points. */
export function foundPaths({ args }: Invocation): string[] {
  const rest = args.slice(args.findIndex((arg) => !/^-[HLP]$/.test(arg)));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = rest.slice(0, end < 0 ? undefined : end);
  // Only a test that every action stands behind narrows them.
  const action = rest.findIndex((arg) => /^-(?:delete|exec|ok|print)/.test(arg));
  const tests = action < 0 ? rest : rest.slice(0, action);
  const isPlain = !rest.some((arg) => /^(?:-or?|-not|!|,)$/.test(arg));
  const name = isPlain && tests.includes("-name") ? tests[tests.indexOf("-name") + 1] : undefined;
  return (roots.length > 0 ? roots : ["."]).map((root) => (name ? `${root}/${name}` : root));
}

function xargsInput(xargs: Invocation): string[] {
  const feeder = xargs.upstream.at(-1);
  if (feeder?.name === "find") return foundPaths(feeder);
  return inputText(xargs)?.match(/\S+/g) ?? ["$INPUT"];
}

/** `words` as the command gets them from `runner`. */
export function withInput(words: readonly ShellWord[], runner: Invocation): readonly ShellWord[] {
  const isFind = runner.name === "find";
  const inputs = runner.name === "parallel" ? ["$INPUT"] : isFind ? foundPaths(runner) : xargsInput(runner);
  const replace = readOptions(runner.words, 0, optionSyntaxes.get("xargs") ?? {}).options.find(({ name }) =>
    ["I", "i", "replace"].includes(name),
  );
  const substitutions = [{ opener: "$(", commands: runner.command.pipedFrom ?? [] }] as const;
  const given = inputs.map((input) => ({ ...literalWord(input), substitutions }));
  if (!isFind && !replace) return [...words, ...given];
  const mark = (isFind ? "" : replace?.value) || "{}";
  const few = inputs.length > mostReplacements ? ["$INPUT"] : inputs;
  return words.flatMap((word) => {
    if (word.value === mark) return given;
    return word.value.includes(mark)
      ? few.map((input) => ({ ...word, value: word.value.split(mark).join(input) }))
      : word;
  });
}
