// Policies as people word them: what a check costs as the session grows, and what the session keeps.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { turnsOf } from "../../compiler/testing/turns.ts";
import type { SessionEvent } from "../../runtime/index.ts";
import { conformanceFolder, hasConformance } from "../../testing/paths.ts";
import { isolated } from "../measure/isolated.ts";
import { interpret } from "../peers/interpreter.ts";
import { programOf, writeModule } from "../programs.ts";
import { count, duration, figure } from "../report/format.ts";
import { type Finding, type Options, type Outcome, progress } from "../section.ts";
import { decisionsOf, requireSame } from "../verdicts.ts";

const folder = join(conformanceFolder, "natural");

const growth: Finding = {
  measure: "A check at 100,000 messages against 1,000, in any wording",
  unit: "×",
  bound: { atMost: 2 },
};
const memory: Finding = {
  measure: "Kept for a message, in any wording",
  unit: " B",
  bound: { atMost: 1024 },
};

/** Short enough for the interpreter to close `Edge` at every check. */
function shortSession(): SessionEvent[] {
  const events: SessionEvent[] = [{ type: "session", version: 1 }];
  const nextTurn = turnsOf((message) => {
    const id = `m${events.length}`;
    events.push({ type: "message", id, ...message });
    return id;
  });
  for (let turn = 0; turn < 12; turn++) {
    const check = nextTurn();
    events.push({ type: "check", ...check });
  }
  return events;
}

export async function natural(options: Options): Promise<Outcome> {
  if (!hasConformance) {
    const where = "needs the policies in `../shared/conformance`";
    progress(`skipped: ${where}`);
    return { table: [], findings: [{ ...growth, where }] };
  }
  const { sizes } = options;
  const longest = count(sizes.at(-1) as number);
  const table = [
    [
      "Policy",
      ...sizes.map((size) => `µs at ${count(size)}`),
      `First check at ${longest}`,
      "Bytes a message",
    ],
  ];
  const findings: Finding[] = [];
  for (const name of readdirSync(folder).sort()) {
    const source = readFileSync(join(folder, name, "policy.dl"), "utf8");
    const policy = `natural-${name}`;
    writeModule(policy, source);
    const events = shortSession();
    const interpreted = Array.from(interpret(programOf(policy, source), events), ({ decision }) => decision);
    requireSame(`the interpreter (${name})`, await decisionsOf("sasy", policy, events), interpreted);

    const { checks, firstCheck, bytesPerMessage } = isolated(
      options,
      "timeNatural",
      policy,
      sizes,
      options.checks,
    );
    progress(`${name}: ${checks.map(duration).join(", ")}`);
    table.push([name, ...checks.map(figure), duration(firstCheck), count(bytesPerMessage)]);
    const [short, long] = [1000, 100_000].map((size) => checks[sizes.indexOf(size)]);
    if (short && long) findings.push({ ...growth, where: name, value: long / short });
    findings.push({ ...memory, where: name, value: Math.round(bytesPerMessage) });
  }
  return { table, findings };
}
