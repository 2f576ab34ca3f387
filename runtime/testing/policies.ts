import { instantiate } from "../../compiler/load.ts";
import { analysed } from "../../compiler/testing/analysed.ts";
import type { Decision } from "../index.ts";

/** The policy that generated code gives for `source`. */
export const compiled = (source: string) => instantiate(analysed(source));

export const messagesOf = ({ reasons }: Decision) => reasons.map(({ message }) => message);

/** Denies the tool `facts`, with one reason for each row that the session supplies, and allows the rest. */
export const mirrorSource = `
IsAuthorized(i) :- Actions(i, _).
Mirror(i) :- Actions(i, $CallTool("facts", _)).
DenialReason(i, "block", fact, "") :- Mirror(i), Fact(fact).
Fact(cat("Text ", id, " ", m.contents)) :- SentMessage(id, m).
Fact(cat("Tools ", id, " ", m.tools_json)) :- SentMessage(id, m), m.tools_json != "[]".
Fact(cat("Author ", id, " ", m.agent, "/", m.entity, "/", m.principal)) :- SentMessage(id, m).
Fact(cat("Edge ", s, " ", d, " ", to_string(e.message_index))) :- EdgeData(s, d, e).
Fact(cat("ToolResult ", id, " ", tool, " ", args)) :- ToolResult(id, tool, args).
Fact(cat("ToolFailed ", id, " ", tool, " ", args)) :- ToolFailed(id, tool, args).
Fact(cat("ToolStarted ", id, " ", tool, " ", args)) :- ToolStarted(id, tool, args).
Fact(cat("MessageMetadata ", id, " ", text)) :- MessageMetadata(id, text).
Fact(cat("PolicyMetadata ", r, "/", a, "/", b)) :- PolicyMetadata(r, a, b).
Fact(cat("ActionMetadata ", to_string(i), " ", r, "/", a, "/", b)) :- ActionMetadata(i, r, a, b).
Fact(cat("Principal ", p)) :- Principal(p).
Fact(cat("Role ", p, " ", role)) :- PrincipalRole(p, role).
Fact(cat("Entity ", e)) :- Entity(e).
Fact(cat("Tenant ", t)) :- TenantId(t).
Fact(cat("Current ", id)) :- Current(id).
Fact(cat("Ancestor ", id)) :- CurrentDepends(id).
Fact(cat("Unattributed ", id)) :- UnattributedInput(id).
Fact(cat("Call ", tool, " ", args)) :- Actions(_, $CallTool(tool, args)).
Fact(cat("Request ", url, " ", body, " ", headers)) :- Actions(_, $HTTPRequest(url, body, headers)).
Fact(cat("Send ", m.contents, " ", m.tools_json, " ", m.principal)) :- Actions(_, $SendAttempt(m)).
`;

/** The rows of one kind in a decision of the mirror policy, sorted. */
export const rowsIn = (decision: Decision, kind: string) =>
  messagesOf(decision)
    .filter((message) => message.startsWith(`${kind} `))
    .map((message) => message.slice(kind.length + 1))
    .sort();

export const hostileNames = [
  "__proto__",
  "constructor",
  "toString",
  "hasOwnProperty",
  "length",
  "0",
  "-1",
  "a b\t\r\n",
  "\"'`\\",
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it must stay text
  "${x} */",
  "\u2028\u0000",
  "\ud800",
  "\udc00",
  "../../x",
  "'; drop table sasy_events; --",
  "Ünï 😀",
];
