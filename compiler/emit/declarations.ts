// What a generated module declares and imports, gathered on demand.
import * as evaluator from "../../runtime/evaluator/index.ts";
import type { Operation } from "../../stdlib/operation.ts";
import { fieldOperation } from "../../stdlib/operators/fields.ts";
import type { SourceRule } from "../core/program.ts";
import type { Plan } from "../plan/plan.ts";
import { type Code, lines, reference } from "./code.ts";
import { Names } from "./names.ts";
import { Titles } from "./titles.ts";

const evaluatorTypes = [
  "Database",
  "DecisionRule",
  "Evaluator",
  "MessageFacts",
  "Policy",
  "Ruling",
  "Sink",
  "Tally",
  "Truth",
] as const;
const operatorHelpers = [
  "compareSymbols",
  "sumNumbers",
  "sumFloats",
  "mean",
  "numberTotal",
  "floatTotal",
  "average",
] as const;

type Helper = keyof typeof evaluator | (typeof evaluatorTypes)[number] | (typeof operatorHelpers)[number];

export interface FunctionShape {
  readonly parameters: readonly { readonly name: Code; readonly type: Code }[];
  readonly returns: Code;
  readonly body: Code;
  /** Its answers are kept until the check ends. */
  readonly isRemembered?: boolean;
}

export type Shape =
  | { readonly kind: "type"; readonly type: Code }
  | { readonly kind: "constant"; readonly type?: Code; readonly value: Code }
  | ({ readonly kind: "function" } & FunctionShape);

export type Declaration = Shape & {
  readonly name: Code;
  /** Inside `evaluator`, and so made anew for each session, or shared by all. */
  readonly scope: "session" | "module";
  readonly comment?: Code | undefined;
  /** What it is given and what it gives, for a rule that has several functions. */
  readonly way?: string;
  /** It holds only a part of its rule, and so stands after the functions that hold the whole. */
  readonly isPart?: boolean;
  /** The rules that it implements. */
  readonly sources?: readonly SourceRule[];
  /** The rule beside which it stands, if not the first of `sources`. */
  readonly beside?: SourceRule | undefined;
};

export type Definition = Shape & Omit<Declaration, "name" | "kind">;

export interface Import {
  readonly module: string;
  readonly name: string;
  readonly isType: boolean;
}

export function helper(name: Helper): Code {
  return reference(name);
}

export class Declarations {
  readonly names: Names;
  readonly titles: Titles;
  private readonly imports: Import[];
  /** INVARIANT: a constant comes after the constants that its value reads. */
  private readonly declared: Declaration[] = [];
  private readonly postponed: (() => void)[] = [];
  private readonly issued = new Map<unknown, Map<string, Code>>();

  constructor(plan: Plan) {
    const from = (module: string, names: readonly string[], isType = false): Import[] =>
      names.map((name) => ({ module, name, isType }));
    const operations = new Map(
      [fieldOperation("fieldShown", []), ...operationsIn(plan)].map((used) => [used.exportName, used]),
    );
    this.imports = [
      ...from("sasy/evaluator", evaluatorTypes, true),
      ...from("sasy/evaluator", Object.keys(evaluator).sort()),
      ...from("sasy/stdlib/operators", operatorHelpers),
      ...[...operations.values()].flatMap(({ family, exportName }) =>
        from(`sasy/stdlib/${family}`, [exportName]),
      ),
    ];
    this.titles = new Titles(plan);
    this.names = new Names(this.imports.map(({ name }) => name));
  }

  /** The name of what `owner` needs in that `role`, which is defined the first time. */
  constant(owner: unknown, role: string, hint: string, define: (name: Code) => Definition): Code {
    return this.once(owner, role, hint, (name) => this.declared.push({ ...define(name), name }));
  }

  /** The same for a function or a type, which is hoisted. Defining it later keeps the emitter's stack flat. */
  hoisted(owner: unknown, role: string, hint: string, define: (name: Code) => Definition): Code {
    return this.once(owner, role, hint, (name) =>
      this.postponed.push(() => this.declared.push({ ...define(name), name })),
    );
  }

  /** What `root` needs, directly or not. */
  reachedFrom(root: Code): { declarations: Declaration[]; imports: Import[] } {
    for (const define of this.postponed) define();
    this.postponed.length = 0;
    const byName = new Map(this.declared.map((declaration) => [declaration.name.text, declaration]));
    const used = new Set(root.uses);
    for (const name of used) {
      const declaration = byName.get(name);
      if (declaration) for (const other of codeOf(declaration).uses) used.add(other);
    }
    return {
      declarations: this.declared.filter(({ name }) => used.has(name.text)),
      imports: this.imports.filter(({ name }) => used.has(name)),
    };
  }

  private once(owner: unknown, role: string, hint: string, define: (name: Code) => void): Code {
    const roles = this.issued.get(owner) ?? new Map<string, Code>();
    this.issued.set(owner, roles);
    const known = roles.get(role);
    if (known) return known;
    const name = this.names.issue(hint);
    roles.set(role, name);
    define(name);
    return name;
  }
}

export function codeOf(shape: Shape): Code {
  if (shape.kind === "function") {
    const types = shape.parameters.map(({ type }) => type);
    return lines(...types, shape.returns, shape.body, shape.isRemembered && helper("remembered"));
  }
  return lines(shape.type, shape.kind === "constant" && shape.value);
}

function operationsIn({ clauses }: Plan): Operation[] {
  return clauses
    .flatMap(({ steps }) => steps)
    .flatMap((step) => (step.kind === "apply" && "operation" in step.callee ? [step.callee.operation] : []));
}
