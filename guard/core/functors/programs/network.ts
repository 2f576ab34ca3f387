// The hosts that general transfer, remote-shell and look-up programs reach.
import { readOptions } from "../../../../stdlib/shell/options.ts";
import type { Effect } from "../effect.ts";
import { hostOf } from "../hosts.ts";
import { absolutePath } from "../paths.ts";
import { each, type Invocation, names, Parsed, valued } from "../shell/invocation.ts";
import { anyAddresses, curl, httpie, type Transfer, wget } from "./transfers.ts";

const netcats = names("nc ncat netcat nc.traditional nc.openbsd");
const netcatSyntax = valued("ceiIMmOpPqsTVwWxX", "exec sh-exec lua-exec proxy source source-port wait");
export const sshSyntax = valued("bBcDeEFiIJlLmoOpPQRSwW");
const socatNetwork = /^(?:tcp|udp|sctp|ssl|openssl|dtls|socks|proxy)[\w-]*:/i;
const socatListener = /^[\w-]*-(?:l|listen|recv|recvfrom|server):/i;

function netcat({ words }: Invocation): Transfer {
  const parsed = new Parsed(words, netcatSyntax);
  if (parsed.has("U", "unixsock")) return { hosts: [], sockets: parsed.operands };
  const [first] = parsed.operands;
  // A listener that names no address takes calls from anywhere.
  const bound = parsed.operands.length > 1 ? first : parsed.values("s")[0];
  const addresses = parsed.has("l", "listen") ? [bound ?? ""] : parsed.operands.slice(0, 1);
  const hosts = [...addresses, ...parsed.values("x", "proxy")].map(hostOf);
  return { hosts, contact: parsed.has("z") ? "probe" : undefined };
}

function socat({ args }: Invocation): Transfer {
  const hosts = args
    .filter((arg) => socatNetwork.test(arg))
    .flatMap((address) => {
      if (socatListener.test(address)) return [/,bind=([^,]+)/.exec(address)?.[1] ?? ""];
      return /^(?:socks|proxy)/i.test(address)
        ? [""]
        : [address.replace(socatNetwork, "").split(",", 1)[0] ?? ""];
    });
  const named = (kinds: RegExp): string[] => args.flatMap((arg) => kinds.exec(arg)?.[1] ?? []);
  return {
    hosts: hosts.map(hostOf),
    sockets: named(/^unix[\w-]*:([^,]+)/i),
    sent: named(/^(?:file|g?open):([^,]+)/i),
  };
}

function detours(parsed: Parsed): string[] {
  const isRouted = parsed.values("o").some((setting) => /^(?:proxy|hostname)/i.test(setting));
  const forwarded = parsed.values("L", "W").map((forward) => forward.split(":").at(-2) ?? "");
  return [
    ...parsed.values("J").flatMap((jumps) => jumps.split(",")),
    ...forwarded,
    ...(isRouted ? [""] : []),
  ];
}

function remoteShell({ name, words }: Invocation): Transfer {
  const { end } = readOptions(words, 0, sshSyntax);
  const parsed = new Parsed(words.slice(0, readOptions(words, end + 1, sshSyntax).end), sshSyntax);
  const destinations = parsed.operands
    .slice(0, 1)
    .map((destination) => destination.replace(/:(?![/:\d]).*/s, ""));
  const hosts = parsed.has("G") ? [] : [...destinations, ...detours(parsed)].map(hostOf);
  return { hosts, contact: /^(?:ssh|mosh|autossh)$/.test(name) && !parsed.has("F") ? "login" : undefined };
}

