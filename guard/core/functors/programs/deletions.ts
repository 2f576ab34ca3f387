// Deletes that go through a whole tree.
import type { Effect } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { foundPaths } from "../shell/found.ts";
import { type Invocation, names, Parsed } from "../shell/invocation.ts";
import { copyArguments } from "./reads.ts";

/** `Deletes` is recursive and forced, and `RemovesTree` any other way. */
type Kind = "Deletes" | "RemovesTree";

const removers = names("rm remove-item ri del erase rd rmdir");
const treeRemovers = names("rimraf del-cli premove");

function kindOf({ name, args }: Invocation): Kind | undefined {
  const end = args.indexOf("--");
  const options = args.slice(0, end < 0 ? undefined : end).map((arg) => arg.toLowerCase());
  if (options.includes("-whatif")) return undefined;
  if (name !== "rm" && options.includes("/s")) return "Deletes";
  const has = (letter: string, long: string, powerShell: string): boolean =>
    options.some((option) => {
      if (option.startsWith("--")) return option.length > 2 && long.startsWith(option);
      const isBundle = name === "rm" && /^-[a-z]+$/.test(option) && !/^-(?:recurse|force)$/.test(option);
      return isBundle ? option.includes(letter) : option.length > 1 && powerShell.startsWith(option);
    });
  if (!has("r", "--recursive", "-recurse")) return undefined;
  return has("f", "--force", "-force") ? "Deletes" : "RemovesTree";
}

function isRunByFind({ command }: Invocation): boolean {
  return (command.parent?.name === "sudo" ? command.parent.parent : command.parent)?.name === "find";
}

/** As in `git ls-files | xargs rm`: it is handed every file of a tree, one by one. */
function isFedTree({ name, command: { parent } }: Invocation): boolean {
  const listers = (name === "rm" && parent?.name === "xargs" && parent.pipedFrom) || [];
  return listers.some(
    (lister) =>
      /^(?:find|fd|fdfind)$/.test(lister.name) ||
      (lister.name === "git" && lister.args[0]?.value === "ls-files"),
  );
}

function removedPaths({ name, args, words }: Invocation): readonly string[] {
  const paths =
    name === "rm" || treeRemovers.has(name)
      ? new Parsed(words).operands
      : args
          .filter(
            (arg, at) => !/^(?:-|\/[a-z]$)/i.test(arg) && !/^-(?:ErrorAction|ea)$/i.test(args[at - 1] ?? ""),
          )
          .flatMap((path) => path.split(","))
          .filter(Boolean);
  return paths.length > 0 ? paths : ["$INPUT"];
}

export function* deleting(kind: Kind, paths: readonly string[], invocation: Invocation): Iterable<Effect> {
  for (const path of paths) {
    yield ["Alters", absolutePath(path, invocation)];
    // Resolving `$x/..` would hide the expansion.
    const known = /[$`]/.test(path) ? path.replaceAll("..", "$UP") : path;
    for (const cwd of [invocation.cwd, ...invocation.otherCwds]) {
      const target = absolutePath(known, { ...invocation, cwd });
      yield [kind, target];
      if (invocation.otherCwds.length === 1 && target !== absolutePath(known, invocation))
        yield ["StraysTo", target, invocation.cwd];
      if (/^(?:\.\/)?\.\./.test(path)) yield ["ClimbsTo", target, cwd];
    }
  }
}

export function deletions(invocation: Invocation): Iterable<Effect> {
  const { name, args } = invocation;
  if (name === "find") {
    const deletes = args.some(
      (arg, at) => arg === "-delete" && !/^-i?(?:name|path|regex)$/.test(args[at - 1] ?? ""),
    );
    return deletes ? deleting("Deletes", foundPaths(invocation), invocation) : [];
  }
  if (name === "rsync") {
    const parsed = copyArguments(invocation);
    const deletes = parsed.options.some((option) => /^del(?:ete|$)/.test(option.name));
    if (!deletes || parsed.has("n", "dry-run", "list-only")) return [];
    const targets = parsed.operands.slice(-1).map((target) => target.replace(/^[^/]+:/, "$REMOTE/"));
    return deleting("RemovesTree", targets, invocation);
  }
  let kind: Kind | undefined;
  if (name === "rm" && isRunByFind(invocation)) kind = "Deletes";
  else if (removers.has(name))
    kind = kindOf(invocation) ?? (isFedTree(invocation) ? "RemovesTree" : undefined);
  else if (treeRemovers.has(name) && !args.some((arg) => /^(?:-h|--help|--version|--dry-run)$/.test(arg)))
    kind = "RemovesTree";
  return kind ? deleting(kind, removedPaths(invocation), invocation) : [];
}
