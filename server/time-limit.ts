import { createContext, Script } from "node:vm";

export class OutOfTime extends Error {}

const context: { work?: () => unknown } = createContext({});
const callWork = new Script("work()");

/** Stops `work` wherever it is, so the caller must throw away whatever it was changing. */
export function withTimeLimit<Result>(milliseconds: number, work: () => Result): Result {
  context.work = work;
  try {
    return callWork.runInContext(context, { timeout: milliseconds });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    throw new OutOfTime(`it passed the server's time limit of ${milliseconds} ms`);
  } finally {
    context.work = undefined;
  }
}
