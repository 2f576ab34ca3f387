// How the commands word an action, an expectation and a decision, each in one line.

import type { Action, CheckEvent, Decision, Expectation, Reason } from "../../runtime/index.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";

export function actionsOf(event: CheckEvent): readonly Action[] {
  return event.actions ?? [event.action];
}

/** By action. Empty for a check that expects nothing. */
export function expectationsOf({ expect }: CheckEvent): readonly Expectation[] {
  return expect === undefined ? [] : [expect].flat();
}

export function describeAction(action: Action): string {
  const { tool, args = {}, url, send } = Object(action);
  const text =
    send !== undefined
      ? `send ${JSON.stringify(send?.text ?? "")}`
      : url !== undefined
        ? `request ${url}`
        : `${tool} ${typeof args === "string" ? args : JSON.stringify(args)}`;
  return visibleLine(text.length > 160 ? `${text.slice(0, 159)}…` : text);
}

function quoted(texts: readonly string[]): string {
  return visibleLine(texts.map((text) => JSON.stringify(text)).join(", "));
}

export function describeExpectation(expectation: Expectation): string {
  if (typeof expectation === "string") return expectation;
  const { verdict, reasons, transforms } = expectation;
  return [
    verdict,
    ...(reasons
      ? [reasons.length > 0 ? `because ${quoted(reasons)}` : "with no reason to block or ask"]
      : []),
    ...(transforms
      ? [transforms.length > 0 ? `with transforms ${quoted(transforms)}` : "with no transforms"]
      : []),
  ].join(" ");
}

function describeReason({ kind, message, rule }: Reason): string {
  return `${quoted([message])} (${kind}${rule ? `, ${visibleLine(rule.file)}:${rule.line}` : ""})`;
}

export function describeDecision({ verdict, reasons, transforms }: Decision): string {
  return [
    verdict,
    ...(reasons.length > 0 ? [`because ${reasons.map(describeReason).join(", ")}`] : []),
    ...(transforms.length > 0 ? [`with transforms ${quoted(transforms)}`] : []),
  ].join(" ");
}
