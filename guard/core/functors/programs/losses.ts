// The git commands that discard work, each with the question by which git can show that there is none to lose.
import { type Invocation, Parsed, valued } from "../shell/invocation.ts";
import { type GitCall, gitCall, pushSyntax } from "./git.ts";

export interface Loss {
  readonly step: number;
  readonly folder: string;
  readonly what: "edits" | "untracked files" | "stashes" | "commits" | "a main branch" | "history";
  /** The arguments of a git command that prints nothing if nothing would be lost. Absent if none can tell. */
  readonly probe?: readonly string[] | undefined;
  /** Names the probe, so that its answer can be a fact. */
  readonly question: string;
  /** False where an operand may be a branch as well as a file. */
  readonly isSure: boolean;
}

type Risk = Pick<Loss, "what" | "probe"> & { readonly isSure?: boolean };

const status = ["status", "--porcelain", "--untracked-files=no", "--"];

function edits(paths: readonly string[], fromIndex = false): Risk {
  // What is staged outlives a checkout from the index.
  return {
    what: "edits",
    probe: [...(fromIndex ? ["diff", "--name-only", "--diff-filter=d", "--"] : status), ...paths],
  };
}

/** The commits that only `ref` holds. */
function commitsOf(ref: string): Risk {
  return {
    what: "commits",
    probe: [
      "rev-list",
      "-n1",
      ref,
      "--not",
      `--exclude=${ref}`,
      "--exclude=refs/stash",
      "--exclude=refs/remotes/*/HEAD",
      "--glob=refs/*",
      "--",
    ],
  };
}

/** The branch may well be new, so it counts only if git shows commits that the move would leave behind. */
function movedBranch(name: string, target = "HEAD"): Risk {
  const { what, probe = [] } = commitsOf(`refs/heads/${name}`);
  return { what, probe: probe.toSpliced(-1, 0, target), isSure: false };
}

