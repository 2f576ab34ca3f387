import type { Policy } from "../evaluator/policy.ts";
import type { Proposal } from "../input/action.ts";
import { unreadWarning } from "./unread-facts.ts";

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
  for (const [name] of metadata) warnIfUnread("fact", name, policy, candidate, warn);
}

export function warnOfUnreadSettings(
  policy: Policy,
  names: Iterable<string>,
  warn: Warn,
  candidate?: Policy,
): void {
  for (const name of names) warnIfUnread("setting", name, policy, candidate, warn);
}

function warnIfUnread(
  kind: "fact" | "setting",
  name: string,
  policy: Policy,
  candidate: Policy | undefined,
  warn: Warn,
): void {
  const mayRead = (reader: Policy): boolean => reader[`${kind}s`]?.includes(name) ?? true;
  if (mayRead(policy) || (candidate !== undefined && mayRead(candidate))) return;
  if (isFirstTelling(warn, policy, `unread ${kind} ${name}`)) warn(unreadWarning(policy, kind, name));
}

export function isFirstTelling(warn: Warn, policy: Policy, subject: string): boolean {
  const byPolicy = told.get(warn) ?? new WeakMap<Policy, Set<string>>();
  const subjects = byPolicy.get(policy) ?? new Set();
  if (subjects.has(subject) || subjects.size === mostWarnings) return false;
  told.set(warn, byPolicy.set(policy, subjects.add(subject)));
  return true;
}
