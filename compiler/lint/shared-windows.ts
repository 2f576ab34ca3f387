// A rule that reads the shared starts of a tool which has no window sees none, and so never fires.
import { atomsIn } from "../core/components.ts";
import { constantIn } from "../core/literals.ts";
import { sharedWindowMissing } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { isOwn, type Subject } from "./subject.ts";

export function missingWindows(subject: Subject): Diagnostic[] {
  const { rules } = subject.program;
  if (!rules.some(({ body }) => atomsIn(body).some(({ relation }) => relation.supplied === "KnownStart")))
    return [];
  const toolsIn = (name: string, column: number): unknown[] =>
    rules
      .filter(({ relation, source }) => relation.name === name && source.file !== "sasy/budget.dl")
      .map(({ head, body }) => constantIn(body, head[column]));
  const budgeted =
    toolsIn("Budget_Shared", 0).length === 0
      ? []
      : [...toolsIn("Budget_Call", 1), ...toolsIn("Budget_Amount", 1)];
  // `undefined` stands for a tool that is not a constant, and so may be any.
  const windowed = [...toolsIn("Shared_Window", 0), ...budgeted];
  return rules.flatMap(({ body }) =>
    atomsIn(body).flatMap(({ relation, args, span }) => {
      if (relation.name !== "Shared_Start" || !isOwn(subject, span)) return [];
      const tool = constantIn(body, args[1]);
      if (windowed.some((each) => each === undefined || tool === undefined || each === tool)) return [];
      return sharedWindowMissing.at(span, { tool: tool === undefined ? undefined : `${tool}` });
    }),
  );
}
