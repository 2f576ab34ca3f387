import { jsonLines } from "../../testing/samples.ts";

export const markup = `"'></script><img src=x onerror=alert(1)>`;

/** For the sample policy: a denial on line 4, with markup, an escape and hidden characters in every text. */
export const hostileSession = jsonLines(
  { type: "session", version: 1, name: `${markup}\u202E` },
  {
    type: "message",
    id: `${markup}\n`,
    role: "tool",
    text: "a\u{E0041}\u009B2J",
    resultOf: { tool: "read_secret", args: {} },
  },
  {
    type: "message",
    id: "\u001B[2J__proto__",
    role: "assistant",
    text: `\`${markup}"] --> x`,
    inputs: [`${markup}\n`],
  },
  {
    type: "check",
    action: { tool: "upload", args: { to: `\u200B${markup}` } },
    inputs: ["\u001B[2J__proto__"],
  },
);
