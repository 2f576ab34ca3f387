/** Where the evaluator changes its method. No answer depends on these, and tests move them to show it. */
export const thresholds = {
  /** Up to this many rows under a key, testing each is quicker than keeping sets. */
  frontierRows: 8,
  totalsRows: 16,
  /** The sets of a random graph share little. Past this cap a message gets none, and its reader scans. */
  lineageBytes: 1024 * 1024,
  lineageBytesPerMessage: 640,
};
