/** The result of an operation that failed. It is a value, so that a false literal can still beat it. */
export class Failure {
  readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

export function failed(value: unknown): value is Failure {
  return value instanceof Failure;
}

/** Whether something holds. A failure means that it is unknown. */
export type Truth = boolean | Failure;

/** The stronger of two truths: true beats unknown, and unknown beats false. */
export function either(first: Truth, second: Truth): Truth {
  return first === false || second === true ? second : first;
}

/** The failure that makes a row doubtful, if any of the values that it rests on is one. */
export function doubtOf(...values: unknown[]): Failure | undefined {
  return values.find(failed);
}
