// The files that a command writes, or changes in some other way.
import { posix } from "node:path";
import { type Effect, writing } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { type Invocation, inputText, names, Parsed, printedText, valued } from "../shell/invocation.ts";
import { copiers, copyArguments, filteredFiles, lineLoopArguments } from "./reads.ts";

const alterers = names(`rm unlink rmdir shred trash chmod chown chgrp chattr setfacl touch truncate mkfifo
  remove-item ri del erase rd clear-content rename-item`);
/** One text can go to many files, and is searched for each. */
const mostWritten = 50_000_000;
const stream = /^\/dev\/(?:null|zero|full|std\w+|tty\w*|console|(?:fd|pts|tcp|udp)\/.*)$/;
const editors = names("tee sponge patch ed ex vi vim nvim nano emacs dos2unix unix2dos");
const powerShellWriters = names("set-content add-content out-file new-item tee-object sc ac ni");

function copyTargets(invocation: Invocation): string[] {
  const { name } = invocation;
  const parsed = copyArguments(invocation);
  const [folder] = parsed.values("t", "target-directory");
  const sources = [...parsed.operands];
  const target = folder ?? (name === "ln" && sources.length === 1 ? "." : sources.pop());
  if (target === undefined) return [];
  // `rsync a/ b` copies what is in the folder.
  const inside = sources.map(
    (source) => `${target}/${name === "rsync" && source.endsWith("/") ? "" : posix.basename(source)}`,
  );
  const isFolder = folder !== undefined || sources.length > 1 || /(?:^|\/)\.{0,2}$/.test(target);
  return isFolder ? inside : [target, ...inside];
}

function editedInPlace(invocation: Invocation): readonly string[] {
  const { name, words, args } = invocation;
  if (name === "perl" || name === "ruby") {
    const parsed = lineLoopArguments(invocation);
    return parsed.has("i") ? parsed.operands : [];
  }
  if (/^(?:g?sed|yq|g?awk)$/.test(name)) {
    const isInPlace = args.some((arg) => /^(?:-[nErsuz]*i|--in-?place)/.test(arg));
    return isInPlace ? (filteredFiles(invocation) ?? []) : [];
  }
  // Formatters and linters.
  return args.some((arg) => /^--(?:write|fix|in-place)$/.test(arg)) ? new Parsed(words).operands : [];
}

function namedByOption({ name, words, args }: Invocation): readonly string[] {
  if (name === "dd") return args.flatMap((arg) => /^of=(.*)/s.exec(arg)?.[1] ?? []);
  if (name === "unzip") return new Parsed(words, valued("d")).values("d");
  if (name === "tar" && /^(?:-?[a-zA-Z]*x|--extract)/.test(args[0] ?? "")) {
    const parsed = new Parsed(words, valued("Cf", "directory file"));
    return [...parsed.values("C", "directory"), ...parsed.operands.slice(args[0]?.startsWith("-") ? 0 : 2)];
  }
  if (/^[gm]?awk$/.test(name))
    return args.flatMap((arg) =>
      [...arg.matchAll(/\bprintf?\b[^>;}\n]{0,200}>>? ?"([^"\n]{1,1000})"/g)].map(([, file = ""]) => file),
    );
  if (/^g?sed$/.test(name))
    return args.flatMap((arg) => /^(?:[\d,$]*|\/[^/]*\/|s\/[^/]*\/[^/]*\/g?)w (\S+)$/.exec(arg)?.[1] ?? []);
  if (name === "openssl") return args.filter((_, at) => args[at - 1] === "-out");
  return /^(?:sort|shuf|base64|iconv|gpg)$/.test(name)
    ? new Parsed(words, valued("o", "output")).values("o", "output")
    : [];
}

function* contentWrites(invocation: Invocation): Iterable<[file: string, text: string]> {
  const { name, words, args, redirections } = invocation;
  for (const { operator, descriptor = 1, target } of redirections) {
    const isFile = operator === ">&" ? !/^(?:\d+-?|-)$/.test(target.value) : operator.includes(">");
    if (isFile && !/^[<>]\(/.test(target.value))
      yield [target.value, (descriptor === 1 && printedText(invocation)) || ""];
  }
  if (editors.has(name))
    for (const file of new Parsed(words).operands) yield [file, inputText(invocation) ?? ""];
  if (powerShellWriters.has(name)) {
    const flag = args.findIndex((arg) => /^-(?:File|Literal)?Path$/i.test(arg));
    const file = flag >= 0 ? args[flag + 1] : args.find((arg) => !arg.startsWith("-"));
    if (file) yield [file, inputText(invocation) ?? args.join(" ")];
  }
  const edited = editedInPlace(invocation);
  const program = args.slice(0, args.length - edited.length).join(" ");
  for (const file of edited) yield [file, program];
  for (const file of [...(copiers.has(name) ? copyTargets(invocation) : []), ...namedByOption(invocation)])
    yield [file, ""];
}

export function* writes(invocation: Invocation): Iterable<Effect> {
  const { name, words, args } = invocation;
  let characters = 0;
  for (const [file, text] of contentWrites(invocation)) {
    characters += text.length;
    if (characters > mostWritten) throw new RangeError("the command writes too much");
    if (file !== "" && !stream.test(file)) yield* writing(absolutePath(file, invocation), text);
  }
  // A link makes a second name by which its source can be written.
  const losesSource = /^(?:mv|move|move-item|ln)$/.test(name);
  const { operands } = new Parsed(words);
  const altered = alterers.has(name)
    ? operands
    : losesSource
      ? operands.slice(0, args.includes("-t") ? undefined : -1)
      : [];
  for (const file of altered) yield ["Alters", absolutePath(file, invocation)];
}
