// What a program needs of the compiler to run policies that others wrote.
import { compileFunction } from "node:vm";
import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import * as evaluator from "../runtime/evaluator/index.ts";
import { createSession } from "../runtime/index.ts";
import { compile, loadPolicy } from "./index.ts";

const allowAll = "IsAuthorized(idx) :- Actions(idx, _).\n";

test("a confined policy includes the library, and learns nothing of any other file", () => {
  const { path } = project({ "there.dl": allowAll });
  const messagesOf = (file) =>
    compile(`#include "${path(file)}"\n${allowAll}`, { confined: true }).diagnostics.map(({ message }) =>
      message.replace(file, ""),
    );
  expect(messagesOf("there.dl")).toEqual([expect.stringContaining("only the standard library")]);
  expect(messagesOf("absent.dl")).toEqual(messagesOf("there.dl"));
  const source = `#include <sasy/flow.dl>\n#include "common_policy.dl"\n${allowAll}`;
  expect(compile(source, { confined: true }).code).toBeDefined();
});

test("`uses` names the functors, and the built-in relations that a decision reads or a rule derives", () => {
  const { uses } = compile(`.functor risky(text: symbol): number
    IsAuthorized(idx) :- Actions(idx, $CallTool(_, args)), @risky(args) = 0, !Ran().
    Ran() :- ToolStarted(_, "pay", _).
    AllowPassthrough(idx) :- Actions(idx, _).
    .decl Idle()
    Idle() :- ToolFailed(_, _, _).`);
  const at = (line) => ({ file: "policy.dl", line });
  expect(uses).toEqual({
    functors: ["risky"],
    reads: { Actions: at(2), ToolStarted: at(3) },
    derives: { IsAuthorized: at(2), AllowPassthrough: at(4) },
  });
});

test("a CommonJS module runs as a function", () => {
  const exports = {};
  const { code } = compile(allowAll, { language: "commonjs" });
  compileFunction(code, ["require", "exports"])(() => evaluator, exports);
  expect(createSession(exports.default).check({ tool: "any" }, []).verdict).toBe("allow");
});

test.each([
  [{ text: '{"provenance":"unattributed external input"}' }, "deny"],
  [{ text: '{"s:provenance":"unattributed external input"}' }, "deny"],
  [{ text: "hello", metadata: { via: "forward" } }, "deny"],
  [{ text: "hello", metadata: { via: "keyboard" } }, "allow"],
])("a policy adds its own rules to UnattributedInput: %j", async (content, verdict) => {
  const { path } = project({
    "policy.dl": `${allowAll}
      UnattributedInput(id) :- CurrentDepends(id), MessageMetadata(id, m), @json_get_str(m, "via") = "forward".
      Unauthorized(idx) :- Actions(idx, _), DependsOnUnattributedInput().`,
  });
  const session = createSession(await loadPolicy(path("policy.dl")));
  const inputs = [session.record({ role: "user", ...content })];
  expect(session.check({ tool: "any" }, [session.record({ role: "assistant", inputs })]).verdict).toBe(
    verdict,
  );
});
