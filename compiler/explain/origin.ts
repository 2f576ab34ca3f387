// Tells a finding of <sasy/origin.dl> by the value and where it came from, and not by the module's rules.
import type { RuleLocation } from "../../runtime/decision.ts";
import { originLooseKey } from "../../stdlib/functors/origin.ts";
import { unescaped } from "../../stdlib/origin/spelling.ts";
import { foldCase } from "../../stdlib/text/fold.ts";
import { locationOf } from "../interpreter/decide.ts";
import type { Model } from "../interpreter/model.ts";
import type { UntrustedValue } from "./explanation.ts";
import { type Fact, factsBehind } from "./support.ts";
import { showRow } from "./wording.ts";

const originModule = "sasy/origin.dl";
const guards = /^Origin_(Guarded(Text|Wording)?|UserOnly)$/;
const margin = 100;

export function isOriginRule({ file }: RuleLocation): boolean {
  return file === originModule;
}

function excerptOf(written: string, value: string): string {
  const text = unescaped(written).replace(/\s+/g, " ");
  const folded = foldCase(text);
  const spellings = [foldCase(value), originLooseKey(value).replaceAll("^", ""), foldCase(value.slice(0, 4))];
  const at = spellings.map((spelling) => folded.indexOf(spelling)).find((place) => place >= 0) ?? 0;
  const [start, end] = [Math.max(0, at - margin), at + Math.min(value.length, margin) + margin];
  return `${start > 0 ? "…" : ""}${text.slice(start, end).trim()}${end < text.length ? "…" : ""}`;
}

export function untrustedValueOf(model: Model, finding: Fact): UntrustedValue | undefined {
  if (finding.row.doubt || finding.row.derivation?.rule.source.file !== originModule) return undefined;
  const facts = factsBehind(model, finding);
  const premise = (name: string): Fact | undefined => facts.find(({ relation }) => relation.name === name);
  const untrusted = premise("Origin_Untrusted");
  const guard = untrusted && factsBehind(model, untrusted).find(({ relation }) => guards.test(relation.name));
  if (!untrusted || !guard?.row.derivation) return undefined;
  const value = String(untrusted.row.cells[1]);
  const source = model.checkFacts.messages.get(premise("Origin_FirstSeen")?.row.cells[1] as string);
  return {
    value,
    guard: {
      ...locationOf(guard.row.derivation.rule.source),
      fact: showRow(guard.relation, guard.row.cells),
    },
    ...(source && { source: { message: source.id, excerpt: excerptOf(source.text ?? "", value) } }),
  };
}

export function untrustedValueLines({ guard, source }: UntrustedValue): string[] {
  return [
    `${guard.file}:${guard.line}  ${guard.fact}`,
    ...(source ? [`${source.message} says: ${source.excerpt}`] : []),
  ];
}
