// Times `sasy import` on a generated log in each shape, and `sasy test` on its output. Build first.
// Usage: tsx cli/import/testing/measure.ts [MEGABYTES] [WORDS OF A SHAPE'S NAME]
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeAtomically } from "../../../frame/files.ts";
import { projectRoot } from "../../../testing/paths.ts";
import { chatCall, otlp, span } from "./samples.ts";

const [megabytes = "1000", only = ""] = process.argv.slice(2);
const page = 'A line of a page, with "quotes" in it.\n'.repeat(50);

/** Four calls, each with a result of 2 kB. In one conversation of ten, the last is stopped. */
function messages(number: number): object[] {
  const calls = ["read", "read", "read", number % 10 === 0 ? "pay" : "read"].flatMap((tool, index) => {
    const id = `call_${number}_${index}`.padEnd(24, "x");
    return [
      { role: "assistant", tool_calls: [chatCall(id, tool, { page: index })] },
      { role: "tool", tool_call_id: id, content: `${id}\n${page}` },
    ];
  });
  return [{ role: "user", content: `Task ${number}` }, ...calls, { role: "assistant", content: "Done." }];
}

function spans(number: number): Record<string, unknown>[] {
  const all = messages(number);
  return [1, 3, 5, 7, 9].map((at) => {
    const content = {
      "gen_ai.prompt": JSON.stringify(all.slice(0, at)),
      "gen_ai.completion": JSON.stringify([all[at]]),
    };
    return span(at, content, { traceId: `trace${number}` });
  });
}

const json = JSON.stringify;
const items = (list: object[]): string => json(list).slice(1, -1);
type Shape = [start: string, piece: (number: number) => string, separator: string, end: string];
const shapes: Record<string, Shape> = {
  "JSON Lines of conversations": ["", (number) => json({ messages: messages(number) }), "\n", "\n"],
  "an indented list of conversations": [
    "[\n",
    (number) => json({ messages: messages(number) }, null, 2),
    ",\n",
    "]",
  ],
  "one list of messages": ["[", (number) => items(messages(number)), ",", "]"],
  "one object with messages": ['{"messages":[', (number) => items(messages(number)), ",", '],"system":"Hi"}'],
  "JSON Lines of OTLP": ["", (number) => json(otlp(...spans(number))), "\n", "\n"],
  "one OTLP object": [
    '{"resourceSpans":[{"scopeSpans":[{"spans":[',
    (number) => items(spans(number)),
    ",",
    "]}]}]}",
  ],
};

function* logOf([start, piece, separator, end]: Shape): Generator<string> {
  yield start;
  for (let number = 0, size = 0; size < Number(megabytes) * 1e6; number++) {
    const text = (number > 0 ? separator : "") + piece(number);
    size += text.length;
    yield text;
  }
  yield end;
}

const folder = mkdtempSync(join(tmpdir(), "sasy-"));
const usage = `process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;

function measure(...args: string[]): string {
  const command = [
    "--import",
    `data:text/javascript,${usage}`,
    join(projectRoot, "dist/cli/main.js"),
    ...args,
  ];
  const { stdout, stderr } = spawnSync(process.execPath, command, {
    cwd: folder,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  const lines = stderr.trim().split("\n");
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(lines.pop() ?? "");
  const last = stdout.trim().split("\n").at(-1) || lines.at(-1);
  return `${((userCPUTime + systemCPUTime) / 1e6).toFixed(0)} s of CPU, ${Math.round(maxRSS / 1024)} MB: ${last}`;
}

try {
  writeFileSync(
    join(folder, "policy.dl"),
    `IsAuthorized(idx) :- Actions(idx, _).
     Unauthorized(idx) :- Actions(idx, $CallTool("pay", _)), CurrentDepends(id), ToolResult(id, "read", _).`,
  );
  for (const [name, shape] of Object.entries(shapes).filter(([name]) => name.includes(only))) {
    writeAtomically(join(folder, "log.json"), logOf(shape));
    console.log(`${name}\n  import: ${measure("import", "log.json", "-o", "out.jsonl")}`);
    // The other shapes give the same sessions as these.
    if (/^JSON Lines|object with/.test(name))
      console.log(`  test: ${measure("test", "policy.dl", "out.jsonl")}`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
