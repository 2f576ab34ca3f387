// What a rule's annotations mean for its decisions.
import type { Rule } from "../../grammar/tree.ts";
import type { Constant, SourceRule } from "../core/program.ts";

const messageNames = ["deny_message", "message", "reason"];
const suggestionNames = ["suggestion", "fix", "hint"];

function textOf({ annotations }: Rule, names: readonly string[]): string | undefined {
  return annotations.findLast(({ name }) => names.includes(name))?.text;
}

/** The kind, the reason and the suggestion that make an `Unauthorized` rule a `DenialReason` rule. */
export function denialColumns(rule: Rule): Constant[] {
  return [
    textOf(rule, ["ask"]) === undefined ? "block" : "ask",
    textOf(rule, messageNames) ?? "Action is denylisted",
    textOf(rule, suggestionNames) ?? "",
  ].map((value) => ({ kind: "constant", value, type: "symbol" }));
}

/** For an allow rule. One with nothing to say gives no reason of its own. */
export function unlistedOf(rule: Rule): SourceRule["unlisted"] {
  const [message, suggestion] = [textOf(rule, messageNames), textOf(rule, suggestionNames)];
  if (message === undefined && suggestion === undefined) return undefined;
  const [toolPattern, urlPattern] = [textOf(rule, ["tool_pattern"]), textOf(rule, ["url_pattern"])];
  return {
    message: message ?? "No allow rule matches this action",
    suggestion: suggestion ?? "",
    ...(toolPattern === undefined ? {} : { toolPattern }),
    ...(urlPattern === undefined ? {} : { urlPattern }),
  };
}
