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
