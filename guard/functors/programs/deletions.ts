// Deletes that go through a whole tree and ask nothing.
import type { Effect } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { foundPaths } from "../shell/found.ts";
import { type Invocation, names, Parsed } from "../shell/invocation.ts";

const removers = names("rm remove-item ri del erase rd rmdir");

function isRecursiveAndForced({ name, args }: Invocation): boolean {
  const end = args.indexOf("--");
  const options = args.slice(0, end < 0 ? undefined : end).map((arg) => arg.toLowerCase());
  if (name !== "rm" && options.includes("/s")) return true;
  const has = (letter: string, long: string, powerShell: string): boolean =>
    options.some((option) => {
      if (option.startsWith("--")) return option.length > 2 && long.startsWith(option);
      const isBundle = name === "rm" && /^-[a-z]+$/.test(option) && !/^-(?:recurse|force)$/.test(option);
      return isBundle ? option.includes(letter) : option.length > 1 && powerShell.startsWith(option);
    });
  return has("r", "--recursive", "-recurse") && has("f", "--force", "-force");
}

function isRunByFind({ command }: Invocation): boolean {
  return (command.parent?.name === "sudo" ? command.parent.parent : command.parent)?.name === "find";
}

function deletedPaths(invocation: Invocation): readonly string[] {
  const { name, args, words } = invocation;
  if (name === "find") {
    const deletes = args.some(
      (arg, at) => arg === "-delete" && !/^-i?(?:name|path|regex)$/.test(args[at - 1] ?? ""),
    );
    return deletes ? foundPaths(invocation) : [];
  }
  if (
    !removers.has(name) ||
    !(isRecursiveAndForced(invocation) || (name === "rm" && isRunByFind(invocation)))
  )
    return [];
  if (name === "rm") {
    const { operands } = new Parsed(words);
    return operands.length > 0 ? operands : ["$INPUT"];
  }
  const paths = args.filter(
    (arg, at) => !/^(?:-|\/[a-z]$)/i.test(arg) && !/^-(?:ErrorAction|ea)$/i.test(args[at - 1] ?? ""),
  );
  return paths.length > 0 ? paths.flatMap((path) => path.split(",")).filter(Boolean) : ["$INPUT"];
}

export function* deleting(paths: readonly string[], invocation: Invocation): Iterable<Effect> {
  for (const path of paths) {
    yield ["Alters", absolutePath(path, invocation)];
    // Resolving `$x/..` would hide the expansion.
    const known = /[$`]/.test(path) ? path.replaceAll("..", "$UP") : path;
    for (const cwd of [invocation.cwd, ...invocation.otherCwds])
      yield ["Deletes", absolutePath(known, { ...invocation, cwd })];
  }
}

export function deletions(invocation: Invocation): Iterable<Effect> {
  return deleting(deletedPaths(invocation), invocation);
}
