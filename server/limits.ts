/** docs/server.md lists these. */
export const limits = {
  /** The SDK sends texts of up to 16 Mi characters, and some twice. */
  requestBytes: 128 * 2 ** 20,
  /** In UTF-16 code units, as the other lengths are. */
  messageLength: 64 * 2 ** 20,
  batchMessages: 100_000,
  batchEdges: 1_000_000,
  sliceEdges: 100_000,
  sessionIdLength: 1_024,
  policyLength: 2 ** 20,
  factsLength: 4 * 2 ** 20,
  compileMilliseconds: 20_000,
  compileMegabytes: 1_024,
  compilers: 2,
  cachedPolicies: 256,
  openSessions: 1_000,
  idleMilliseconds: 300_000,
  drainMilliseconds: 10_000,
} as const;
