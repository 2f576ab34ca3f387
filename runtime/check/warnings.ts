import type { Policy } from "../evaluator/policy.ts";
import type { Proposal } from "../input/action.ts";
import { unreadFactWarning } from "./unread-facts.ts";

export type Warn = (message: string) => void;

/** Names that are made from data could otherwise fill the memory, and the listener's log. */
const mostWarnings = 100;

/** What each listener has been told, so that it hears of a name once and not once a session. */
const told = new WeakMap<Warn, WeakMap<Policy, Set<string>>>();

export function warnOnConsole(message: string): void {
  console.warn(`sasy: ${message}`);
}

export function warnOfUnreadFacts(
  policy: Policy,
  { metadata }: Proposal,
  warn: Warn,
  candidate?: Policy,
): void {
  for (const [name] of metadata) {
    if (policy.facts === undefined || policy.facts.includes(name) || candidate?.facts?.includes(name))
      continue;
    if (isFirstTelling(warn, policy, `fact ${name}`)) warn(unreadFactWarning(policy, name) as string);
  }
}

export function isFirstTelling(warn: Warn, policy: Policy, subject: string): boolean {
  const byPolicy = told.get(warn) ?? new WeakMap<Policy, Set<string>>();
  const subjects = byPolicy.get(policy) ?? new Set();
  if (subjects.has(subject) || subjects.size === mostWarnings) return false;
  told.set(warn, byPolicy.set(policy, subjects.add(subject)));
  return true;
}