function checkout({ words }: GitCall): Risk[] {
  const dashes = words.findIndex(({ value }) => value === "--");
  const parsed = new Parsed(dashes < 0 ? words : words.slice(0, dashes), valued("bB", "orphan conflict"));
  const { operands } = parsed;
  // Taking one side is how a conflict is resolved.
  if (parsed.has("ours", "theirs", "p", "patch")) return [];
  const paths = dashes < 0 ? [] : words.slice(dashes + 1).map(({ value }) => value);
  if (paths.length > 0) return [edits(paths, operands.length === 0)];
  if (parsed.has("f", "force")) return [edits([])];
  if (parsed.has("B")) return parsed.values("B").map((name) => movedBranch(name, operands[0]));
  if (operands.length === 0 || dashes >= 0 || parsed.has("b", "orphan", "t", "track", "detach")) return [];
  const isPath = (operand: string): boolean =>
    /^\.|[/*]$|\*|\.[a-z]{1,5}$/i.test(operand) &&
    !/\d\.x$|^(?:origin|dependabot|renovate|feat\w*|fix)\//.test(operand);
  const [first = ""] = operands;
  return [
    {
      ...edits(operands, operands.length === 1 || isPath(first)),
      isSure: operands.length > 1 || isPath(first),
    },
  ];
}

function risksOf(call: GitCall): Risk[] {
  const { subcommand, words } = call;
  const parsed = new Parsed(words, subcommand === "push" ? pushSyntax : valued("es", "source exclude"));
  const { operands } = parsed;
  const [first, ...rest] = operands;
  if (
    parsed.has("h", "help", "dry-run") ||
    (parsed.has("n") && /^(?:clean|push|rm|prune|reflog)$/.test(subcommand))
  )
    return [];
  const isForced = parsed.has("f", "force");
  switch (subcommand) {
    case "checkout":
      return checkout(call);
    case "switch":
      if (parsed.has("C", "force-create") && first && !isForced) return [movedBranch(first, rest[0])];
      return isForced || parsed.has("discard-changes") ? [edits([])] : [];
    case "restore": {
      const isStaged = parsed.has("S", "staged");
      if (parsed.has("ours", "theirs", "p", "patch") || (isStaged && !parsed.has("W", "worktree"))) return [];
      return [edits(operands, !isStaged && !parsed.has("s", "source"))];
    }
    case "read-tree":
      return parsed.has("reset") && parsed.has("u") ? [edits([])] : [];
    case "checkout-index":
      return isForced && !parsed.has("prefix", "temp") ? [edits(operands, true)] : [];
    case "submodule":
      return first === "deinit" && isForced ? [edits(rest)] : [];
    case "rm":
      return isForced && !parsed.has("cached") ? [edits(operands)] : [];
    case "reset": {
      if (!parsed.has("hard")) return [];
      if (first === undefined || first === "HEAD") return [edits([])];
      return [
        edits([]),
        { what: "commits", probe: ["rev-list", "-n1", "HEAD", "--not", first, "--remotes", "--tags", "--"] },
      ];
    }
    case "clean": {
      const kept = parsed.values("e", "exclude").map((pattern) => `--exclude=${pattern}`);
      const scope = ["d", "x", "X"].filter((letter) => parsed.has(letter)).map((letter) => `-${letter}`);
      return isForced
        ? [{ what: "untracked files", probe: ["clean", "-n", ...scope, ...kept, "--", ...operands] }]
        : [];
    }
    case "stash":
      return first === "drop" || first === "clear" ? [{ what: "stashes", probe: ["stash", "list"] }] : [];
    case "branch": {
      const overwrites = parsed.has("M", "C") || (isForced && parsed.has("m", "c"));
      if (overwrites && first) return [movedBranch(rest[0] ?? first, rest[0] && first)];
      if (isForced && first && !parsed.has("d", "D", "delete", "m", "c"))
        return [movedBranch(first, rest[0])];
      const deletes = parsed.has("D") || (isForced && parsed.has("d", "delete"));
      return deletes && !parsed.has("r", "remotes")
        ? operands.map((name) => commitsOf(`refs/heads/${name}`))
        : [];
    }
    case "update-ref":
      return parsed.has("d") && first ? [commitsOf(first)] : [];
    case "push": {
      const deleted = parsed.has("d", "delete")
        ? rest
        : rest.flatMap((refspec) => /^:(.+)/.exec(refspec)?.[1] ?? []);
      // Others rely on a remote's main branch, whoever else holds its commits.
      return deleted
        .map((name) => name.replace("refs/heads/", ""))
        .map((name) =>
          /^(?:main|master|trunk|develop)$/.test(name)
            ? { what: "a main branch" }
            : commitsOf(`refs/remotes/${first}/${name}`),
        );
    }
    case "worktree":
      return first === "remove" && isForced
        ? rest.map((tree) => ({ what: "edits", probe: ["-C", tree, "status", "--porcelain"] }))
        : [];
    case "reflog":
      return first === "expire" || first === "delete" || first === "drop" ? [{ what: "history" }] : [];
    case "gc":
      return parsed.values("prune").some((age) => age === "now" || age === "all")
        ? [{ what: "history" }]
        : [];
    case "prune":
    case "filter-branch":
    case "filter-repo":
      return parsed.has("analyze", "version") ? [] : [{ what: "history" }];
    default:
      return [];
  }
}

/** What the earlier commands of a text have done in one folder, which git cannot know of yet. */
class Earlier {
  readonly #calls: string[] = [];

  note({ subcommand, words }: GitCall): void {
    this.#calls.push([subcommand, ...words.map(({ value }) => value)].join(" "));
    this.#calls.splice(0, this.#calls.length - 20);
  }

  /** The risk as it stands by then, or nothing if the work has been put in a safe place. */
  adjust(risk: Risk, { subcommand, words }: GitCall): Risk[] {
    const last = (kind: RegExp): string => this.#calls.findLast((call) => kind.test(call)) ?? "";
    const stash = last(/^stash(?! list| show)/);
    const isStashed =
      /^stash(?: push| save)?(?: -[ua]| --include-untracked| --all)*(?: -m .*)?$/.test(stash) &&
      !stash.includes(" -- ");
    const isCommitted = /^commit (?:.* )?(?:-\w*a\w*|--all)\b/.test(last(/^commit/));
    if (risk.what === "edits" && subcommand !== "worktree" && (isStashed || isCommitted)) return [];
    if (risk.what === "stashes" && stash.startsWith("stash apply") && words[0]?.value === "drop") return [];
    const branch = risk.probe?.[2]?.replace("refs/heads/", "");
    if (
      subcommand === "branch" &&
      last(/^merge /)
        .split(" ")
        .includes(branch ?? "") &&
      !last(/^merge /).includes("--squash")
    )
      return [];
    const isOutdated =
      risk.what === "commits" ? last(/^commit/) !== "" : risk.what !== "untracked files" && stash !== "";
    return [isOutdated ? { ...risk, probe: undefined } : risk];
  }
}

export function lossesIn(invocations: readonly Invocation[]): Loss[] {
  const folders = new Map<string, Earlier>();
  return invocations
    .filter(({ name }) => name === "git")
    .flatMap((invocation) => {
      const call = gitCall(invocation);
      const folder = call.invocation.cwd;
      const earlier = folders.get(folder) ?? new Earlier();
      folders.set(folder, earlier);
      const risks = risksOf(call).flatMap((risk) => earlier.adjust(risk, call));
      earlier.note(call);
      // The repository on this machine says nothing about one elsewhere.
      const isElsewhere =
        invocation.isSuspected || /^(?:ssh|rsh)$/.test(invocation.command.parent?.name ?? "");
      return risks.map(({ what, probe: wanted, isSure = true }): Loss => {
        const isKnown = !isElsewhere && !/[$`]/.test(`${folder} ${wanted?.join(" ")}`);
        const probe = isKnown ? wanted : undefined;
        const question = probe ? `git -C ${folder} ${probe.join(" ")}` : "";
        return { step: invocation.step, folder, what, probe, question, isSure };
      });
    });
}
