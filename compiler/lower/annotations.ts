// What a rule's annotations mean for its decisions.
import { annotationsFor, type Meaning } from "../../grammar/annotations.ts";
import type { Rule } from "../../grammar/tree.ts";
import { descendants, partsOf } from "../../grammar/walk.ts";
import type { SourceRule, Term } from "../core/program.ts";
import type { BodyBuilder } from "./body.ts";
import { symbol } from "./fields.ts";
import { type InScope, lowerMessage } from "./messages.ts";

function textOf(rule: Rule, meaning: Meaning): string | undefined {
  return annotationsFor(rule, meaning).at(-1)?.text;
}

/** The kind, the reason and the suggestion that make an `Unauthorized` rule a `DenialReason` rule. */
export function denialColumns(rule: Rule, scope: InScope, into: BodyBuilder): Term[] {
  return [
    symbol(rule.annotations.some(({ name }) => name === "ask") ? "ask" : "block"),
    lowerMessage(textOf(rule, "message") ?? "Action is denylisted", scope, into),
    lowerMessage(textOf(rule, "suggestion") ?? "", scope, into),
  ];
}

function argsNameIn(rule: Rule): string | undefined {
  const call = descendants(partsOf(rule)).find(
    (node) => node.kind === "branch" && node.name.text === "CallTool",
  );
  const args = call?.kind === "branch" ? call.fields[1] : undefined;
  return args?.kind === "variable" ? args.name : undefined;
}

/** For an allow rule. One with nothing to say gives no reason of its own. */
export function unlistedOf(rule: Rule): SourceRule["unlisted"] {
  const [message, suggestion] = [textOf(rule, "message"), textOf(rule, "suggestion")];
  if (message === undefined && suggestion === undefined) return undefined;
  const [toolPattern, urlPattern] = [textOf(rule, "toolPattern"), textOf(rule, "urlPattern")];
  const argsName = argsNameIn(rule);
  return {
    ...(argsName === undefined ? {} : { argsName }),
    message: message ?? "No allow rule matches this action",
    suggestion: suggestion ?? "",
    ...(toolPattern === undefined ? {} : { toolPattern }),
    ...(urlPattern === undefined ? {} : { urlPattern }),
  };
}
