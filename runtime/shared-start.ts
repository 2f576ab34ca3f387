// Starts that the conversations of one principal and tenant show each other.

/** `args` is JSON text, and `time` is in seconds since 1970. */
export type SharedStart = readonly [id: string, tool: string, args: string, time: number];

/** Asks for the starts of each tool that are later than its time. */
export type StartWindows = ReadonlyMap<string, number>;

export interface NewStart {
  readonly start: SharedStart;
  /** The time at which it leaves its window. A store may drop it from then on. */
  readonly until: number;
}

export interface Owner {
  readonly principal: string | undefined;
  readonly tenant: string | undefined;
}
