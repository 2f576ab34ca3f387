// Generated programs, as source text with a blank line between statements.
import type fc from "fast-check";
import { statementsOfAlternatives } from "./alternatives.ts";
import { addAllows, addDenial, addGates } from "./decisions.ts";
import { type Dice, rolled } from "./dice.ts";
import { Draft } from "./draft.ts";
import { addFieldDenial } from "./fields.ts";
import { orderShapes } from "./orders.ts";
import { shapes } from "./shapes.ts";
import type { Signature, Sort } from "./vocabulary.ts";
import { walkShapes } from "./walks.ts";

export interface ProgramOptions {
  /** No operation that can fail, and nothing that Soufflé itself would not read. */
  readonly portable?: boolean;
  /** Mostly walks, frontiers and folds. */
  readonly strategies?: boolean;
}

export const statementSeparator = "\n\n";

const supplied: readonly Signature[] = [
  { name: "Edge", sorts: ["id", "id"] },
  { name: "ReachableFrom", sorts: ["id", "id"] },
  { name: "EdgePrincipal", sorts: ["id", "id", "word"] },
  { name: "MessageMetadata", sorts: ["id", "word"] },
  { name: "PolicyMetadata", sorts: ["tool", "word", "word"] },
  { name: "HasRole", sorts: ["word"] },
  { name: "Principal", sorts: ["word"] },
  { name: "PrincipalRole", sorts: ["word", "word"] },
  { name: "Entity", sorts: ["word"] },
  { name: "EdgeEntity", sorts: ["id", "id", "word"] },
  { name: "TenantId", sorts: ["word"] },
  { name: "UnattributedInput", sorts: ["id"] },
  { name: "Current", sorts: ["id"] },
  { name: "SentMessage", sorts: ["id", "message"] },
  { name: "CurrentDepends", sorts: ["id"] },
  { name: "ToolResult", sorts: ["id", "tool", "json"] },
];

const ours: readonly Signature[] = [
  { name: "DependsOn", sorts: ["id", "id"] },
  { name: "ToolStarted", sorts: ["id", "tool", "json"] },
];

function draftOf(dice: Dice, { portable = false }: ProgramOptions, readable: readonly Signature[]): Draft {
  return new Draft(dice, { portable, failures: !portable && dice.chance(0.6) }, readable);
}

function addFacts(draft: Draft): void {
  const sorts: Sort[] = ["word", "word", "number", "number", "number", "pair", "shape"];
  draft.facts(draft.dice.several(1, 3, () => draft.dice.pick(sorts)));
}

/** Policies, whose custom functors are those of vocabulary.ts. */
export function policies(options: ProgramOptions = {}): fc.Arbitrary<string> {
  return rolled((dice) => {
    const draft = draftOf(dice, options, options.portable ? supplied : [...ours, ...supplied]);
    addGates(draft);
    if (options.strategies) dice.several(2, 3, () => dice.pick([...walkShapes, ...orderShapes])(draft));
    if (dice.chance(0.3)) addFacts(draft);
    dice.several(options.strategies ? 0 : 2, options.strategies ? 1 : 5, () =>
      dice.chance(0.7) ? dice.pick(shapes)(draft) : draft.random(),
    );
    for (const signature of draft.defined) if (dice.chance(0.75)) addDenial(draft, signature);
    addDenial(draft);
    if (draft.dialect.failures && dice.chance(0.5)) addFieldDenial(draft);
    addAllows(draft);
    return `${draft.statements.join(statementSeparator)}\n`;
  });
}

/** Policies of little else than groups of alternatives, so that no other denial hides a wrong one. */
export function policiesOfAlternatives(): fc.Arbitrary<string> {
  return rolled((dice) => `${statementsOfAlternatives(dice).join(statementSeparator)}\n`);
}

/** Plain Datalog, for use without the prelude. Every derived relation is an `.output`. */
export function datalogPrograms(options: ProgramOptions = {}): fc.Arbitrary<string> {
  return rolled((dice) => {
    const draft = draftOf(dice, options, []);
    dice.several(2, 4, () => addFacts(draft));
    dice.several(3, 6, () => draft.random());
    const outputs = draft.defined
      .filter(({ name }) => !name.startsWith("Fact"))
      .map(({ name }) => `.output ${name}`);
    return `${[...draft.statements, ...outputs].join(statementSeparator)}\n`;
  });
}
