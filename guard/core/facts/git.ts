// Asks git about a repository, and changes nothing in it.
import type { MetadataFact } from "../../../runtime/index.ts";
import { lossesIn } from "../functors/programs/losses.ts";
import { type PlacedCommand, type RunOptions, run } from "../shell.ts";

export function askGit(args: readonly string[], { env, ...options }: RunOptions): Promise<string> {
  const quiet = { ...env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", LC_ALL: "C" };
  return run("git", ["-c", "core.fsmonitor=false", "-c", "core.quotePath=false", ...args], {
    ...options,
    env: quiet,
  });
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
