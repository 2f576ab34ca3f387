export const policy = `IsAuthorized(idx) :- Actions(idx, $CallTool(tool, _)), tool != "format_disk".

Tainted() :- CurrentDepends(id), ToolResult(id, "read_secret", _).

// @deny_message: Secrets stay here
Unauthorized(idx) :- Actions(idx, a), IsTool(a, "upload"), Tainted().
`;

export const jsonLines = (...events: unknown[]) =>
  events.map((event) => `${JSON.stringify(event)}\n`).join("");

export const header = { type: "session", version: 1, name: "leak" };

/** A session whose checks are on lines 3 and 5. Under `policy` the first is allowed and the second denied. */
export const session = (first: unknown = "allow", second: unknown = "deny") =>
  jsonLines(
    header,
    { type: "message", id: "m1", role: "tool", resultOf: { tool: "read_secret", args: {} } },
    { type: "check", action: { tool: "upload", args: {} }, inputs: [], expect: first },
    { type: "message", id: "m2", role: "assistant", inputs: ["m1"] },
    { type: "check", action: { tool: "upload", args: {} }, inputs: ["m2"], expect: second },
  );

/** The same in YAML, with checks on lines 3, 4 and 5. */
export const yamlSession = (last = "deny") => `session: by hand
steps:
  - call: upload
  - call: read_secret
  - call: upload
    expect: ${last}
`;

export const stackTrace = /^\s+at .*:\d+:\d+\)?$/m;
