import type { Decision, ReasonKind } from "../../runtime/index.ts";
import type { Verdict } from "../protocol/messages.ts";

const reasonTypes: Readonly<Record<ReasonKind, number>> = {
  anonymous: 1,
  block: 2,
  error: 2,
  unlisted: 3,
  ask: 5,
};

/** An ask is a denial on the wire, and its text carries the ID of its `question`. */
export function verdictOf(
  { verdict, reasons, transforms }: Decision,
  tool: string,
  question?: string,
): Verdict {
  if (verdict === "allow") return { authorized: true, transformIds: transforms };
  const ending =
    question === undefined ? "" : ` - a person can allow this call once with: npx sasy approve ${question}`;
  return {
    authorized: false,
    denialTrace: {
      // Langroid's adapter expects this form.
      actionDescription: `Tool call: ${tool}`,
      reasons: reasons.map(({ kind, message, rule }) => ({
        reasonType: reasonTypes[kind],
        details: message + ending,
        sourceLocation: rule && `${rule.file}:${rule.line}`,
      })),
      suggestedFixes: [...new Set(reasons.map(({ suggestion }) => suggestion).filter(Boolean))],
    },
  };
}
