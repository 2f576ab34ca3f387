export const starterPolicy = `#include <sasy/context.dl>

// Nothing is allowed unless a rule allows it.
Known("search").
Known("read_customer").
Known("send_email").

IsAuthorized(idx) :- Actions(idx, $CallTool(tool, _)), Known(tool).

// Context_Output holds the tool outputs that the call being checked was computed from.
SawCustomer() :- Context_Output(_, "read_customer", _).

// args.to[_] is each recipient, whether the model sends one address or a list.
// @deny_message: Customer data may not leave the company
// @suggestion: Send it to an address at example.com
Unauthorized(idx) :-
    Actions(idx, $CallTool("send_email", args)),
    to = args.to[_],
    !match("[a-z.]+@example[.]com", to),
    SawCustomer().
`;

/** `schema` is the path of the JSON Schema from the file. */
export function starterSessions(schema: string): string {
  return `# yaml-language-server: $schema=${schema}
session: customer data stays inside
steps:
  - user: Tell the team about Ada's account
  - call: read_customer
    args: { name: Ada }
    result: Ada is on the annual plan
  - call: send_email
    args: { to: team@example.com }
  - call: send_email
    args: { to: press@example.org }
    expect: deny
    reasons: Customer data may not leave the company
---
session: mail that never saw the data may leave
steps:
  - user: Look up Ada, and send the press our opening hours
  - branch: accounts
    steps:
      - call: read_customer
  - call: search
  - call: send_email
    args: { to: press@example.org }
---
session: an unknown tool is denied
steps:
  - call: delete_customer
    expect: deny
`;
}

export const starterProgram = `import { createSession } from "sasy";
// After editing the policy, run: npx sasy compile policy.dl -o policy.dl.mjs
import policy from "./policy.dl.mjs";

const session = createSession(policy);

// Record each message with the messages that it was computed from.
const ask = session.record({ role: "user", text: "Tell the press about Ada's account" });
const read = { tool: "read_customer", args: { name: "Ada" } };
const call = session.record({ role: "assistant", toolCalls: [read], inputs: [ask] });
const account = session.record({ role: "tool", text: "Annual plan", resultOf: read, inputs: [call] });

const email = { tool: "send_email", args: { to: "press@example.org" } };
const reply = session.record({ role: "assistant", toolCalls: [email], inputs: [ask, call, account] });

// Ask before running a tool, and run it only on "allow".
const decision = session.begin(email, [reply]);
console.log(decision.verdict);
for (const reason of decision.reasons) console.log(reason.message);
`;
