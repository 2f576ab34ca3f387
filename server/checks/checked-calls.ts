import { isDeepStrictEqual } from "node:util";

const remembered = 32;

interface Checked {
  readonly tool: string;
  readonly inputs: readonly string[];
  isRefused: boolean;
}

/**
 * A session's latest verdicts. They tell a denial from a tool's own error, which its text cannot, since a stranger
 * may have written that. What is forgotten counts as a call that ran.
 */
export class CheckedCalls {
  readonly #latest: Checked[] = [];

  note(tool: string, inputs: readonly string[], isRefused: boolean): void {
    // One entry for a reply's calls to a tool, so that many denials cannot push out the call that was allowed.
    const same = this.#latest.find((other) => other.tool === tool && isDeepStrictEqual(other.inputs, inputs));
    if (same) same.isRefused &&= isRefused;
    else if (this.#latest.push({ tool, inputs, isRefused }) > remembered) this.#latest.shift();
  }

  /** Whether calls to the tool were checked on this message, and none was allowed. */
  allRefused(tool: string, input: string): boolean {
    const checks = this.#latest.filter((other) => other.tool === tool && other.inputs.includes(input));
    return checks.length > 0 && checks.every(({ isRefused }) => isRefused);
  }
}
