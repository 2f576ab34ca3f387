import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import { allowAll, factsOf, serve, serveInProcess, snapshot, taintPolicy } from "./testing/client.ts";
import { keys, keysFile } from "./testing/keys.ts";

const listed = `// @deny_message: unlisted
IsAuthorized(idx) :- Actions(idx, $CallTool(tool, _)), PolicyMetadata("tool", tool, _).`;
const saying = (text) => `${allowAll}DenialReason(idx, "block", "${text}", "") :- Actions(idx, _).`;

test("binding again replaces the settings, and ending drops all but the messages", async () => {
  const { session, stop, place } = await serveInProcess();
  const chat = session("chat");
  const [, reply] = await chat.taint();
  await expect(chat.check("a")).rejects.toThrow(/^FAILED_PRECONDITION.*no policy/);
  const allowed = async () => {
    const verdicts = await Promise.all(["a", "b", "c"].map((tool) => chat.verdict(tool)));
    return ["a", "b", "c"].filter((_, index) => verdicts[index] === "allow").join("");
  };
  await chat.bind(listed, [["tool", "a"]]);
  await chat.addFacts(["tool", "c"]);
  expect(await allowed()).toBe("ac");
  await chat.bind(listed, [["tool", "b"]]);
  expect(await allowed()).toBe("bc");
  expect(await chat.end()).toEqual({ wasActive: true });
  expect(await chat.end()).toEqual({ wasActive: false });
  await expect(chat.check("a")).rejects.toThrow(/^FAILED_PRECONDITION/);
  await chat.bind(listed);
  expect(await allowed()).toBe("");
  place.write("policy.dl", listed);
  await chat.end();
  expect((await place.sasy("test", "policy.dl", ".sasy-server/sessions/chat.jsonl")).stdout).toBe(
    "9 passed, 0 failed\n",
  );

  await chat.bind(taintPolicy);
  expect(await chat.verdict("publish", [reply])).toBe("This draws on a secret");
  await stop();
});

test("a policy sees the caller, the action's facts, and the very IDs that the client has", async () => {
  const { session } = await serveInProcess();
  const chat = session("chat");
  await chat.bind(`IsAuthorized(idx) :- Actions(idx, _), ActionMetadata(idx, "about", id, _), Current(id),
      MessageMetadata(id, "{ }"), Principal("client"), TenantId("default"), Entity("ana"), HasRole("observability-writer").
    ApplyTransform(idx, "redact") :- Actions(idx, _).`);
  const [id] = await chat.resolve(snapshot({ id: "a", metadata: "{ }" }));
  const metadata = factsOf([["about", id]]);
  expect(await chat.check("any", [id], { metadata, entity: "ana" })).toMatchObject({
    authorized: true,
    transformIds: ["redact"],
  });
  expect((await chat.check("any", [id], { metadata })).denialTrace.reasons).toMatchObject([
    { reasonType: 3 },
  ]);
});

