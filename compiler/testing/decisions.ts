// Decision rules and gates for a generated policy.
import type { Body } from "./body.ts";
import type { Draft } from "./draft.ts";
import type { Signature } from "./vocabulary.ts";

/** A body that begins by choosing actions, in one of the ways that dispatch on the tool has to know. */
function forActions(draft: Draft): Body {
  const body = draft.body();
  const { scope } = body;
  const tool = (): string => scope.constant("tool");
  const args = (): string => scope.bind("json");
  const conditions = draft.dice.oneOf(
    () => ["Actions(idx, _)"],
    () => ["Actions(idx, _)"],
    () => [`Actions(idx, $CallTool(_, ${args()}))`],
    () => [`Actions(idx, $CallTool(${tool()}, ${args()}))`],
    () => ["Actions(idx, a)", `IsTool(a, ${tool()})`, `a = $CallTool(_, ${args()})`],
    () => ["Actions(idx, a)", `(IsTool(a, ${tool()}); IsTool(a, ${tool()}))`],
    () => ["Actions(idx, a)", `!IsTool(a, ${tool()})`],
    () => [
      `Actions(idx, $CallTool(${scope.bind("tool", "tool")}, ${args()}))`,
      `tool ${draft.dice.pick(["=", "!="])} ${tool()}`,
    ],
    () =>
      draft.dice.oneOf(
        () => ["Actions(idx, _)", `IsTool(_, ${tool()})`],
        () => ["Actions(idx, _)", "Actions(other, b)", `IsTool(b, ${tool()})`, "other != idx"],
        () => ["Actions(idx, a)", 'QueriesHost(a, "example.com")'],
        () => [`Actions(idx, $SendAttempt(${scope.bind("message")}))`],
        () => [`ActionMetadata(idx, "risk", ${scope.bind("word")}, _)`],
        () => ["idx = 0"],
      ),
  );
  scope.bind("index", "idx");
  body.conditions.push(...conditions);
  return body;
}

/** Text that shows the body's values, so that a wrong row changes a reason. */
function telling({ scope }: Body, label: string): string {
  const parts = scope.variables.flatMap(({ name, sort }) => {
    if (sort === "number") return [`to_string(${name})`];
    return sort === "id" || sort === "word" || sort === "tool" ? [name] : [];
  });
  const shown = parts.filter(() => scope.dice.chance(0.8)).flatMap((part) => ['" "', part]);
  return shown.length > 0 ? `cat("${label}", ${shown.join(", ")})` : `"${label}"`;
}

export function addDenial(draft: Draft, read?: Signature): void {
  const { dice, statements } = draft;
  const body = forActions(draft);
  const { scope } = body;
  if (read?.sorts.includes("id") && dice.chance(0.5)) {
    body.conditions.push(`${dice.pick(["Current", "CurrentDepends"])}(${scope.bind("id")})`);
  }
  if (read) body.join(read);
  dice.several(read ? 0 : 1, read ? 1 : 2, () => (dice.chance(0.3) ? body.join() : body.extend()));

  const label = `r${dice.chance(0.1) ? 0 : statements.length}`;
  const rule = dice.oneOf(
    () =>
      body.finish(
        `DenialReason(idx, "${dice.pick(["ask", "ask", "block", "odd"])}", ${telling(body, label)}, "")`,
      ),
    () => body.finish(`DenialReason(idx, "ask", ${telling(body, label)}, ${scope.expression("word", 1)})`),
    () => `${dice.pick(["", "// @ask\n"])}// @deny_message: ${label}\n${body.finish("Unauthorized(idx)")}`,
    dice.chance(0.5) && (() => body.finish(`ApplyTransform(idx, ${telling(body, label)})`)),
  );
  statements.push(rule);
}

export function addAllows(draft: Draft): void {
  const { dice, statements } = draft;
  if (dice.chance(0.7)) draft.rule("IsAuthorized(idx)", "Actions(idx, _)");
  else draft.rule("IsAuthorized(idx)", "Actions(idx, a)", '!IsTool(a, "send")');
  dice.several(0, 2, () => {
    const body = forActions(draft);
    body.extend();
    const pattern = dice.pick([
      "",
      "// @tool_pattern: sen\n",
      "// @tool_pattern: r\n",
      "// @url_pattern: example\n",
    ]);
    const annotations = dice.chance(0.6) ? `// @deny_message: allow ${dice.between(1, 3)}\n${pattern}` : "";
    statements.push(annotations + body.finish("IsAuthorized(idx)"));
  });
  if (dice.chance(0.1)) {
    draft.rule(
      'ApplyTransform(idx, "seen")',
      "Actions(idx, _)",
      dice.pick(["Authorized(idx)", "!Unauthorized(idx)"]),
    );
  }
}

export function addGates(draft: Draft): void {
  const { dice, dialect } = draft;
  for (const gate of ["CurrentDependsPolicyRelevant()", "ReachableFromPolicyRelevant()"]) {
    if (!dice.chance(0.15)) continue;
    const conditions = dice.oneOf(
      () => ['IsTool(_, "send")'],
      () => ['!PolicyMetadata("set", "1", _)'],
      () => ['ToolResult(_, "write", _)'],
      dialect.failures && (() => ['PolicyMetadata("set", value, _)', "to_number(value) > 0"]),
    );
    draft.rule(gate, ...conditions);
  }
}
