import type { Decision, Reason, ReasonKind } from "../decision.ts";
import { either, failed, type Truth } from "./failure.ts";
import type { DecisionRule, Offer, Ruling, Text, Unlisted } from "./policy.ts";
import { keyOf } from "./row.ts";
import type { ActionValue } from "./value.ts";

/** Up to this many, comparing reasons in pairs is quicker than hashing them. */
const FEW_REASONS = 8;

interface Finding {
  readonly rule: DecisionRule;
  readonly truth: Truth;
  /** A reason's kind, message and suggestion, or a transform's ID. */
  readonly columns: readonly Text[];
}

/** Turns what the rules found for one action into its decision. */
export class Verdicts implements Ruling {
  #permission: Truth = false;
  #permittedBy: DecisionRule | undefined;
  #findings: Finding[] | undefined;

  get allowed(): boolean {
    return this.#permission === true;
  }

  allow(rule: DecisionRule, truth: Truth): void {
    if (this.#permission === false) this.#permittedBy = rule;
    this.#permission = either(this.#permission, truth);
  }

  reason(rule: DecisionRule, truth: Truth, kind: Text, message: Text, suggestion: Text): void {
    if (truth !== false) this.#note({ rule, truth, columns: [kind, message, suggestion] });
  }

  transform(rule: DecisionRule, truth: Truth, id: Text): void {
    if (truth !== false) this.#note({ rule, truth, columns: [id] });
  }

  decision(action: ActionValue, unlisted: readonly Unlisted[], anonymous: boolean): Decision {
    const reasons: Reason[] = [];
    const transforms: string[] = [];
    const errors: Reason[] = [];
    if (this.#findings) sortOut(this.#findings, reasons, transforms, errors);
    if (this.#permission === false) addUnlisted(action, unlisted, reasons);
    if (anonymous) {
      const suggestion = "Give the session a principal";
      reasons.push({ kind: "anonymous", message: "The session has no principal", suggestion });
    }
    if (failed(this.#permission))
      errors.push(errorReason(this.#permission.message, this.#permittedBy as DecisionRule));
    for (const error of errors) reasons.push(error);
    if (reasons.length === 0) return { verdict: "allow", reasons, transforms };
    const listed = reasons.length > 1 ? distinct(reasons) : reasons;
    if (listed.every(({ kind }) => kind === "ask")) return { verdict: "ask", reasons: listed, transforms };
    return { verdict: "deny", reasons: listed, transforms: [] };
  }

  #note(finding: Finding): void {
    if (this.#findings) this.#findings.push(finding);
    else this.#findings = [finding];
  }
}

function sortOut(findings: Finding[], reasons: Reason[], transforms: string[], errors: Reason[]): void {
  // `sort` costs more than the rest of a decision, and rules mostly report in order.
  if (findings.some(({ rule }, at) => at > 0 && rule.order <= (findings[at - 1] as Finding).rule.order))
    findings.sort(inSourceOrder);
  let certain: Set<unknown> | undefined;
  for (const { rule, truth, columns } of findings) {
    const [first, message, suggestion] = columns as readonly [string, string, string];
    if (failed(truth)) {
      certain ??= new Set(
        findings.filter((other) => other.truth === true).map((other) => keyOf([other.columns])),
      );
      if (!certain.has(keyOf([columns]))) errors.push(errorReason(truth.message, rule));
    } else if (columns.length > 1)
      reasons.push(reasonOf(first === "ask" ? "ask" : "block", message, suggestion, rule));
    else if (!transforms.includes(first)) transforms.push(first);
  }
  if (transforms.length > 1) transforms.sort();
}

function inSourceOrder(first: Finding, second: Finding): number {
  const byColumn = (column: number): number => {
    const [left = "", right = ""] = [first.columns[column], second.columns[column]];
    return left < right ? -1 : Number(left > right);
  };
  return first.rule.order - second.rule.order || byColumn(1) || byColumn(2) || byColumn(0);
}

function distinct(reasons: Reason[]): Reason[] {
  if (reasons.length <= FEW_REASONS && messagesDiffer(reasons)) return reasons;
  const seen = new Set<unknown>();
  return reasons.filter(
    ({ kind, message, suggestion }) => seen.size < seen.add(keyOf([kind, message, suggestion])).size,
  );
}

function messagesDiffer(reasons: readonly Reason[]): boolean {
  for (let later = 1; later < reasons.length; later++) {
    for (let earlier = 0; earlier < later; earlier++) {
      if (reasons[earlier]?.message === reasons[later]?.message) return false;
    }
  }
  return true;
}

function reasonOf(
  kind: ReasonKind,
  message: string,
  suggestion: string,
  { file, line }: DecisionRule,
): Reason {
  return { kind, message, suggestion, rule: { file, line } };
}

function errorReason(failure: string, rule: DecisionRule): Reason {
  return reasonOf("error", `A rule could not be decided: ${failure}`, "", rule);
}

function filled(offer: Offer, action: ActionValue): string {
  return typeof offer === "string" ? offer : offer(action[0] === "CallTool" ? action[2] : "");
}

function addUnlisted(action: ActionValue, unlisted: readonly Unlisted[], reasons: Reason[]): void {
  const before = reasons.length;
  for (const { rule, message, suggestion, toolPattern, urlPattern } of unlisted) {
    const pattern = action[0] === "CallTool" ? toolPattern : urlPattern;
    const fits = pattern !== undefined && action[0] !== "SendAttempt" && action[1].includes(pattern);
    if (fits || (toolPattern ?? urlPattern) === undefined)
      reasons.push(reasonOf("unlisted", filled(message, action), filled(suggestion, action), rule));
  }
  if (reasons.length === before)
    reasons.push({ kind: "unlisted", message: "No rule allows this action", suggestion: "" });
}
