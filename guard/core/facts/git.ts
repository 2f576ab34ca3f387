// Asks git about a repository, and changes nothing in it.
import type { MetadataFact } from "../../../runtime/index.ts";
import { lossesIn } from "../functors/programs/losses.ts";
import { type PlacedCommand, type RunOptions, run } from "../shell.ts";

function git(args: readonly string[], { env, ...options }: RunOptions): Promise<string> {
  const quiet = { ...env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C" };
  const settings = ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false"];
  return run("git", [...settings, ...args], { ...options, env: quiet });
}

/** A look at the work tree would run the repository's filters, which the agent may have set up. */
export async function askGit(args: readonly string[], options: RunOptions): Promise<string> {
  if (!args.includes("status") && !args.includes("diff")) return git(args, options);
  const folder = args[0] === "-C" ? args.slice(0, 2) : [];
  const keys = (await git([...folder, "config", "--list", "--name-only"], options)).split("\n");
  const filters = keys.filter((key) => /^filter\..*\.(?:clean|process|required)$/.test(key));
  // Through the environment, since a name may hold `=`.
  const unset = filters.flatMap((key, at) => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, ""],
  ]);
  const env = { ...options.env, ...Object.fromEntries(unset), GIT_CONFIG_COUNT: String(filters.length) };
  return git(args, { ...options, env });
}

const mostQuestions = 20;

/** Whether the git commands of a call have anything to discard. A question that git cannot answer gets no row. */
export async function lossFacts(
  commands: readonly PlacedCommand[],
  asking: Omit<RunOptions, "cwd">,
): Promise<MetadataFact[]> {
  const losses = lossesIn(commands.map(({ command }) => command)).slice(0, mostQuestions);
  const facts = await Promise.all(
    losses.map(async ({ probe, folder, question }): Promise<MetadataFact[]> => {
      // An operand must not become an option of the probe, as `--output=…` would.
      const isPlain = probe && !probe.some((word) => word.startsWith("--output"));
      const output = isPlain
        ? await askGit(probe, { ...asking, cwd: folder }).catch(() => undefined)
        : undefined;
      return output === undefined ? [] : [["git_loss", question, output.trim() === "" ? "none" : "some"]];
    }),
  );
  return facts.flat();
}
