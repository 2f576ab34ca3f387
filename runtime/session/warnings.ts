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

export function warnOfUnreadFacts(policy: Policy, { metadata }: Proposal, warn: Warn): void {
  for (const [name] of metadata) {
    if (policy.facts === undefined || policy.facts.includes(name)) continue;
    const byPolicy = told.get(warn) ?? new WeakMap<Policy, Set<string>>();
    const names = byPolicy.get(policy) ?? new Set();
    if (names.has(name) || names.size === mostWarnings) continue;
    told.set(warn, byPolicy.set(policy, names.add(name)));
    warn(unreadFactWarning(policy, name) as string);
  }
}
