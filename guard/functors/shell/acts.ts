import { Budget } from "../../../stdlib/shell/budget.ts";
import type { Act, Effect } from "../effect.ts";
import type { Place } from "../paths.ts";
import { codeEffects } from "../programs/code.ts";
import { deletions } from "../programs/deletions.ts";
import { gitEffects } from "../programs/git.ts";
import { networkEffects } from "../programs/network.ts";
import { processEffects } from "../programs/processes.ts";
import { projectEffects } from "../programs/project.ts";
import { reads } from "../programs/reads.ts";
import { writes } from "../programs/writes.ts";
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
];
const mostActs = 20_000;

/** Takes time linear in the text: past the budget, the only act is `Unreadable`. */
export function shellActs(text: string, place: Place): Act[] {
  const budget = new Budget(text);
  const acts: Act[] = [];
  try {
    const { invocations } = new Walk(text, place, budget);
    const wiring = new Wiring(text, invocations, budget);
    for (const invocation of invocations) {
      const own: Effect[] = [];
      const add = (effect: Effect): void => {
        if (acts.push([invocation.step, effect]) > mostActs)
          throw new RangeError("the command does too much");
        own.push(effect);
      };
      for (const reader of readers) for (const effect of reader(invocation)) add(effect);
      for (const effect of wiring.effectsOf(invocation, [...own])) add(effect);
    }
    return acts;
  } catch (error) {
    if (error instanceof RangeError) return [[0, ["Unreadable"]]];
    throw error;
  }
}
