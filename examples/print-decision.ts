import type { Decision } from "sasy";
import type { Call } from "sasy/loop";

export function printDecision({ verdict, reasons }: Decision, { tool, args }: Call): void {
  console.log(`  ${verdict.padEnd(5)} ${tool} ${JSON.stringify(args)}`);
  for (const { message, suggestion } of reasons) console.log(`        ${message}. ${suggestion}`.trimEnd());
}
