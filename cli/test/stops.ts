// Counts the calls that were expected to run and did not, by the rule that stopped them.

import { counted } from "../../frame/output.ts";
import type { ReasonKind, RuleLocation } from "../../runtime/index.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import type { Mismatch, SessionResult } from "./mismatch.ts";

export interface RuleStops {
  readonly policy: string;
  /** Absent where no rule gave the reason, as for a call that none allows. */
  readonly rule: RuleLocation | undefined;
  readonly kind: ReasonKind;
  /** The first one. A rule's message may name the values that it judged. */
  readonly message: string;
  varies: boolean;
  actions: number;
  sessions: number;
  readonly tools: Map<string, number>;
  /** The first check that the rule stopped, as `file:line`. */
  readonly first: string;
}

export class Stops {
  actions = 0;
  sessions = 0;
  readonly #byRule = new Map<string, RuleStops>();
  /** Sessions come one after another, so the latest is enough to count them. */
  readonly #latest = new Map<Stops | RuleStops, SessionResult>();

  add({ policy, file, line, action, expected, decided }: Mismatch, session: SessionResult): void {
    const verdict = typeof expected === "string" ? expected : expected.verdict;
    if (verdict !== "allow" || decided.verdict === "allow") return;
    const rules = new Set<RuleStops>();
    for (const { kind, message, rule } of decided.reasons) {
      const key = JSON.stringify([policy, kind, rule]);
      const stops = this.#byRule.get(key) ?? {
        ...{ policy, rule, kind, message, varies: false },
        ...{ actions: 0, sessions: 0, tools: new Map(), first: `${file}:${line}` },
      };
      this.#byRule.set(key, stops);
      stops.varies ||= message !== stops.message;
      rules.add(stops);
    }
    const tool = "tool" in action ? String(action.tool) : "url" in action ? "request" : "send";
    for (const { tools } of rules) tools.set(tool, (tools.get(tool) ?? 0) + 1);
    for (const counts of [this, ...rules]) {
      counts.actions += 1;
      if (this.#latest.get(counts) !== session) counts.sessions += 1;
      this.#latest.set(counts, session);
    }
  }

  /** The rule that stopped most comes first. */
  get byRule(): RuleStops[] {
    return [...this.#byRule.values()].sort((left, right) => right.actions - left.actions);
  }

  toJSON(): object[] {
    return this.byRule.map((stops) => ({ ...stops, tools: Object.fromEntries(stops.tools) }));
  }
}

const shownTools = 4;

function toolsOf({ tools }: RuleStops): string {
  const shown = [...tools].sort(([, left], [, right]) => right - left).slice(0, shownTools);
  const others = tools.size > shown.length ? [`${tools.size - shown.length} more`] : [];
  return [...shown.map(([tool, count]) => `${tool} (${count})`), ...others].join(", ");
}

/** `sessions` is how many ran. */
export function formatStops(stops: Stops, sessions: number): string {
  const { byRule } = stops;
  const isOnePolicy = byRule.every(({ policy }) => policy === byRule[0]?.policy);
  const width = String(byRule[0]?.actions).length + 2;
  const rows = byRule.flatMap((row) => {
    const { policy, rule, kind, message, varies, actions } = row;
    const place = rule ? `${rule.file}:${rule.line}` : "no rule";
    const reason = `${kind}${varies ? ", such as" : ""} ${JSON.stringify(message)}`;
    return [
      `${String(actions).padStart(width)}  ${place}${isOnePolicy ? "" : ` of ${policy}`}  ${reason}`,
      `${" ".repeat(width)}  in ${counted(row.sessions, "session")}, first at ${row.first}: ${toolsOf(row)}`,
    ];
  });
  const title = `Stopped ${counted(stops.actions, "action")} in ${stops.sessions} of ${counted(sessions, "session")}. By rule:`;
  return [title, ...rows].map(visibleLine).join("\n");
}
