export { type IndexedMessage as Node, SessionIndex as Ledger } from "./session-index.ts";
