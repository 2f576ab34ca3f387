import { parse } from "../../grammar/index.ts";
import { print } from "../../grammar/printer/print.ts";
import type { Rule } from "../../grammar/tree.ts";
import { libraryPaths } from "../check/files.ts";
import { type AnalyseOptions, analyse } from "../check/index.ts";
import type { Program } from "../core/program.ts";
import type { RulePlan } from "../plan/describe.ts";
import { describePlan } from "../strategies/index.ts";
import { checkAgainstTools, type Tool } from "../tools/check.ts";
import type { Outline } from "./outline.ts";
import { SymbolTable } from "./symbols.ts";

export interface OutlineOptions extends Pick<AnalyseOptions, "file" | "readFile"> {
  /** The agent's tools, to check the policy against. */
  readonly tools?: readonly Tool[] | undefined;
  /** The policy's outline before an edit. The result is the same without it, but takes longer. */
  readonly previous?: Outline | undefined;
}

const quickDecisionsOf = new WeakMap<Outline, Set<string>>();

function costsIn(program: Program | undefined): (rule: Rule) => string | undefined {
  let plans: readonly RulePlan[] | undefined;
  return ({ span }) => {
    const source = program?.rules.find((rule) => rule.source.span === span)?.source;
    if (!program || !source) return undefined;
    plans ??= describePlan(program).rules;
    return plans.find(({ file, line }) => file === source.file && line === span.line)?.cost;
  };
}

/** Checks a policy without compiling it. It knows the names even of one that has errors. */
export function outline(source: string, { file, readFile, tools, previous }: OutlineOptions = {}): Outline {
  const inspect = tools && ((program: Program) => checkAgainstTools(program, tools));
  const quickDecisions = (previous && quickDecisionsOf.get(previous)) ?? new Set<string>();
  const { program, diagnostics, files, model } = analyse(source, { file, readFile, inspect, quickDecisions });
  let contents: ReturnType<Outline["contents"]> | undefined;
  const result: Outline = {
    diagnostics,
    files,
    libraries: libraryPaths(),
    contents() {
      if (!model) return { symbols: [], rules: [] };
      if (!contents) {
        const { symbols, rules } = new SymbolTable(model, costsIn(program));
        contents = { symbols, rules };
      }
      return contents;
    },
  };
  quickDecisionsOf.set(result, quickDecisions);
  return result;
}

/** The text as `sasy fmt` lays it out, or nothing if it has a syntax error. */
export function formatPolicy(source: string): string | undefined {
  const { tree, problems } = parse({ path: "policy.dl", text: source });
  return problems.length > 0 ? undefined : print(tree);
}
