import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { configurationFacts, isEnabled, readConfiguration } from "../core/configuration.ts";

function read(content?: string | Uint8Array) {
  const { folder } = project(content === undefined ? {} : { "config.json": content });
  return readConfiguration({ environment: { SASY_HOME: folder, HOME: "/home/me" } });
}

test.for([undefined, "", "{}", "\uFEFF// nothing yet\r\n{\r\n}\r\n"])("%j means the defaults", (content) => {
  expect(configurationFacts(read(content))).toEqual([
    ["cooldown_days", "7"],
    ["review_lines", "150"],
    ["disposable_dir", "node_modules"],
  ]);
});

test("names and paths are taken as people write them", () => {
  const fields = {
    trustedDomains: [" *.Example.COM.", "bücher.example"],
    disposableDirs: ["./dist/", "~/tmp"],
    policy: "~/my.dl",
  };
  expect(read(JSON.stringify(fields))).toMatchObject({
    trustedDomains: ["example.com", "xn--bcher-kva.example"],
    disposableDirs: ["dist", "/home/me/tmp"],
    policy: "/home/me/my.dl",
  });
});

test("`ruleOn` leaves only its groups, and `ruleOff` beats it", () => {
  const configuration = read('{"ruleOn": ["exfil", "curl_sh"], "ruleOff": ["curl_sh"],}');
  expect(["exfil", "curl_sh", "data_loss"].map((group) => isEnabled(configuration, group))).toEqual([
    true,
    false,
    false,
  ]);
});

test.for([
  ['{"ruleOf": []}', "ruleOf"],
  ['{"ruleOn": ["exfill"]}', "no rule group `exfill`"],
  ['{"ruleOff": "exfil"}', "ruleOff"],
  ['{"cooldownDays": -1}', "cooldownDays"],
  ['{"observeOnly": "false"}', "observeOnly"],
  ['{"trustedDomains": ["https://example.com/a"]}', "a host name alone"],
  ['{"osvUrl": "osv.example"}', "osvUrl"],
  ["[]", "expected a JSON object"],
  ["{ruleOff: []}", "not valid JSON"],
  [Buffer.from("\uFEFF{}", "utf16le"), "UTF-16"],
] as const)("%s is refused, with its cause", ([content, cause]) => {
  expect(() => read(content)).toThrow(cause);
});

test.runIf(process.getuid?.() === 0)("a managed install reads root's file in place of the user's", () => {
  const { folder } = project({
    "sasy-guard.json": '{"reviewLines": 5}',
    "config.json": '{"observeOnly": true}',
  });
  const configuration = readConfiguration({ environment: { SASY_HOME: folder }, managed: folder });
  expect(configuration).toMatchObject({ reviewLines: 5, observeOnly: false });
});

test("a managed install refuses a file that others can write", () => {
  const { folder, path } = project({ "sasy-guard.json": "{}" });
  chmodSync(path("sasy-guard.json"), 0o666);
  expect(() => readConfiguration({ environment: {}, managed: folder })).toThrow("owned by root");
});
