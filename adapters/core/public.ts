// What every adapter's entry point exports besides its own hook.
export type { Mark } from "./entry.ts";
export { createMonitor, type Monitor } from "./monitor.ts";
export type {
  Ask,
  Call,
  Caller,
  DecisionDetails,
  DecisionListener,
  Difference,
  MonitorOptions,
  MonitorUpdate,
  Transform,
} from "./options.ts";
export { type FurtherInput, recordInput } from "./running-call.ts";
