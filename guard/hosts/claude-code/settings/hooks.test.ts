import { expect, test } from "vitest";
import { handlersIn, isOurs, withoutHooks } from "../../../core/settings/hook-file.ts";
import { parseSettings } from "../../../core/settings/parse.ts";
import { hookedEvents, withHooks } from "./hooks.ts";

const file = "settings.json";
const theirs = {
  hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "audit.sh" }] }] },
};
const handlersOf = (text: string) => handlersIn(parseSettings(text, file));

test.for([
  "{}",
  '{"model":"opus"}',
  '{\n\t"env": { "BIG": 12345678901234567890, "E": "\\u00e9" }\n}\n',
  '\uFEFF{\r\n    "model": "opus"\r\n}\r\n',
  '{"url": "https://a.example/*, ]"}',
  JSON.stringify(theirs),
  JSON.stringify({ ...theirs, model: "opus" }, undefined, 2),
])("installing twice and uninstalling twice gives back %j", (text) => {
  const installed = withHooks(text, file, undefined);
  expect(
    handlersOf(installed)
      .filter(isOurs)
      .map(({ event }) => event)
      .sort(),
  ).toEqual(hookedEvents.toSorted());
  expect(handlersOf(installed).filter((handler) => !isOurs(handler))).toEqual(handlersOf(text));
  expect(withHooks(installed, file, undefined)).toBe(installed);
  expect(withoutHooks(installed, file)).toBe(text);
  expect(withoutHooks(text, file)).toBe(text);
});

test("the hooks can be removed from a file that has since gained comments and a final comma", () => {
  const annotated = (text: string) =>
    text.replace('"opus"', '"opus" /* mine */').replace(/\n}/, ", // too\n}");
  const before = '{\n  "model": "opus"\n}\n';
  expect(withoutHooks(annotated(withHooks(before, file, undefined)), file)).toBe(annotated(before));
});

test("a new file is plain JSON, and its gate blocks if the guard cannot run", () => {
  const [{ hooks }] = JSON.parse(withHooks("", file, undefined)).hooks.PreToolUse;
  expect(hooks).toEqual([
    expect.objectContaining({ onFailure: "block", command: expect.stringMatching(/ hook \|\| exit 2$/) }),
  ]);
});

test("a hook of an earlier installation is replaced, and its neighbour stays", () => {
  const hooks = [{ command: "/old/bin/sasy-guard hook" }, { command: "echo sasy-guard" }];
  const installed = withHooks(JSON.stringify({ hooks: { PreToolUse: [{ hooks }] } }), file, undefined);
  expect(installed).not.toContain("/old/");
  expect(JSON.parse(withoutHooks(installed, file))).toEqual({
    hooks: { PreToolUse: [{ hooks: hooks.slice(1) }] },
  });
});

test("a folder's name stays one word of the command", () => {
  expect(handlersOf(withHooks("", file, "/a b/$(it's)"))[0].hook.command).toContain(
    String.raw`--managed '/a b/$(it'\''s)'`,
  );
});

test.for([
  ['{"model": ', "not valid JSON"],
  ['{\n  "model": "opus" // mine\n}\n', "because of this comment"],
  ["/* empty */", "because of this comment"],
  ['{"allow": ["a",]}', "because of this final comma"],
  ['{"hooks": []}', "`hooks` must be an object"],
  ['{"hooks": {"PreToolUse": {}}}', "must be a list"],
  ['{"hooks": {}, "hooks": {}}', "appears twice"],
])("%s is refused", ([text, cause]) => {
  expect(() => withHooks(text, file, undefined)).toThrow(cause);
});
