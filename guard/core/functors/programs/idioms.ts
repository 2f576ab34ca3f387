// How the common scripting languages spell each act. `§N§` stands for a string literal.

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));
export const opensSocket = anyOf(
  /\bsocket\(|\bcreate_?[cC]onnection\(|\.connect\(\(|\b(?:net|tls)\)?\.(?:connect|Socket)\b|\bcreateSocket\(/,
  /\b(?:TCP|UDP)(?:Socket|Server)\b|\bIO::Socket\b|\bp?fsockopen\(|\bstream_socket_client\(|\bsocket\)?\.tcp\(|\bDeno\.connect\(/,
);
export const makesRequest = anyOf(
  /\burl(?:open|retrieve)\(|\b(?:requests|httpx|axios|urllib3)\)?\.(?:get|post|put|patch|delete|head|request|Session|Client|PoolManager)\(/,
  /\bHTTPS?Connection\(|\bClientSession\(|\b(?:SMTP|FTP|Telnet)(?:_SSL|_TLS)?\(|\bgetaddrinfo\(|\bgethostbyname\(/,
  /\bfetch\(|\baxios\(|\bhttps?2?\)?\.(?:get|request|connect)\(|\bWebSocket\(|\bdns\)?\.(?:lookup|resolve)/,
  // A function that is imported by itself may be called by any name.
  /\{[^{}]{0,80}\b(?:get|request|connect|createConnection)\b[^{}]{0,80}\} ?(?:from |= ?(?:require|await import)\()(?:https?2?|net|tls)\b/,
  /\bfrom urllib\.request import [\w, ]{0,80}\burl(?:open|retrieve)\b/,
  /\bNet::(?:HTTP|FTP|SMTP)\b|\bURI\.open\b|\bopen-uri\b|\bLWP\b|\bHTTP::Tiny\b|\bcurl_(?:init|exec)\(/,
);
/** These open a connection only when they are given a URL. */
export const opensUrl =
  /\b(?:file_get_contents|fopen|readfile|read_csv|read_json|getstore|getprint|download\.file)\b|\bimport (?:requests|httpx)\b|\bfrom (?:requests|httpx)\b|\b(?:require\(|import\(|from )(?:https?2?|axios)\b/;
export const startsProcess =
  /\b(?:dup2|spawn(?:Sync)?|exec(?:Sync|File|[lv]p?e?)?|[pP]open\d?|system|shell_exec|passthru|proc_open|subprocess|child_process|execute)\b/;
export const passesStreams =
  /\b(?:dup2|fileno|pty|stdin|STDIN|stdio|recv|gets|receive|makefile)\b|\.(?:pipe|on)\(|while ?\(?</;
export const assignment = /^\s*(?:(?:const|let|var|my) )?\$?(\w+) ?=/;
/** Keys in brackets, and the arguments of string methods. */
export const noPaths =
  /[\w)\]]\[§\d+§\]|(?<!\bos)\.(?:replace|replaceAll|sub|split|includes|get)\(r?§\d+§(?:, ?§\d+§)?/g;
/** A substitution that evaluates nothing, or a pattern that is tested. */
export const perlPattern =
  /\bs(?:\/(?:[^/\\\n]|\\.){0,500}){2}\/[gimsx]*(?!\w)|(?:\bif|\bunless|[=!]~) ?\/(?:[^/\\\n]|\\.){1,500}\//g;
export const evaluates = /(?<![.\w])(?:exec|eval|Function)\b|\brunIn\w+Context\(|\.then\(eval\b/;
export const writesFile = anyOf(
  /\b(?:write|append|copy)File(?:Sync)?\(|\bcreateWriteStream\(|\bwrite_(?:text|bytes)\(|\bfile_put_contents\(|\bwriteTextFile/,
  /\b(?:File|IO|Bun)\.write\b|\b(?:shutil|FileUtils)\.|\bos\.(?:remove|replace)\(|\b(?:unlink|rename|symlink|chmod|truncate|rm)(?:Sync)?\(/,
);
export const opens = /\b(?:f?open|read\w*|load\w*|require|dotenv\w*|file_get_contents)\b/;
export const runsString =
  /\b(?:system|popen|Popen|exec|execSync|shell_exec|passthru|run|call|check_call|check_output|getoutput|spawn|spawnSync|execFileSync)[( ] ?\[?((?:f?§\d+§[, []{0,3}){1,50})/g;
/** The group is the first argument, and what follows it in the statement. */
export const removesTree =
  /\b(?:rmtree|rm_rf|rm_r|remove_tree|remove_dir|remove_entry(?:_secure)?|rimraf(?:Sync|\.sync)?|removeSync|emptyDir(?:Sync)?)[( ] ?([^;\n]{1,200})|\b(?:rm|rmdir|remove|unlink)(?:Sync)?\(([^;\n]{1,200}?)\brecursive\b/g;
export const makesTemporary = /\b(?:mkdtemp(?:Sync)?|mktmpdir|tempdir|makeTempDir(?:Sync)?)\b/;
export const runsStatement = /\.(?:execute\w*|exec|query|\$executeRaw\w*)\( ?(?:text\()?f?§(\d+)§/g;
