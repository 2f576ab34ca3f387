import { checksIn } from "../../runtime/log/checks.ts";
import type { SessionEvent } from "../../runtime/log/events.ts";
import { replay } from "../../runtime/log/replay.ts";
import { type AnalyseOptions, analyse } from "../check/index.ts";
import type { Program } from "../core/program.ts";
import { instantiate, PolicyError } from "../load.ts";
import { CheckExplainer, type CheckOptions, momentOf } from "./check.ts";
import type { Explanation } from "./explanation.ts";

export interface ExplainOptions
  extends Pick<AnalyseOptions, "file" | "readFile">,
    Omit<CheckOptions, "work"> {}

/**
 * Explains one check among the parsed lines of a session file, under the policy whose text is `source`.
 * Rejects with a `PolicyError`, a `SessionFileError`, or a `RangeError` if `at` or `rule` names nothing.
 */
export async function explain(
  source: string,
  events: Iterable<unknown>,
  { file = "policy.dl", readFile, at, rule, functors }: ExplainOptions = {},
): Promise<Explanation> {
  if (typeof source !== "string") throw new TypeError("`explain` takes the policy's text, as a string");
  if (typeof events === "string" || typeof Object(events)[Symbol.iterator] !== "function") {
    throw new TypeError("`explain` takes the lines of a session file as a list, each parsed as JSON");
  }
  const { program, diagnostics } = analyse(source, { file, readFile });
  if (!program) throw new PolicyError(diagnostics);
  const lines = [...events];
  // The interpreter trusts its events, and this reader throws at the first bad one.
  for (const _ of checksIn(lines));
  return explainProgram(program, lines as SessionEvent[], { at, rule, functors });
}

/** The decisions are those of generated code, so they hold even where the interpreter runs out of work. */
export async function explainProgram(
  program: Program,
  events: readonly SessionEvent[],
  options: CheckOptions,
): Promise<Explanation> {
  const explainer = new CheckExplainer(program, options);
  const moment = momentOf(events, options.at);
  const [check] = replay(await instantiate(program), moment.events, { functors: options.functors });
  return explainer.explain(moment, check?.decisions);
}
