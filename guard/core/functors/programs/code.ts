// What an interpreter's one-liner does, judged by the functions that it calls and the strings that it holds.
import type { Effect } from "../effect.ts";
import { hostOf } from "../hosts.ts";
import { absolutePath } from "../paths.ts";
import type { Invocation } from "../shell/invocation.ts";
import { scriptOf, scriptText } from "../shell/scripts.ts";
import { statementsIn } from "./databases.ts";
import { deleting } from "./deletions.ts";
import {
  assignment,
  evaluates,
  makesRequest,
  makesTemporary,
  noPaths,
  opens,
  opensSocket,
  opensUrl,
  passesStreams,
  perlPattern,
  removesTree,
  runsStatement,
  runsString,
  startsProcess,
  writesFile,
} from "./idioms.ts";

interface Code {
  /** With `§N§` for string N, so that code which a string only mentions is data. */
  readonly bare: string;
  readonly strings: readonly string[];
}

const literal =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.){0,4000}"?|'(?:[^'\\\n]|\\.){0,4000}'?|`[^`]*`?/g;
const moduleName =
  /^(?:node:)?(?:https?2?|net|tls|dgram|dns|axios|socket|requests|urllib[\w.]*|child_process|open-uri|net\/http)$/;

function split(text: string): Code {
  const strings: string[] = [];
  const bare = text.replace(literal, (quoted) => {
    const value = quoted.replace(/^(?:"""|'''|["'`])|(?:"""|'''|["'`])$/g, "");
    return moduleName.test(value) ? value.replace("node:", "") : `§${strings.push(value) - 1}§`;
  });
  return { bare, strings };
}

function stringsIn(part: string, { strings }: Code): string[] {
  return [...part.matchAll(/§(\d+)§/g)].map(([, index]) => strings[Number(index)] ?? "");
}

/** The command lines that the code hands to a shell. */
export function shellTextsIn(text: string): string[] {
  const code = split(text);
  return [...code.bare.matchAll(runsString)].map(([, list = ""]) => stringsIn(list, code).join(" "));
}

function hostsIn(code: Code): string[] {
  const urls = code.strings.filter((value) => /^(?:https?|wss?|ftp):\/\//i.test(value));
  const named =
    /(?:[cC]onnect\w*|Socket\.\w+|fsockopen|inet_aton|SMTP|FTP)\({1,2}(?:\d+, ?)?§\d+§|\bhost(?:name)? ?[:=] ?§\d+§/g;
  const addresses = [...urls, ...(code.bare.match(named) ?? []).flatMap((part) => stringsIn(part, code))];
  return addresses.length > 0 ? addresses.map(hostOf) : [""];
}

/** A statement that writes, or `open` with a mode that does. */
function isWriting(statement: string, code: Code): boolean {
  const isMode = (value: string): boolean => /^(?:[wax][bt+]{0,2}|r[bt]?\+|>>?.*)$/.test(value);
  return (
    writesFile.test(statement) ||
    (/\bf?open(?:Sync)?\b/.test(statement) && stringsIn(statement, code).some(isMode))
  );
}

function pathsIn(statement: string, code: Code): string[] {
  const pieces = stringsIn(statement.replace(noPaths, ""), code)
    .map((value) => value.replace(/^>{1,2} ?/, ""))
    .filter((value) => /^[\w~$/.][\w~${}/.@+-]{0,1000}$/.test(value));
  const joined = /join\(|§ ?\/ ?§/.test(statement)
    ? [2, 3].map((count) => pieces.slice(0, count).join("/"))
    : [];
  return [...pieces, ...joined].filter((value) => /[./]/.test(value));
}

/** The paths in the chosen statements, and in those that first put one in a variable for them. */
function pathsUsed(code: Code, isChosen: (statement: string) => boolean): Set<string> {
  const statements = code.bare.split(/[;\n]/);
  const chosen = statements.filter(isChosen);
  const used = new Set<string | undefined>(chosen.flatMap((statement) => statement.match(/\w+/g) ?? []));
  const naming = statements.filter(
    (statement) => used.has(assignment.exec(statement)?.[1]) && !opens.test(statement),
  );
  return new Set([...chosen, ...naming].flatMap((statement) => pathsIn(statement, code)));
}

/** The trees that the code removes. One that is computed is `$INPUT`. */
function removedTrees(code: Code): string[] {
  const values = new Map<string, string>();
  for (const statement of code.bare.split(/[;\n]/)) {
    const [start, name] = assignment.exec(statement) ?? [];
    if (start && name) values.set(name, values.has(name) ? "" : statement.slice(start.length).trim());
  }
  const imports = /\b(?:import|use)\b[^;\n]*/g;
  return [...code.bare.replace(imports, "").matchAll(removesTree)].map(([, first, second]) => {
    const [argument = ""] = (first ?? second ?? "").replace(/^\$/, "").split(/[,)]/, 1);
    const value = values.get(argument.trim()) ?? argument.trim();
    if (makesTemporary.test(value)) return "/$TMPDIR/tmp.XXXXXXXXXX";
    return (/^(?:(?:pathlib\.)?Path\()?r?§\d+§\)?$/.test(value) && stringsIn(value, code)[0]) || "$INPUT";
  });
}

function usesNetwork({ bare, strings }: Code): boolean {
  // A socket that is only bound finds a free port.
  const isOnlyBound = /\.bind\(/.test(bare) && !/connect|accept|send/i.test(bare);
  const hasUrl = strings.some((value) => /^(?:https?|ftp):\/\//i.test(value));
  return (
    (opensSocket.test(bare) && !isOnlyBound) || makesRequest.test(bare) || (hasUrl && opensUrl.test(bare))
  );
}

function wiresShell({ bare, strings }: Code): boolean {
  const namesShell = strings.some((value) => /^\S*\bsh(?:$| -i| <&)/.test(value));
  // Backticks start a process with no function's name.
  const redirectsShell = strings.some((value) => /^\S*\bsh (?:-i )?<&/.test(value));
  return redirectsShell || (startsProcess.test(bare) && (namesShell || passesStreams.test(bare)));
}

export function* codeEffects(invocation: Invocation): Iterable<Effect> {
  const script = scriptOf(invocation);
  if (script?.language !== "other") return;
  const connects = invocation.isCertain ? "Connects" : "MayConnect";
  const file = script.from === "file" ? script.words[0]?.value : undefined;
  if (file && /^https?:\/\//.test(file)) yield* [[connects, hostOf(file)], ["RunsDownload"]] as const;
  const text = scriptText(invocation, script);
  if (text === undefined) return;
  // Perl and Ruby load modules by options.
  const modules = invocation.args.filter((arg) => /^-[Mr]\w/.test(arg)).map((arg) => arg.slice(2));
  const code = split(
    [...modules, invocation.name === "perl" ? text.replace(perlPattern, "") : text].join("\n"),
  );
  const isWired =
    (opensSocket.test(code.bare) || /\bnet\)?\.createServer\b/.test(code.bare)) && wiresShell(code);
  if (isWired) yield ["WiresShell"];
  if (usesNetwork(code)) {
    for (const host of new Set(hostsIn(code))) yield [connects, host];
    if (!isWired && evaluates.test(code.bare)) yield ["RunsDownload"];
  }
  for (const path of pathsUsed(code, (statement) => isWriting(statement, code))) {
    yield ["Writes", absolutePath(path, invocation), 0];
  }
  yield* deleting("RemovesTree", removedTrees(code), invocation);
  if (!code.strings.includes(":memory:")) {
    const statements = [...code.bare.matchAll(runsStatement)].map(([, index]) => code.strings[Number(index)]);
    yield* statementsIn(statements.join(";"));
  }
  const isReading = (statement: string): boolean =>
    opens.test(statement) && (/read/i.test(statement) || !isWriting(statement, code));
  for (const path of pathsUsed(code, isReading)) yield ["Reads", absolutePath(path, invocation)];
}
