// The files whose contents a command shows, copies or loads.
import type { OptionSyntax } from "../../../../stdlib/shell/options.ts";
import type { Effect } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { each, type Invocation, names, Parsed, valued } from "../shell/invocation.ts";

const readers =
  names(`cat tac nl head tail less more most bat batcat view vi vim nvim nano strings xxd od hexdump hd
  base64 base32 basenc uuencode cut sort uniq paste join comm fold fmt rev expand column pr diff sdiff cmp iconv tar zip
  7z gzip bzip2 xz zstd zcat openssl gpg age dd split source . sqlite3 get-content gc type`);
export const copiers = names("cp mv install ln rsync scp copy-item copy move-item move");

export function copyArguments({ name, words }: Invocation): Parsed {
  return new Parsed(
    words,
    valued(
      name === "scp" ? "cFiJloPS" : name === "rsync" ? "e" : "tS",
      "target-directory suffix exclude include rsh filter",
    ),
  );
}

const searchOptions = "regexp file max-count context after-context before-context";
const grepSyntax = valued("efABCmdD", `${searchOptions} include exclude exclude-dir`);
const ripgrepSyntax = valued(
  "efABCmdgtTrjME",
  `${searchOptions} glob iglob type type-not color replace sort max-depth max-columns threads encoding`,
);
/** Their first operand is a pattern or a program, unless an option gives that. */
const filters: ReadonlyMap<string, OptionSyntax> = new Map([
  ...each("grep egrep fgrep zgrep ag ack select-string sls", grepSyntax),
  ...each("rg", ripgrepSyntax),
  ...each("awk gawk mawk", valued("fFv")),
  ...each("sed gsed", { ...valued("ef", "expression file"), optional: "i" }),
  ...each("jq yq", valued("f", "from-file")),
]);

export function filterArguments({ name, words }: Invocation): Parsed | undefined {
  const syntax = filters.get(name);
  return syntax && new Parsed(words, syntax);
}

/** The files that `grep`, `sed` and their like work on. */
export function filteredFiles(invocation: Invocation): string[] | undefined {
  const parsed = filterArguments(invocation);
  if (!parsed) return undefined;
  const hasProgram = parsed.values("e", "f", "regexp", "expression", "file", "from-file").length > 0;
  const globs = parsed.values("include", "g", "glob", "iglob").filter((glob) => !glob.startsWith("!"));
  return [...parsed.operands.slice(hasProgram ? 0 : 1), ...globs];
}

/** Perl's and Ruby's, with which they work through files as sed does. */
export function lineLoopArguments({ words }: Invocation): Parsed {
  return new Parsed(words, { ...valued("eEI"), optional: "iMmFr" });
}

function filesShownByDotenv({ words }: Invocation): string[] {
  const parsed = new Parsed(words, valued("fqe", "file quote export format"));
  const files = parsed.values("f", "file");
  if (parsed.operands[0] !== "list" && parsed.operands[0] !== "get") return [];
  return files.length > 0 ? files : [".env"];
}

function filesRead(invocation: Invocation): readonly string[] {
  const { name, args } = invocation;
  if (copiers.has(name)) {
    const parsed = copyArguments(invocation);
    return parsed.values("t", "target-directory").length > 0 ? parsed.operands : parsed.operands.slice(0, -1);
  }
  if (name === "dd") return args.flatMap((arg) => /^if=(.*)/s.exec(arg)?.[1] ?? []);
  if (name === "xargs") return args.filter((_, at) => /^(?:-a|--arg-file)$/.test(args[at - 1] ?? ""));
  if (name === "dotenv") return filesShownByDotenv(invocation);
  if (name.startsWith("python") && args[1] === "json.tool") return args.slice(2);
  if (name === "perl" || name === "ruby") {
    const parsed = lineLoopArguments(invocation);
    return parsed.has("n", "p") ? parsed.operands : [];
  }
  if (!readers.has(name)) return filteredFiles(invocation) ?? [];
  const notRead = /^(?:--exclude|-x|-out|-keyout|-o)$/;
  return args.filter((arg, at) => !arg.startsWith("-") && !notRead.test(args[at - 1] ?? ""));
}

export function* reads(invocation: Invocation): Iterable<Effect> {
  const inputs = invocation.redirections.filter(({ operator }) => operator === "<" || operator === "<>");
  for (const file of [...filesRead(invocation), ...inputs.map(({ target }) => target.value)]) {
    yield ["Reads", absolutePath(file, invocation)];
  }
}
