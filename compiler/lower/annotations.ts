// What a rule's annotations mean for its decisions.
import { annotationsFor, type Meaning } from "../../grammar/annotations.ts";
import type { Rule } from "../../grammar/tree.ts";
import type { Constant, SourceRule } from "../core/program.ts";

function textOf(rule: Rule, meaning: Meaning): string | undefined {
  return annotationsFor(rule, meaning).at(-1)?.text;
}

/** The kind, the reason and the suggestion that make an `Unauthorized` rule a `DenialReason` rule. */
export function denialColumns(rule: Rule): Constant[] {
  return [
    rule.annotations.some(({ name }) => name === "ask") ? "ask" : "block",
    textOf(rule, "message") ?? "Action is denylisted",
    textOf(rule, "suggestion") ?? "",
  ].map((value) => ({ kind: "constant", value, type: "symbol" }));
}

/** For an allow rule. One with nothing to say gives no reason of its own. */
export function unlistedOf(rule: Rule): SourceRule["unlisted"] {
  const [message, suggestion] = [textOf(rule, "message"), textOf(rule, "suggestion")];
  if (message === undefined && suggestion === undefined) return undefined;
  const [toolPattern, urlPattern] = [textOf(rule, "toolPattern"), textOf(rule, "urlPattern")];
  return {
    message: message ?? "No allow rule matches this action",
    suggestion: suggestion ?? "",
    ...(toolPattern === undefined ? {} : { toolPattern }),
    ...(urlPattern === undefined ? {} : { urlPattern }),
  };
}
