// What an interpreter's one-liner does, judged by the functions that it calls and the strings that it holds.
import type { Effect } from "../effect.ts";
import { hostOf } from "../hosts.ts";
import { absolutePath } from "../paths.ts";
import type { Invocation } from "../shell/invocation.ts";
import { scriptOf, scriptText } from "../shell/scripts.ts";

interface Code {
  /** With `§N§` for string N, so that code which a string only mentions is data. */
  readonly bare: string;
  readonly strings: readonly string[];
}

const literal =
  /"""[\s\S]*?(?:"""|$)|'''[\s\S]*?(?:'''|$)|"(?:[^"\\\n]|\\.){0,4000}"?|'(?:[^'\\\n]|\\.){0,4000}'?|`[^`]*`?/g;
const moduleName =
  /^(?:node:)?(?:https?2?|net|tls|dgram|dns|axios|socket|requests|urllib[\w.]*|child_process|open-uri|net\/http)$/;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));
const opensSocket = anyOf(
  /\bsocket\(|\bcreate_?[cC]onnection\(|\.connect\(\(|\b(?:net|tls)\)?\.(?:connect|Socket|createServer)\b|\bcreateSocket\(/,
  /\b(?:TCP|UDP)(?:Socket|Server)\b|\bIO::Socket\b|\bp?fsockopen\(|\bstream_socket_client\(|\bsocket\)?\.tcp\(|\bDeno\.connect\(/,
);
const makesRequest = anyOf(
  /\burl(?:open|retrieve)\(|\b(?:requests|httpx|axios|urllib3)\)?\.(?:get|post|put|patch|delete|head|request|Session|Client|PoolManager)\(/,
  /\bHTTPS?Connection\(|\bClientSession\(|\b(?:SMTP|FTP|Telnet)(?:_SSL|_TLS)?\(|\bgetaddrinfo\(|\bgethostbyname\(/,
  /\bfetch\(|\baxios\(|\bhttps?2?\)?\.(?:get|request|connect)\(|\bWebSocket\(|\bdns\)?\.(?:lookup|resolve)/,
  /\bNet::(?:HTTP|FTP|SMTP)\b|\bURI\.open\b|\bopen-uri\b|\bLWP\b|\bHTTP::Tiny\b|\bcurl_(?:init|exec)\(/,
);
/** These open a connection only when they are given a URL. */
const opensUrl =
  /\b(?:file_get_contents|fopen|readfile|read_csv|read_json|getstore|getprint|download\.file)\b|\bimport (?:requests|httpx)\b|\bfrom (?:requests|httpx)\b/;
const startsProcess =
  /\b(?:dup2|spawn(?:Sync)?|exec(?:Sync|File|[lv]p?e?)?|[pP]open\d?|system|shell_exec|passthru|proc_open|subprocess|child_process|execute)\b/;
const passesStreams =
  /\b(?:dup2|fileno|pty|stdin|STDIN|stdio|recv|gets|receive|makefile)\b|\.(?:pipe|on)\(|while ?\(?</;
const assignment = /^\s*(?:(?:const|let|var|my) )?\$?(\w+) ?=/;
const evaluates = /(?<![.\w])(?:exec|eval|Function)\b|\brunIn\w+Context\(|\.then\(eval\b/;
const writesFile = anyOf(
  /\b(?:write|append|copy)File(?:Sync)?\(|\bcreateWriteStream\(|\bwrite_(?:text|bytes)\(|\bfile_put_contents\(|\bwriteTextFile/,
  /\b(?:File|IO|Bun)\.write\b|\b(?:shutil|FileUtils)\.|\bos\.(?:remove|replace)\(|\b(?:unlink|rename|symlink|chmod|truncate|rm)(?:Sync)?\(/,
);
const opens = /\b(?:f?open|read\w*|load\w*|require|dotenv\w*|file_get_contents)\b/;
const runsString =
  /\b(?:system|popen|Popen|exec|execSync|shell_exec|passthru|run|call|check_call|check_output|getoutput|spawn|spawnSync|execFileSync)[( ] ?\[?((?:f?§\d+§[, []{0,3}){1,50})/g;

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
  const pieces = stringsIn(statement, code)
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

function wiresShell({ bare, strings }: Code): boolean {
  const namesShell = strings.some((value) => /^\S*\bsh(?:$| -i| <&)/.test(value));
  return startsProcess.test(bare) && (namesShell || passesStreams.test(bare));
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
  const code = split(
    [...invocation.args.filter((arg) => /^-[Mr]\w/.test(arg)).map((arg) => arg.slice(2)), text].join("\n"),
  );
  const hasSocket = opensSocket.test(code.bare);
  const hasUrl = code.strings.some((value) => /^(?:https?|ftp):\/\//i.test(value));
  if (hasSocket || makesRequest.test(code.bare) || (hasUrl && opensUrl.test(code.bare))) {
    const isOnlyBound =
      /\.bind\(/.test(code.bare) && !/connect|accept|send/i.test(code.bare) && !makesRequest.test(code.bare);
    if (!isOnlyBound) for (const host of new Set(hostsIn(code))) yield [connects, host];
    if (hasSocket && !isOnlyBound && wiresShell(code)) yield ["WiresShell"];
    else if (evaluates.test(code.bare)) yield ["RunsDownload"];
  }
  for (const path of pathsUsed(code, (statement) => isWriting(statement, code))) {
    yield ["Writes", absolutePath(path, invocation), 0];
  }
  const isReading = (statement: string): boolean =>
    opens.test(statement) && (/read/i.test(statement) || !isWriting(statement, code));
  for (const path of pathsUsed(code, isReading)) yield ["Reads", absolutePath(path, invocation)];
}
