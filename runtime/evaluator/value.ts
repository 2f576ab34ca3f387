/** A record is its fields, or `null` for `nil`. An ADT value is its branch's name, then its fields. */
export type Value = string | number | null | readonly Value[];

export type AgentRole =
  readonly ["Assistant"] | readonly ["SystemRole"] | readonly ["UserRole"] | readonly ["AgentType"];

export type MessageRecord = readonly [
  contents: string,
  toolsJson: string,
  agent: string,
  agentRole: AgentRole,
  entity: string,
  principal: string,
];

export type ActionValue =
  | readonly [branch: "CallTool", tool: string, args: string]
  | readonly [branch: "HTTPRequest", url: string, body: string, headersJson: string]
  | readonly [branch: "SendAttempt", message: MessageRecord];
