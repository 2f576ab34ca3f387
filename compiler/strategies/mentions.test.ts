import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createSession } from "../../runtime/index.ts";
import { mentions } from "../../stdlib/functors/mentions.ts";
import { keysOfText, keysOfValue } from "../../stdlib/functors/mentions-index.ts";
import { instantiate } from "../load.ts";
import { analysed } from "../testing/analysed.ts";
import { compareDecisions } from "../testing/compare.ts";
import { runs, timeout } from "../testing/runs.ts";

const start = `
  #include <sasy/context.dl>
  IsAuthorized(idx) :- Actions(idx, _).
  .decl Call(idx: unsigned, args: symbol)
  Call(idx, args) :- Actions(idx, $CallTool("mail", args)).`;

/** Each denies a mail to an address that a message in context mentions. */
const wordings = {
  "a field of the request": `Unauthorized(idx) :- Call(idx, args),
    Context_Message(id), SentMessage(id, m), @mentions(m.contents, args.to) = 1.`,
  "a helper": `
    Said(to) :- Call(_, args), to = args.to[_], CurrentDepends(id), SentMessage(id, m), @mentions(m.contents, to) = 1.
    Unauthorized(idx) :- Call(idx, args), Said(args.to).`,
  "a field of the message": `Unauthorized(idx) :- Call(idx, args),
    CurrentDepends(id), SentMessage(id, m), @mentions(m.contents.text, args.to) = 1.`,
  "a count": `Unauthorized(idx) :- Call(idx, args), to = @json_get_str(args, "to"),
    n = count : { CurrentDepends(id), SentMessage(id, m), @mentions(m.contents, to) = 1 }, n = 1.`,
  "a comparison": `Unauthorized(idx) :- Call(idx, args),
    CurrentDepends(id), SentMessage(id, m), @mentions(m.contents, args.to) > 0.`,
  "the text from the request": `Unauthorized(idx) :- Call(idx, args),
    CurrentDepends(id), SentMessage(id, m), @mentions(args.to, m.contents.text) = 1.`,
};

const pieces = fc.constantFrom(
  "ana",
  "Bo",
  "1",
  "s",
  "@",
  "x.com",
  ".",
  ",",
  " ",
  " ",
  "/",
  "://",
  "'",
  "-",
  "请",
);
const texts = fc.array(pieces, { maxLength: 6 }).map((parts) => parts.join(""));

test("a text that mentions a value has exactly one of its keys", () => {
  fc.assert(
    fc.property(texts, texts, texts, (before, value, after) => {
      const text = before + value + after;
      fc.pre(mentions(text, value) === 1);
      expect(keysOfValue(value).filter((key) => keysOfText(text).includes(key))).toHaveLength(1);
    }),
    runs(2000),
  );
});

test("a text with too many words takes two keys, and is still found", () => {
  const keys = keysOfText(Array.from({ length: 60_000 }, (_, n) => `w${n}`).join(" "));
  expect(keys).toHaveLength(2);
  expect(keysOfValue("w7").filter((key) => keys.includes(key))).toHaveLength(1);
});

describe.each(Object.entries(wordings))("@mentions with %s", (_, rules) => {
  const program = analysed(start + rules);

  test("costs the same however many messages do not mention the value", async () => {
    const session = createSession(await instantiate(program), { limits: { work: 600 } });
    const say = (text, inputs) =>
      session.record({ role: "assistant", text: JSON.stringify({ text }), inputs });
    let last = say("ana@x.com", []);
    for (let count = 0; count < 3000; count++) last = say(`person${count}@x.com`, [last]);
    const kinds = (to) =>
      session.check({ tool: "mail", args: { to } }, [last]).reasons.map(({ kind }) => kind);
    expect([kinds("ana@x.com"), kinds("bo@x.com")]).toEqual([["block"], []]);
  });

  test("decides as the interpreter does, on failures too", { timeout }, async () => {
    const maybe = fc.option(fc.oneof(pieces, texts), { nil: undefined, freq: 8 });
    const cases = fc.sample(fc.tuple(fc.array(maybe, { minLength: 2, maxLength: 5 }), maybe), runs(150));
    const events = cases.flatMap(([said, to]) => [
      { type: "session", version: 1, principal: "local" },
      ...said.map((text, at) => ({
        type: "message",
        id: `m${at}`,
        role: "assistant",
        text: JSON.stringify({ text }),
        inputs: at > 0 ? [`m${at - 1}`] : [],
      })),
      ...[to, said[0]].map((value) => ({
        type: "check",
        action: { tool: "mail", args: value === undefined ? {} : { to: value } },
        inputs: [`m${said.length - 1}`],
      })),
    ]);
    const decisions = await compareDecisions(program, events);
    expect(new Set(decisions.map(({ verdict }) => verdict))).toEqual(new Set(["allow", "deny"]));
  });
});
