import { readFileSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../testing/paths.ts";

/** A policy for a support desk, and a session that version 1 of the stores wrote under it. */
export const deskFolder = join(projectRoot, "fixtures", "stored-session");
export const deskSource = readFileSync(join(deskFolder, "policy.dl"), "utf8");

export const secret = { role: "tool", text: "hush", resultOf: { tool: "read_secret" } } as const;
export const publish = { tool: "publish" };
export const wire = { tool: "wire", args: { to: "ana", cents: 100 } };
export const refund = (order: string) => ({ tool: "refund", args: { order } });

export const threeADay = `#include <sasy/budget.dl>
IsAuthorized(idx) :- Actions(idx, _).
Budget_Limit("refunds", 3).
Budget_Call("refunds", "refund").
Budget_Shared("refunds", 86400).`;
