// Other middleware's `beforeAgent` and `afterAgent` hooks run outside ours, and may replace the history with a
// summary in the role of a person. Every change goes through the state's reducer, so that is where it is seen.
import { AIMessage, type BaseMessage, HumanMessage, SystemMessage } from "@langchain/core/messages";
import type { Messages } from "@langchain/langgraph";
import { z } from "zod";
import { markOf } from "./messages.ts";
import { MessagesValue, ReducedValue } from "./sdk.ts";

/** For each value of a run's messages, the value that they had once the run's input was added. */
const inputs = new WeakMap<readonly BaseMessage[], readonly BaseMessage[]>();

/** The messages as they were before any hook of this run changed them. */
export function asInvoked(messages: readonly BaseMessage[]): readonly BaseMessage[] {
  return inputs.get(messages) ?? messages;
}

/** No model call will record a prompt that is added after the last reply, so the prompt says that code made it. */
function labelAdded(before: readonly BaseMessage[], after: BaseMessage[]): BaseMessage[] {
  const reply = before.at(-1);
  const mark = AIMessage.isInstance(reply) && !reply.tool_calls?.length ? markOf(reply) : undefined;
  if (mark === undefined) return after;
  const known = new Set(before);
  return after.map((message) => {
    const Prompt = [HumanMessage, SystemMessage].find((kind) => kind.isInstance(message));
    const { id, name, content, additional_kwargs: fields, response_metadata } = message;
    if (Prompt === undefined || known.has(message) || fields.sasy !== undefined) return message;
    const additional_kwargs = { ...fields, sasy: { conversation: mark.conversation } };
    return new Prompt({ id, name, content, additional_kwargs, response_metadata });
  });
}

/** LangGraph's own channel for messages, watched. */
export function watchedMessages(): typeof MessagesValue {
  const { valueSchema, jsonSchemaExtra, reducer } = MessagesValue;
  return new ReducedValue(valueSchema, {
    // LangChain requires of the input what middleware declares, and an agent may be invoked with no messages.
    inputSchema: z.custom<Messages>().optional() as z.ZodType<Messages>,
    jsonSchemaExtra,
    reducer(before, update) {
      const input = inputs.get(before);
      const after =
        input === undefined ? reducer(before, update) : labelAdded(before, reducer(before, update));
      inputs.set(after, input ?? after);
      return after;
    },
  });
}
