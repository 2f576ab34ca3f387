// A misspelt `principal` or `facts` would otherwise weaken the policy in silence.
import { z } from "zod";
import type { Caller, MonitorOptions, MonitorUpdate } from "./options.ts";

export const callback = z.custom((value) => typeof value === "function", "expected a function");

/** The session checks the values that are passed on to it. */
const monitorOptions = z
  .strictObject({
    store: z.unknown(),
    functors: z.unknown(),
    limits: z.unknown(),
    metadata: z.unknown(),
    settings: z.unknown(),
    candidate: z.unknown(),
    sharedStarts: z.unknown(),
    maxSessions: z.custom((value) => typeof value === "number" && value >= 1, "expected at least 1"),
    facts: callback,
    onAsk: callback,
    onDecision: z.union([callback, z.array(callback)], "expected a function, or a list of them"),
    onDifference: callback,
    onWarning: callback,
    observeOnly: z.boolean(),
    transforms: z.record(z.string(), callback),
    unchecked: z.array(z.string()),
  } satisfies Record<keyof MonitorOptions, unknown>)
  .partial();

const monitorUpdate = z
  .strictObject({
    policy: z.unknown(),
    candidate: z.unknown(),
    functors: z.unknown(),
    settings: z.record(z.string(), z.unknown()),
    observeOnly: z.boolean(),
  } satisfies Record<keyof MonitorUpdate, unknown>)
  .partial();

const caller = z
  .strictObject({
    conversation: z.string().min(1),
    principal: z.unknown(),
    roles: z.unknown(),
    entity: z.unknown(),
    tenant: z.unknown(),
  } satisfies Record<keyof Caller, unknown>)
  .partial();

export function validator(schema: z.ZodType, what: string): (value: unknown) => void {
  return (value) => {
    const { error } = schema.safeParse(value);
    if (error !== undefined) throw new TypeError(`invalid ${what}:\n${z.prettifyError(error)}`);
  };
}

export const validateOptions = validator(monitorOptions, "options of the monitor");
export const validateUpdate = validator(monitorUpdate, "update of the monitor");
export const validateCaller = validator(caller, "caller");
