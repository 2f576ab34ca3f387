// LangChain tells the model of a tool's error only in an agent that has no `wrapToolCall` hook, and with one it
// ends the run. Ours should change nothing, but cannot see whether it is the only one.
import { messageOf } from "../core/text.ts";

/** What a tool threw, as an error that `offerToMiddleware` can label. */
export function asError(thrown: unknown): Error {
  const isUsable = thrown instanceof Error && Object.isExtensible(thrown);
  return isUsable ? thrown : new Error(messageOf(thrown), { cause: thrown });
}

/**
 * Labels an error as the kind that LangChain tells the model of even through a hook. Middleware that handles
 * errors first asks whether one `is_bubble_up`, and from then on the label is gone and that middleware decides.
 */
export function offerToMiddleware(error: Error): Error {
  const own: unknown = Reflect.get(error, "~brand");
  const define = (key: string, descriptor: PropertyDescriptor) =>
    Object.defineProperty(error, key, { configurable: true, enumerable: false, ...descriptor });
  define("~brand", { value: "ToolInvocationError" });
  return define("is_bubble_up", {
    get() {
      define("~brand", { value: own });
      return undefined;
    },
  });
}
