import { allowRuleMissing } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { rulesIn, type Subject } from "./subject.ts";

export function missingAllowRule({ program, trees }: Subject): Diagnostic[] {
  const [root] = trees;
  const allows = rulesIn(trees).some((rule) =>
    rule.heads.some((head) => head.relation.text === "IsAuthorized"),
  );
  if (allows || !program.decisions || !root) return [];
  const start = root.file.text.startsWith("\uFEFF") ? 1 : 0;
  return [
    allowRuleMissing.at(root.items[0]?.span ?? { file: root.file, start, end: start, line: 1, column: 1 }),
  ];
}
