import { type BaseMessage, HumanMessage } from "@langchain/core/messages";
import { type Monitor, PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { entryOf, withMark } from "./messages.ts";

/** A message whose text your code made from other messages, such as a summary. It keeps their ancestry. */
export async function derive(
  monitor: Monitor,
  text: string,
  sources: readonly BaseMessage[],
  caller: Caller = {},
): Promise<HumanMessage> {
  const entries = sources.map(entryOf);
  const mark = await PolicyMonitor.of(monitor).conversation(caller, entries).derive(text, entries);
  return withMark(new HumanMessage(text), mark);
}
