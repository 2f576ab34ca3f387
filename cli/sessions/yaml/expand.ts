// Turns a session written in YAML into the events that an application would have recorded.
import { suggest } from "../../suggest.ts";
import { History } from "../history.ts";
import { Fault, type Path } from "./fault.ts";
import { type Numbered, settingsOf } from "./openings.ts";
import { type PlacedEvent, Recorder } from "./recorder.ts";
import type { BranchStep, Step } from "./schema.ts";
import { type Branch, expandCalls, expandRequest, expandSend, expandTurn } from "./steps.ts";

type Branches = Map<string, Branch>;

/** `chain` ends with the session, after those that it begins with. A path starts with its document's number. */
export function expand(chain: readonly Numbered[]): PlacedEvent[] {
  const recorder = new Recorder();
  const { name, at, ...identity } = settingsOf(chain);
  recorder.add({ type: "session", version: 1, name, ...identity }, [chain.at(-1)?.number ?? 0]);
  const trunk = { recorder, history: new History(), author: {} };
  const branches: Branches = new Map();
  for (const [index, { number, written }] of chain.entries()) {
    // An opening's steps keep their own time, so that a session can take place later.
    recorder.time = settingsOf(chain.slice(0, index + 1)).at ?? at;
    expandSteps(written.steps, [number], trunk, branches);
  }
  return recorder.events;
}

function expandSteps(steps: readonly Step[], owner: Path, branch: Branch, branches: Branches): void {
  for (const [index, step] of steps.entries()) {
    const path = [...owner, "steps", index];
    if ("branch" in step) expandSteps(step.steps, path, enter(step, branch, branches), branches);
    else if ("join" in step) join(step.join, path, branch, branches);
    else if ("keepLast" in step) branch.history.keepLast(step.keepLast);
    else if ("call" in step) expandCalls([{ call: step, path }], step, path, branch);
    else if ("parallel" in step) {
      const calls = step.parallel.map((call, place) => ({ call, path: [...path, "parallel", place] }));
      expandCalls(calls, step, path, branch);
    } else if ("request" in step) expandRequest(step, path, branch);
    else if ("send" in step) expandSend(step, path, branch);
    else if ("user" in step) expandTurn("user", step.user, step, path, branch);
    else if ("system" in step) expandTurn("system", step.system, step, path, branch);
    else if ("assistant" in step) expandTurn("assistant", step.assistant, step, path, branch);
    else branch.recorder.add({ type: "metadata", facts: step.metadata }, path);
  }
}

function enter(
  { branch: name, steps: _, ...author }: BranchStep,
  parent: Branch,
  branches: Branches,
): Branch {
  const earlier = branches.get(name) ?? { ...parent, history: parent.history.fork() };
  const branch = { ...earlier, author: { ...earlier.author, ...author } };
  branches.set(name, branch);
  return branch;
}

function join(names: readonly string[], path: Path, into: Branch, branches: Branches): void {
  for (const name of names) {
    const other = branches.get(name);
    if (other === undefined) {
      throw new Fault(`no branch above is named \`${name}\`${suggest(name, [...branches.keys()])}`, path);
    }
    into.history.join(other.history);
  }
}
