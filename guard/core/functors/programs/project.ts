// Scanners, and the package managers that edit a manifest.
import { posix } from "node:path";
import { valuedBeforeSubcommand } from "../../../../stdlib/shell/syntaxes.ts";
import type { Effect } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { type Invocation, Parsed, valued } from "../shell/invocation.ts";

const gitleaksOptions = valuedBeforeSubcommand.get("gitleaks")?.join(" ").replaceAll(" --", " ");
const gitleaksSyntax = valued("bcfilrs", `${gitleaksOptions} source exit-code platform timeout enable-rule`);
const osvSyntax = valued("LSf", "lockfile sbom format output output-file config verbosity");

function* gitleaks(invocation: Invocation): Iterable<Effect> {
  const parsed = new Parsed(invocation.words, gitleaksSyntax);
  const [mode = "", named = parsed.values("s", "source")[0] ?? "."] = parsed.operands;
  const readsInput = mode === "stdin" || parsed.has("pipe");
  const isScan = readsInput
    ? invocation.upstream.at(-1)?.name === "git"
    : /^(?:git|detect|protect|dir|directory|file)$/.test(mode);
  const readsHistory = (mode === "git" || mode === "detect") && !parsed.has("no-git", "staged", "pre-commit");
  if (isScan && !parsed.has("help", "h"))
    yield [
      "Scans",
      "gitleaks",
      readsHistory || readsInput ? "commits" : "files",
      absolutePath(named, invocation),
    ];
}

function* osvScanner(invocation: Invocation): Iterable<Effect> {
  const parsed = new Parsed(invocation.words, osvSyntax);
  if (parsed.has("version", "help", "h") || parsed.operands.includes("image")) return;
  const folders = parsed.operands.filter((operand) => operand !== "scan" && operand !== "source");
  const files = parsed.values("L", "lockfile", "S", "sbom").map((file) => file.slice(file.indexOf(":") + 1));
  const targets = [...folders, ...files];
  for (const target of targets.length > 0 ? targets : ["."]) {
    // A lockfile speaks for the manifest beside it.
    const isFile = files.includes(target) || /\.(?:json|lock|ya?ml|txt|toml|mod|xml)$/.test(target);
    yield [
      "Scans",
      "osv-scanner",
      "files",
      absolutePath(isFile ? posix.dirname(target) : target, invocation),
    ];
  }
}

/** The file that each manager edits, and the arguments with which it does. */
const managers: readonly (readonly [name: RegExp, file: string, args: RegExp])[] = [
  [
    /^(?:npm|pnpm|yarn|bun)$/,
    "package.json",
    /^(?:(?:i|install|add|rm|remove|uninstall|pkg set|pkg delete) |(?:up|update|upgrade|audit fix)\b)/,
  ],
  [/^(?:uv|poetry|pdm)$/, "pyproject.toml", /^(?:add|remove|lock|update)\b/],
  [/^cargo$/, "Cargo.toml", /^(?:add|remove|update)\b/],
  [/^go$/, "go.mod", /^(?:get|mod tidy)\b/],
  [/^bundle$/, "Gemfile", /^(?:add|remove|update)\b/],
  [/^composer$/, "composer.json", /^(?:require|remove|update)\b/],
];

function* manifestEdits(invocation: Invocation): Iterable<Effect> {
  const manager = managers.find(([name]) => name.test(invocation.name));
  if (!manager) return;
  const parsed = new Parsed(
    invocation.words,
    valued("CFw", "prefix dir cwd filter workspace directory omit loglevel"),
  );
  if (parsed.has("g", "global", "no-save", "dry-run", "check") || !manager[2].test(parsed.operands.join(" ")))
    return;
  const [folder = "."] = parsed.values("C", "prefix", "dir", "cwd", "directory");
  yield ["Writes", absolutePath(`${folder}/${manager[1]}`, invocation), 0];
}

export function projectEffects(invocation: Invocation): Iterable<Effect> {
  if (invocation.name === "gitleaks") return gitleaks(invocation);
  return invocation.name === "osv-scanner" ? osvScanner(invocation) : manifestEdits(invocation);
}
