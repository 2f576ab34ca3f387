// The arguments that `find` and `xargs` hand to the commands that they run.
import { literalWord } from "../../../../stdlib/shell/command.ts";
import type { ShellWord } from "../../../../stdlib/shell/model.ts";
import { readOptions } from "../../../../stdlib/shell/options.ts";
import { optionSyntaxes, valuedFindPrimary } from "../../../../stdlib/shell/syntaxes.ts";
import { type Invocation, inputText } from "./invocation.ts";

const mostReplacements = 100;

/** The globs of which a file must fit one to get this far in an expression. Absent if any file may. */
type Narrowing = readonly string[] | undefined;

const deepestGroup = 20;

/** Reads the alternatives up to a closing parenthesis, and adds to `acted` what each action stands behind. */
function readExpression(words: string[], outer: Narrowing, acted: Narrowing[], depth = 0): Narrowing {
  const alternatives: Narrowing[] = [];
  let [current, isNegated] = [outer, false];
  for (let word = words.pop(); word !== undefined && word !== ")"; word = words.pop()) {
    let narrowed: Narrowing;
    if (word === "!" || word === "-not") {
      isNegated = true;
      continue;
    }
    if (/^(?:-or?|,)$/.test(word)) {
      alternatives.push(word === "," ? undefined : current);
      current = outer;
    } else if (word === "(") {
      if (depth > deepestGroup) throw new RangeError("the expression of `find` nests too deeply");
      narrowed = readExpression(words, current, acted, depth + 1);
    } else if (valuedFindPrimary.test(word) && !/print|-fls/.test(word)) {
      const value = words.pop() ?? "";
      if (/^-i?name$/.test(word)) narrowed = [value];
      else if (word === "-path" && value.startsWith("*/")) narrowed = [value.slice(2)];
    } else if (/^-(?:delete|exec|ok|f?print|f?ls)/.test(word)) {
      acted.push(current);
      if (/^-(?:exec|ok)/.test(word)) while (!/^[;+]$/.test(words.pop() ?? ";"));
    }
    if (!isNegated) current ??= narrowed;
    isNegated = false;
  }
  return unionOf([...alternatives, current]);
}

function unionOf(all: readonly Narrowing[]): Narrowing {
  return all.includes(undefined) ? undefined : [...new Set(all.flatMap((globs) => globs ?? []))];
}

/** A glob for what `find` finds beneath each of its starting points. */
export function foundPaths({ args }: Invocation): string[] {
  const rest = args.slice(args.findIndex((arg) => !/^-[HLP]$/.test(arg)));
  const end = rest.findIndex((arg) => /^[-(!]/.test(arg));
  const roots = rest.slice(0, end < 0 ? undefined : end);
  const acted: Narrowing[] = [];
  const printed = readExpression(rest.slice(roots.length).reverse(), undefined, acted);
  const globs = acted.length > 0 ? unionOf(acted) : printed;
  const isFew = globs !== undefined && globs.length <= mostReplacements;
  return (roots.length > 0 ? roots : ["."]).flatMap((root) =>
    isFew ? globs.map((glob) => `${root}/${glob}`) : root,
  );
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
