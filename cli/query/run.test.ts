import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { policy, session, yamlSession } from "../testing/samples.ts";
import { formatRow } from "./rows.ts";

const plain = `.type List = [head: number, tail: List]
.type Shape = Dot {} | Box {label: symbol, items: List}
.decl Shapes(name: symbol, shape: Shape, size: float)
Shapes("a \\"b\\"\\r", $Box("c", [1, [2, nil]]), 1.5).
Shapes("d", $Dot(), 2.0).
.decl Holds, Fails()
Holds() :- Shapes(_, _, _).
.output Shapes, Holds, Fails
`;

test("rows of the .output relations are printed with raw symbols, records and ADTs", async () => {
  const { status, stdout } = await project({ "p.dl": plain }).sasy("query", "--no-prelude", "p.dl");
  expect(stdout.split("\n").sort()).toEqual([
    "",
    "Holds\t()",
    'Shapes\ta "b"\r\t$Box(c, [1, [2, nil]])\t1.5',
    "Shapes\td\t$Dot\t2",
  ]);
  expect(status).toBe(0);
});

test("--json gives the columns and rows of the named relations", async () => {
  const { stdout } = await project({ "p.dl": plain }).sasy(
    "query",
    "p.dl",
    "Holds",
    "Fails",
    "--no-prelude",
    "--json",
  );
  expect(JSON.parse(stdout).relations).toEqual([
    { name: "Holds", columns: [], rows: [[]] },
    { name: "Fails", columns: [], rows: [] },
  ]);
});

test("a list as deep as it is long is printed", () => {
  const type = { kind: "record", name: "List", fields: [] };
  type.fields.push({ name: "tail", type });
  let list = null;
  for (let length = 0; length < 100_000; length += 1) list = [list];
  expect(formatRow({ name: "L", columns: type.fields }, [list])).toBe(
    `L\t${"[".repeat(100_000)}nil${"]".repeat(100_000)}`,
  );
});

const files = { "policy.dl": policy, "a.jsonl": session(), "b.yaml": yamlSession() };

test.each([
  ["a.jsonl:3", "Authorized\t0\n"],
  ["a.jsonl:5", "Tainted\t()\n"],
  ["b.yaml:6", "Tainted\t()\n"],
])("--at %s sees the facts of that check", async (at, rows) => {
  const { stdout } = await project(files).sasy("query", "policy.dl", "Tainted", "Authorized", "--at", at);
  expect(stdout).toBe(rows);
});

test.each([
  [["Taintd"], "did you mean `Tainted`?"],
  [
    ["Tainted", "--at", "a.jsonl:2"],
    "a.jsonl:2:1: error: no check is on this line; the nearest is on line 3",
  ],
  [["Tainted", "--at", "a.jsonl"], "takes FILE:LINE"],
])("%j is wrong usage", async (args, message) => {
  const { status, stderr } = await project(files).sasy("query", "policy.dl", ...args);
  expect(stderr).toContain(message);
  expect(status).toBe(2);
});

test("a failed operation is status 1, after the rows that are certain", async () => {
  const { status, stdout, stderr } = await project({
    "p.dl": "N(0). N(2).\nQ(6 / n) :- N(n).\n.output Q\n",
  }).sasy("query", "--no-prelude", "p.dl");
  expect(stderr).toMatch(/p\.dl:2:1: error: `Q` may have further rows: .*zero/);
  expect([status, stdout]).toEqual([1, "Q\t3\n"]);
});
