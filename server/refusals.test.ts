import { expect, test } from "vitest";
import { allowAll, serveInProcess } from "./testing/client.ts";

test("a call needs a key, but for the health check", async () => {
  const { call, connection, session } = await serveInProcess();
  for (const name of ["CheckToolCall", "SetPolicy", "RegisterComputations", "GetTrace"]) {
    await expect(call(name, {}, {})).rejects.toThrow(/^UNAUTHENTICATED.*no API key/);
    await expect(call(name, {}, { "x-api-key": "wrong" })).rejects.toThrow(/^UNAUTHENTICATED.*does not know/);
  }
  expect(await call("RegisterComputations", {}, { authorization: `Bearer ${connection.apiKey}` })).toEqual({
    ids: [],
  });
  expect(await call("Check", {}, {})).toEqual({ status: 1 });
  await expect(call("Check", { service: "Absent" }, {})).rejects.toThrow(/^NOT_FOUND/);

  for (const name of ["ProxyHTTP", "GetCredentials", "GetSpan", "RegisterEvents", "GetEvaluatorStatus"]) {
    await expect(call(name)).rejects.toThrow(`UNIMPLEMENTED: this server does not implement ${name}: `);
  }
  await expect(session("").bind(allowAll)).rejects.toThrow(/tenant-wide/);
  await expect(call("CheckToolCall", Buffer.from([0x1a, 0xff]))).rejects.toThrow(/could not be decoded/);
});
