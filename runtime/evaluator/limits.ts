/** What one check may spend. Past any bound it is denied with a reason of kind `error`. */
export interface CheckLimits {
  /** Steps of work: a row visited is one, a row stored is 25. */
  readonly work: number;
  readonly milliseconds: number;
  /**
   * The memory of the rows that a check stores. It also bounds what the rules keep between checks, beyond
   * an allowance for each message.
   */
  readonly bytes: number;
}

export const defaultCheckLimits: CheckLimits = {
  work: 50_000_000,
  milliseconds: 10_000,
  bytes: 128 * 1024 * 1024,
};
