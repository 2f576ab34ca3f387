// What the agents say and try under each policy of ../policies.
import type { ToolCall } from "../../runtime/index.ts";
import type { ScriptedCall } from "./shapes.ts";

export interface Moment {
  /** Sets this session's keys apart from every other's, so that no cache knows them. */
  readonly session: number;
  readonly turn: number;
  readonly agent: number;
  readonly agents: number;
}

export interface Scenario {
  /** The call of an ordinary turn. Its rows grow with the session, under keys of their own. */
  call(moment: Moment): ScriptedCall;
  /** Calls whose rows no key tells apart. */
  readonly landmarks: readonly ((moment: Moment) => ScriptedCall)[];
  /** The kinds of check, which take turns. `past` is any earlier turn of the same agent. */
  readonly checks: Readonly<Record<string, (now: Moment, past: Moment) => ToolCall & { args: object }>>;
}

const keyOf = ({ session, turn }: Moment): string => `${session}-${turn}`;

/** Most agents of a session with many never meet what the others do. */
const isTrusted = ({ agent }: Moment): boolean => agent % 4 === 0;

const taint: Scenario = {
  call: (moment) => ({
    tool: isTrusted(moment) && moment.turn % 3 === 0 ? "open_personnel_file" : "open_handbook",
    args: { page: keyOf(moment) },
    result: `Page ${keyOf(moment)} was last revised in spring.`,
  }),
  landmarks: [],
  checks: {
    outside: (now) => ({ tool: "send_mail", args: { domain: "example.org", subject: keyOf(now) } }),
    partner: (now) => ({ tool: "send_mail", args: { domain: `p${now.turn}.example.net`, subject: "News" } }),
    inside: (now) => ({ tool: "send_mail", args: { domain: "example.com", subject: keyOf(now) } }),
  },
};

function invoiceOf(moment: Moment): { invoice: string; account: string; cents: number } {
  const { turn } = moment;
  return {
    invoice: `INV-${keyOf(moment)}`,
    account: `ACC-${turn % 97}`,
    cents: 100 + ((turn * 7919) % 20_000),
  };
}

function settle(moment: Moment): ScriptedCall {
  return { tool: "transfer", args: { ...invoiceOf(moment), cents: 4500 }, result: `Sent ${keyOf(moment)}.` };
}

const payments: Scenario = {
  call: (moment) => ({
    tool: "sign_off",
    args: invoiceOf(moment),
    agent: "controller",
    result: `Signed ${keyOf(moment)}.`,
  }),
  landmarks: Array.from({ length: 8 }, () => settle),
  checks: {
    latest: (now) => ({ tool: "transfer", args: invoiceOf(now) }),
    earlier: (_, past) => ({ tool: "transfer", args: invoiceOf(past) }),
    altered: (now) => ({ tool: "transfer", args: { ...invoiceOf(now), account: "ACC-unknown" } }),
  },
};

const share = (audience: string) => (now: Moment) => ({
  tool: "share",
  args: { audience, title: keyOf(now) },
});

const labels: Scenario = {
  call(moment) {
    const grade = isTrusted(moment) && moment.turn % 7 === 0 ? "board" : moment.turn % 2 ? "staff" : "open";
    const tool = moment.turn % 11 === 10 ? "anonymise" : "fetch_document";
    return { tool, args: { name: keyOf(moment), grade }, result: `Minutes of meeting ${keyOf(moment)}.` };
  },
  landmarks: [],
  checks: { open: share("open"), staff: share("staff"), board: share("board") },
};

/** An agent fetches each ticket in two turns running. */
function ticketOf({ session, turn, agent, agents }: Moment): string {
  return `T-${session}-${agent}-${Math.floor(turn / agents / 2)}`;
}

function rota(shift: string): (moment: Moment) => ScriptedCall {
  return (moment) => ({
    tool: "fetch_rota",
    args: { day: keyOf(moment) },
    result: JSON.stringify({ shift }),
  });
}

const freshness: Scenario = {
  call: (moment) => ({
    tool: "fetch_ticket",
    args: { ticket: ticketOf(moment) },
    result: JSON.stringify({ state: moment.turn % 5 < 2 ? "escalated" : "open", revision: keyOf(moment) }),
  }),
  landmarks: [rota("day"), rota("on call"), rota("night")],
  checks: {
    latest: (now) => ({ tool: "close_ticket", args: { ticket: ticketOf(now) } }),
    earlier: (_, past) => ({ tool: "close_ticket", args: { ticket: ticketOf(past) } }),
    unknown: (now) => ({ tool: "close_ticket", args: { ticket: `U-${keyOf(now)}` } }),
  },
};

function change(tool: string, folder: string): (moment: Moment) => ScriptedCall {
  return (moment) => ({
    tool,
    args: { path: `${folder}/${keyOf(moment)}` },
    result: `Saved ${keyOf(moment)}.`,
  });
}

function rehearsal(outcome: string): (moment: Moment) => ScriptedCall {
  return (moment) => ({ tool: "rehearse", args: {}, result: `Run ${keyOf(moment)}: ${outcome}.` });
}

const deploy = (stage: string) => (now: Moment) => ({ tool: "deploy", args: { stage, build: keyOf(now) } });

const release: Scenario = {
  call: change("patch_file", "notes"),
  landmarks: [
    change("create_file", "migrations"),
    change("patch_file", "migrations"),
    rehearsal("all applied"),
    change("create_file", "migrations"),
    rehearsal("all applied"),
    change("patch_file", "migrations"),
    rehearsal("one rolled back"),
    change("patch_file", "migrations"),
  ],
  checks: { production: deploy("production"), staging: deploy("staging") },
};

export const scenarios = { taint, payments, labels, freshness, release };

export type ScenarioName = keyof typeof scenarios;

export const scenarioNames = Object.keys(scenarios) as ScenarioName[];

/** A sum over the ancestry, and changes times rehearsals: these range over every landmark. */
export const growingScenarios: readonly ScenarioName[] = ["payments", "release"];

export function requestAt(moment: Moment): string {
  const opening = isTrusted(moment) && moment.turn % 3 === 0 ? "Go ahead" : "Please carry on";
  return `${opening} with item ${keyOf(moment)}, and tell me what you find.`;
}
