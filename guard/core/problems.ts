import { formatPlace } from "../../frame/errors.ts";
import { problemOf } from "../../frame/output.ts";

/** An error in one sentence, with the file that it is about. */
export function describeError(error: unknown): string {
  const { file, line, column, message } = problemOf(error);
  return file === undefined ? message : `${formatPlace({ file, line, column })}: ${message}`;
}
