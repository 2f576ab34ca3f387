// The short form, which `sasy test` prints under a failed expectation.
import type { Verdict } from "../../runtime/decision.ts";
import { visibleLine } from "../text/visible.ts";
import type { ActionExplanation, Explanation, Finding, Miss, RuleMiss } from "./explanation.ts";
import { firstOf, indent, outcome, pathLine, place, withBindings } from "./phrases.ts";
import { isDenial, missesThatMatter, nearestMisses } from "./relevance.ts";

export interface Expected {
  readonly verdict?: Verdict | undefined;
  readonly reasons?: readonly string[] | undefined;
  readonly transforms?: readonly string[] | undefined;
}

function findingLines(finding: Finding): string[] {
  const paths = firstOf(finding.paths.map(pathLine), 2);
  return [`${place(finding.rule)} fired, ${outcome(finding)}`, ...indent(paths)];
}

function missLines(miss: RuleMiss): string[] {
  let root: Miss = miss;
  while (root.cause) root = root.cause;
  const stop = ({ failed, bindings, notes }: Miss): string =>
    withBindings(`stopped at \`${failed}\``, notes.length > 0 ? [] : bindings);
  return [
    `${place(miss.rule)} did not fire: it ${stop(miss)}`,
    ...indent([
      ...(root === miss ? [] : [`${place(root.rule)} ${stop(root)}`]),
      ...root.notes,
      ...firstOf((root.obstacle?.paths ?? []).map(pathLine), 2),
    ]),
  ];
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
    ...shown.slice(0, 3).flatMap(findingLines),
    ...wantedMisses(action, expected).slice(0, 3).flatMap(missLines),
    ...(explanation.incomplete === undefined ? [] : [`incomplete: ${explanation.incomplete}`]),
  ];
  return lines.map(visibleLine);
}