test("an upload is told of its errors, and of what the protocol cannot give it", async () => {
  const { session, call, stderr, place } = await serveInProcess();
  const chat = session("chat");
  await chat.bind(allowAll);
  place.write("secret.dl", "Hush(1).");
  for (const [source, message] of [
    ["IsAuthorized(idx) :- Action(idx, _).", /policy.dl:1:22: error.*Action/s],
    [`#include "${place.path("secret.dl")}"`, /may include only the standard library/],
    ['.include "secret.dl"', /may include only the standard library/],
    ["#include <sasy/../../package.json>", /error/],
    [`${allowAll}Flow_Sink("secret", "send").`, /write `.include <sasy/],
    ['IsAuthorized(idx) :- Actions(idx, _), @llm_check_fn("a", "b") = 1.', /no body for `@llm_check_fn`/],
  ]) {
    expect(await chat.bind(source)).toMatchObject({
      accepted: false,
      errorOutput: expect.stringMatching(message),
    });
    expect(await call("ValidatePolicy", { policySource: source })).toEqual({
      valid: false,
      errorOutput: expect.stringMatching(message),
    });
  }
  await expect(chat.bind(" ".repeat(2 ** 20 + 1))).rejects.toThrow(/^RESOURCE_EXHAUSTED/);
  expect(await chat.verdict("any")).toBe("allow");

  const { accepted, errorOutput } = await chat.bind(`${allowAll}
    Unauthorized(idx) :- Actions(idx, $CallTool(t, _)), (ToolStarted(_, t, _); ToolFailed(_, t, _)).
    AllowPassthrough(idx) :- Actions(idx, _).`);
  expect(accepted).toBe(true);
  expect(errorOutput).toMatch(
    /dl:3: warning.*ToolStarted.*dl:3: warning.*ToolFailed.*dl:4: warning.*AllowPassthrough/s,
  );
  await expect.poll(stderr).toContain("AllowPassthrough");
  expect(await chat.bind(`.include <sasy/context.dl>\n${allowAll}`)).toMatchObject({ message: "accepted" });
});

test("functors come from the operator, and uploaded C++ is ignored", async () => {
  const place = project({ "mine.ts": "export const size = (text: string): number => text.length;" });
  const { call, session } = await serve(["--functors", "mine.ts"], place);
  const upload = (name) =>
    call("SetPolicy", {
      policySource: `.functor ${name}(text: symbol): number\nIsAuthorized(idx) :- Actions(idx, $CallTool(t, _)), @${name}(t) < 3.`,
      functorSource: "#error never compiled",
      scope: { session: { sessionId: "chat" } },
    });
  expect(await upload("size")).toMatchObject({ accepted: true, message: expect.stringContaining("C++") });
  expect(await session("chat").verdict("ab")).toBe("allow");
  expect(await session("chat").verdict("abc")).not.toBe("allow");
  for (const name of ["weight", "toString"])
    expect((await upload(name)).errorOutput).toContain(`no body for \`@${name}\``);
});

test("a default is for later sessions of its tenant, and a forced one for live sessions too", async () => {
  const place = project({
    "keys.yaml": keysFile,
    "policy.dl": '#include "part.dl"',
    "part.dl": saying("file"),
  });
  const files = { keys: "keys.yaml", policy: "policy.dl" };
  let server = await serveInProcess(files, place);
  const verdicts = (key, ...names) =>
    Promise.all(names.map((name) => server.as(key).session(name).verdict("any")));
  expect(await verdicts(keys.ana, "early")).toEqual(["file"]);
  await expect(server.as(keys.ana).session("early").bind(allowAll)).rejects.toThrow(
    /^PERMISSION_DENIED.*admin/,
  );
  await expect(server.as(keys.ana).upload(allowAll, { force: {} })).rejects.toThrow(
    /^PERMISSION_DENIED.*admin/,
  );

  await server.as(keys.admin).upload(saying("default"), { default: {} });
  await server.as(keys.admin).session("own").bind(saying("own"));
  expect(await verdicts(keys.ana, "early", "late")).toEqual(["file", "default"]);
  await server.as(keys.admin).upload(saying("forced"), { force: {} });
  expect(await verdicts(keys.ana, "early", "late")).toEqual(["forced", "forced"]);
  expect(await verdicts(keys.outsider, "early")).toEqual(["file"]);

  await server.stop();
  server = await serveInProcess(files, place);
  expect(await verdicts(keys.admin, "own", "new")).toEqual(["forced", "forced"]);
  await server.stop();
  place.write("part.dl", saying("edited"));
  server = await serveInProcess(files, place);
  expect(await verdicts(keys.ana, "early", "newest")).toEqual(["forced", "edited"]);
  expect(await verdicts(keys.outsider, "early")).toEqual(["edited"]);
});

test("the operator hears once when an unattributed message reaches a policy that would miss it", async () => {
  const { session, stop, stderr } = await serveInProcess();
  const careful = `${taintPolicy}Unauthorized(idx) :- Actions(idx, _), DependsOnUnattributedInput().`;
  const text = '{"s:provenance":"unattributed external input"}';
  for (const [name, policy] of Object.entries({
    careful,
    plain: allowAll,
    blind: taintPolicy,
    again: taintPolicy,
  })) {
    await session(name).bind(policy);
    await session(name).resolve(snapshot({ id: "old", text }));
  }
  await stop();
  expect(stderr().match(/session "\w+" was given/g)).toEqual(['session "blind" was given']);
});
