import { Budget } from "../../../../stdlib/shell/budget.ts";
import { type Act, type Effect, qualified } from "../effect.ts";
import { codeEffects } from "../programs/code.ts";
import { queries } from "../programs/databases.ts";
import { deletions } from "../programs/deletions.ts";
import { Pipelines } from "../programs/exposures.ts";
import { gitEffects } from "../programs/git.ts";
import { lossesIn } from "../programs/losses.ts";
import { networkEffects } from "../programs/network.ts";
import { processEffects } from "../programs/processes.ts";
import { projectEffects } from "../programs/project.ts";
import { reads } from "../programs/reads.ts";
import { writes } from "../programs/writes.ts";
import type { Place } from "../toolset.ts";
import type { Invocation } from "./invocation.ts";
import { Walk } from "./walk.ts";
import { Wiring } from "./wiring.ts";

const readers: readonly ((invocation: Invocation) => Iterable<Effect>)[] = [
  reads,
  writes,
  deletions,
  networkEffects,
  codeEffects,
  gitEffects,
  projectEffects,
  processEffects,
  queries,
];
const mostActs = 40_000;

/** Takes time linear in the text: past the budget, the only act is `Unreadable`. */
export function shellActs(text: string, place: Place): Act[] {
  const budget = new Budget(text);
  const acts: Act[] = [];
  try {
    const { invocations } = new Walk(text, place, budget);
    const wiring = new Wiring(text, invocations, budget);
    const pipelines = new Pipelines(invocations);
    for (const invocation of invocations) {
      const own: Effect[] = invocation.isSuspected ? [["Suspected"]] : [];
      const add = (effects: Iterable<Effect>): void => {
        for (const effect of effects) {
          if (acts.length + own.push(effect) > mostActs) throw new RangeError("the command does too much");
        }
      };
      for (const reader of readers) add(reader(invocation));
      add(wiring.effectsOf(invocation, [...own]));
      add(pipelines.exposuresOf(invocation));
      for (const effect of qualified(own)) acts.push([invocation.step, effect]);
    }
    for (const { step, isSure, folder, what, question } of lossesIn(invocations)) {
      acts.push([step, [isSure ? "Discards" : "MayDiscard", folder, what, question]]);
    }
    return acts;
  } catch (error) {
    if (error instanceof RangeError) return [[0, ["Unreadable"]]];
    throw error;
  }
}
