// Programs that prepare an environment, or filter an output, and then run the command that they are given.
import { type OptionSyntax, readOptions } from "../../../../stdlib/shell/options.ts";
import { each, type Invocation, valued } from "./invocation.ts";

interface Wrapper {
  /** The subcommands that run a command. Without them, the program always does. */
  readonly verbs?: RegExp;
  readonly options: OptionSyntax;
  /** The options whose value is the command. */
  readonly strings?: RegExp;
  /** Operands of its own that come before the command. */
  readonly operands?: number;
  /** The command is what follows `--`, if there is one. */
  readonly hasDashes?: boolean;
}

const runner: Wrapper = {
  options: valued(
    "pcefnw",
    "package call from with python project directory env-file extra group name workspace",
  ),
  strings: /^(?:c|call)$/,
};
const injector: Wrapper = {
  options: valued("cefp", "command config project env env-file account path"),
  strings: /^command$/,
  hasDashes: true,
};

const wrappers: ReadonlyMap<string, Wrapper> = new Map([
  ...each("npx pnpx pnx bunx uvx rlwrap caffeinate winpty cross-env dotenv env-cmd", runner),
  ...each("corepack xcrun chronic shx", { options: valued("", "sdk toolchain") }),
  ...each("npm pnpm yarn bundle", { ...runner, verbs: /^(?:exec|dlx|x)$/ }),
  ...each("bun", { ...runner, verbs: /^x$/ }),
  ...each("uv poetry pipenv pdm pipx conda mamba micromamba pixi hatch rye", { ...runner, verbs: /^run$/ }),
  ...each("op doppler infisical dotenvx bws teller devbox", { ...injector, verbs: /^run$/ }),
  ...each("aws-vault chamber direnv", { ...injector, verbs: /^exec$/, operands: 1 }),
  ...each("asdf pyenv rbenv nodenv goenv fnm", { verbs: /^exec$/, options: valued("", "using") }),
  ...Object.entries({
    mise: {
      verbs: /^(?:exec|x)$/,
      options: valued("cCEj", "command cd env jobs"),
      strings: /^c(?:ommand)?$/,
      hasDashes: true,
    },
    nvm: { verbs: /^exec$/, options: {}, operands: 1 },
    flox: { ...injector, verbs: /^activate$/ },
    volta: { verbs: /^run$/, options: valued("", "node npm pnpm yarn env") },
    sshpass: { options: valued("pfdP") },
    gtimeout: { options: valued("ks"), operands: 1 },
    "xvfb-run": { options: valued("efnps", "server-args") },
  }),
]);

/** `rtk` takes the name of a program as its subcommand, and has a few of its own. */
function throughRtk(words: readonly string[]): string {
  const [verb = "", ...rest] = words;
  if (/^(?:proxy|run|err|test|summary)$/.test(verb)) return rest.join(" ");
  return [/^(?:read|smart|json|log)$/.test(verb) ? "cat" : verb, ...rest].join(" ");
}

/** The command that the invocation runs in its own place, if it is a wrapper. */
export function wrappedText({ name, command }: Invocation): string | undefined {
  const { args } = command;
  const textsFrom = (start: number): string[] => args.slice(start).map(({ text }) => text);
  if (name === "rtk") return throughRtk(textsFrom(readOptions(args, 0, {}).end));
  if (/^(?:pnpm|yarn|bun)$/.test(name) && args[0]?.value === "sasy-guard") return textsFrom(0).join(" ");
  if (name === "sops")
    return /^exec-(?:env|file)$/.test(args[0]?.value ?? "") ? args.at(-1)?.value : undefined;
  if (name === "nix" || name === "nix-shell") {
    const flag = args.findIndex(({ value }) => /^(?:-c|--command|--run)$/.test(value));
    if (flag < 0) return undefined;
    return name === "nix" ? textsFrom(flag + 1).join(" ") : args[flag + 1]?.value;
  }

  const wrapper = wrappers.get(name);
  if (!wrapper) return undefined;
  const verb = wrapper.verbs ? readOptions(args, 0, wrapper.options).end : -1;
  if (wrapper.verbs && !wrapper.verbs.test(args[verb]?.value ?? "")) return undefined;
  const { options, end } = readOptions(args, verb + 1, wrapper.options);
  // The tools that `mise` is to load may stand before its options.
  const later =
    /\w@/.test(args[end]?.value ?? "") && wrapper.hasDashes
      ? readOptions(args, end + 1, wrapper.options).options
      : [];
  const string = [...options, ...later].find((option) => wrapper.strings?.test(option.name))?.value;
  if (string !== undefined) return string;
  const start = end + (wrapper.operands ?? 0);
  const dashes = wrapper.hasDashes ? args.findIndex(({ value }) => value === "--") : -1;
  // Later dashes belong to the command, unless only the wrapper's own words stand before them.
  const isOwn = (at: number): boolean =>
    /^-|\w@/.test(args[at]?.value ?? "") || name === "mise" || name === "chamber";
  const [program = "", ...rest] = textsFrom(
    dashes >= 0 && (dashes <= start || isOwn(start)) ? dashes + 1 : start,
  );
  return [program.replace(/(?<=.)@[\w.^~-]+$/, ""), ...rest].join(" ");
}
