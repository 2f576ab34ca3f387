import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadPolicy } from "../../compiler/index.ts";
import { createMonitor, protectLoop } from "../loop/index.ts";
import { temporaryFolder } from "../testing/bench.ts";

const source = `
.functor rating(text: symbol): number
IsAuthorized(idx) :- Actions(idx, _).
Unauthorized(idx) :- Actions(idx, $CallTool("rate", args)), @rating(args) < 3.
Unauthorized(idx) :- Actions(idx, $CallTool("refund", args)), args.amount > 100.
`;

test("the model is not told what a functor threw, and is told which field it left out", async () => {
  const path = join(await temporaryFolder(), "policy.dl");
  await writeFile(path, source);
  const warnings = [];
  const rating = () => {
    throw new Error("No route to postgres://app:hunter2@db");
  };
  const onWarning = (message) => warnings.push(message);
  const loop = protectLoop(createMonitor(await loadPolicy(path), { functors: { rating }, onWarning }));
  const toolCalls = ["rate", "refund"].map((tool) => ({ id: tool, tool }));
  const reply = await loop.model(() => ({ toolCalls }))([]);
  const [rated, refunded] = await Promise.all(
    toolCalls.map((call) => loop.tool(call.tool, () => "Done")(call, reply)),
  );
  expect(rated.text).toContain("@rating threw");
  expect(JSON.stringify(rated)).not.toContain("hunter2");
  expect(warnings).toEqual([expect.stringContaining("hunter2")]);
  expect(refunded.text).toContain("amount");
});
