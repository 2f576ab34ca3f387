// The short form, which `sasy test` prints under a failed expectation.
import type { Verdict } from "../../runtime/decision.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import type { ActionExplanation, Explanation, Finding, RuleMiss } from "./explanation.ts";
import { causeLines, indent, pathLines, place } from "./phrases.ts";
import { isDenial, missesThatMatter, nearestMisses } from "./relevance.ts";

export interface Expected {
  readonly verdict?: Verdict | undefined;
  readonly reasons?: readonly string[] | undefined;
  readonly transforms?: readonly string[] | undefined;
}

function findingLines(
  { rule, effect, message, proof, paths, failure }: Finding,
  { steps }: Explanation,
): string[] {
  if (failure)
    return [`${place(rule)} could not be decided: ${message}`, ...indent(causeLines(failure, "failed at"))];
  const negations = (steps[proof]?.conditions ?? []).flatMap(({ text, causes: [cause] }) =>
    cause ? [`\`${text}\` held:`, ...indent(causeLines(cause))] : [],
  );
  const outcome = message ? `${effect}: ${message}` : effect;
  return [`${place(rule)} fired, ${outcome}`, ...indent([...pathLines(paths, 2), ...negations])];
}

/** The rules whose firing would have met the expectation. */
function wantedMisses(action: ActionExplanation, expected: Expected): RuleMiss[] {
  const { verdict, reasons = [], transforms = [] } = expected;
  const { decision, findings, misses } = action;
  const lacking = [...reasons, ...transforms].filter(
    (text) => !findings.some(({ message }) => message === text),
  );
  const named = lacking.flatMap((text) => misses.find(({ message }) => message === text) ?? []);
  const unlisted = decision.reasons.some(({ kind }) => kind === "unlisted");
  if (unlisted && verdict !== "deny") return [...nearestMisses(missesThatMatter(action), 1), ...named];
  if (named.length > 0) return named;
  if (lacking.length > 0)
    return nearestMisses(
      misses.filter((miss) => isDenial(miss) && !miss.message),
      1,
    );
  if (verdict === undefined) return nearestMisses(missesThatMatter(action), 1);
  if (verdict === "allow" || verdict === decision.verdict) return [];
  const effect = verdict === "deny" ? "block" : "ask";
  return nearestMisses(
    misses.filter((miss) => miss.effect === effect),
    1,
  );
}

/** A few lines on why an action was not decided as expected, safe for a terminal. */
export function shortExplanation(explanation: Explanation, index: number, expected: Expected = {}): string[] {
  const action = explanation.actions[index];
  if (!action) return [];
  const { decision, findings } = action;
  const tooLenient =
    decision.verdict === "allow" || (expected.verdict === "deny" && decision.verdict === "ask");
  const shown = findings.filter(({ effect }) => (effect === "allow" ? tooLenient : effect !== "transform"));
  const lines = [
    ...shown.slice(0, 3).flatMap((finding) => findingLines(finding, explanation)),
    ...wantedMisses(action, expected)
      .slice(0, 3)
      .flatMap((miss) => causeLines(miss, "did not fire: it stopped at")),
    ...(explanation.incomplete === undefined ? [] : [`incomplete: ${explanation.incomplete}`]),
  ];
  return lines.map(visibleLine);
}