/** `scp`, `rsync` and `rclone` stay on this machine unless an operand has a host before its path. */
function remoteCopy({ name, words }: Invocation): Transfer {
  const parsed = new Parsed(
    words,
    name === "scp" ? valued("cDFiJloPSX") : valued("ef", "rsh exclude include filter chown"),
  );
  const remotes = parsed.operands.flatMap((operand) => {
    if (/^\w+:\/\//.test(operand)) return [operand];
    return /^((?:[^/:@]*@)?\[[^\]]*\]|[^/:]+):/.exec(operand)?.[1] ?? (/^[$`][^/]*$/.test(operand) ? "" : []);
  });
  const routes =
    name === "scp"
      ? detours(parsed)
      : parsed.values("e", "rsh").filter((shell) => /-J|proxy|hostname/i.test(shell));
  return { hosts: remotes.length > 0 ? [...remotes, ...routes].map(hostOf) : [] };
}

/** The name itself travels to whoever serves its domain. */
function lookUp({ name, words }: Invocation): Transfer {
  const parsed = new Parsed(words, valued("bcfikpqstwWxIm"));
  const isName = (operand: string): boolean =>
    !/^(?:\+|\d+$|(?:a|aaaa|any|caa|cname|in|mx|ns|ptr|soa|srv|txt)$)/i.test(operand);
  const asked = [
    ...parsed.operands,
    ...parsed.values("q", "x", "f").filter((value) => !value.startsWith("-")),
  ].filter(isName);
  const hosts = asked.map((operand) => hostOf(operand.replace(/^@/, "")));
  return { hosts, contact: /^(?:ping|traceroute)/.test(name) && !parsed.has("p") ? "probe" : undefined };
}

function firstOperand({ words }: Invocation): Transfer {
  return { hosts: new Parsed(words, valued("bcelnuP")).operands.slice(0, 1).map(hostOf) };
}

function openssl({ args }: Invocation): Transfer {
  if (args[0] !== "s_client" && args[0] !== "s_server") return { hosts: [] };
  const addresses = args.filter((_, at) => /^--?(?:connect|host|proxy)$/.test(args[at - 1] ?? ""));
  return { hosts: addresses.length > 0 ? addresses.map(hostOf) : [""] };
}

/** Only a copy into a bucket counts: the other subcommands are the tool's own business. */
function bucketCopy({ words }: Invocation): Transfer {
  const { operands } = new Parsed(words, valued("", "profile region acl endpoint-url exclude include"));
  const verb = operands.findIndex((operand) => /^(?:cp|mv|r?sync)$/.test(operand));
  const isUpload = verb >= 0 && /^(?:s3|gs):\/\//.test(operands.at(-1) ?? "");
  return isUpload ? { hosts: [""], sent: operands.slice(verb + 1, -1) } : { hosts: [] };
}

const programs = new Map([
  ...each("curl curlie", curl),
  ...each("wget wget2", wget),
  ...each("http https xh xhs", httpie),
  ...each([...netcats].join(" "), netcat),
  ...each("socat", socat),
  ...each("ssh rsh rlogin sftp mosh autossh ssh-copy-id", remoteShell),
  ...each("scp rcp rsync rclone", remoteCopy),
  ...each("dig nslookup host drill delv whois ping ping6 traceroute resolve-dnsname", lookUp),
  ...each("telnet ftp lftp ncftp tftp", firstOperand),
  ...each("openssl", openssl),
  ...each("aws gsutil gcloud", bucketCopy),
  ...each(
    "aria2c axel fetch lynx w3m links elinks websocat wscat grpcurl smbclient sendmail mail mailx swaks",
    anyAddresses,
  ),
  ...each("invoke-webrequest invoke-restmethod iwr irm start-bitstransfer", anyAddresses),
]);
const everydayWords = names("http https fetch host links mail ping aws gcloud openssl");

export function isNetworkProgram(word: string): boolean {
  return programs.has(word) && !everydayWords.has(word);
}

/** Its standard streams are the two directions of a connection. */
export function isRawSocket(invocation: Invocation): boolean {
  const { name } = invocation;
  const isRaw = netcats.has(name) || /^(?:telnet|socat|openssl|websocat)$/.test(name);
  return isRaw && (programs.get(name)?.(invocation).hosts.length ?? 0) > 0;
}

/** Bash opens a connection for a redirection to such a path. */
export function socketHost(path: string): string | undefined {
  const [, host] = /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path) ?? [];
  return host && hostOf(host);
}

function servesProgram({ name, words, args }: Invocation): boolean {
  if (netcats.has(name))
    return new Parsed(words, netcatSyntax).values("e", "c", "exec", "sh-exec", "lua-exec").length > 0;
  const isShell =
    /^(?:shell\b|(?:exec|system):.*(?:\b(?:(?:ba|z|da|k|a|c|fi|pw)?sh|python|perl|ruby|php|node|cmd|powershell)[\d.]*\b|\$))/is;
  return (
    name === "socat" && args.some((arg) => socatNetwork.test(arg)) && args.some((arg) => isShell.test(arg))
  );
}

export function* networkEffects(invocation: Invocation): Iterable<Effect> {
  const { name, args, redirections, environment, isCertain } = invocation;
  const { hosts = [], sent = [], saved = [], sockets = [], contact } = programs.get(name)?.(invocation) ?? {};
  const proxies = environment.filter(
    (assignment) => hosts.length > 0 && /^(?:https?|all)_proxy$/i.test(assignment.name),
  );
  const awkSockets =
    name.endsWith("awk") && args.some((arg) => /\/inet[46]?\/(?:tcp|udp)\//.test(arg) && arg.includes("|&"));
  const reached = new Set([
    ...hosts,
    ...proxies.flatMap(({ value }) => (value.value ? hostOf(value.value) : [])),
    ...redirections.flatMap(({ operator, target }) =>
      operator.startsWith("<<") ? [] : (socketHost(target.value) ?? []),
    ),
    ...(awkSockets ? [""] : []),
  ]);
  for (const host of reached) yield [isCertain ? "Connects" : "MayConnect", host];
  if (contact) for (const host of hosts) yield ["Contacts", host, contact];
  // With no program, or one that prints nothing, a redirection only opens the port.
  const onlyOpens = /^(?:|:|true)$/.test(name) || (name === "echo" && args.length === 0);
  if (onlyOpens) for (const host of reached) yield ["Contacts", host, "probe"];
  for (const file of sent) yield ["Reads", absolutePath(file, invocation)];
  for (const socket of sockets) yield ["Alters", absolutePath(socket, invocation)];
  for (const path of saved.map((file) => absolutePath(file, invocation))) {
    yield ["Writes", path, 0];
    for (const host of reached) yield ["Downloads", path, host];
  }
  if (
    servesProgram(invocation) ||
    (awkSockets && args.some((arg) => /getline[\s\S]{0,200}(?:getline|system)/.test(arg)))
  ) {
    yield ["WiresShell"];
  }
}
