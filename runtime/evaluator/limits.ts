/** What one check may spend. Past either bound it is denied with a reason of kind `error`. */
export interface CheckLimits {
  /** Steps of work: a row visited is one, a row stored is 25. */
  readonly work: number;
  readonly milliseconds: number;
}

export const defaultCheckLimits: CheckLimits = { work: 50_000_000, milliseconds: 10_000 };
