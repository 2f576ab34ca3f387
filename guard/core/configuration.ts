import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { domainToASCII } from "node:url";
import { z } from "zod";
import { InputError } from "../../frame/errors.ts";
import type { MetadataFact } from "../../runtime/index.ts";
import { expandHome } from "./paths.ts";
import { type Caller, guardHome, stateFiles, userHome } from "./protocol.ts";
import { parseSettings } from "./settings/parse.ts";

export const builtInGroups: readonly string[] = [
  "data_loss",
  "irreversible",
  "reverse_shell",
  "config_persistence",
  "agent_redirect",
  "curl_sh",
  "exfil",
  "toxic_flow",
  "hidden_unicode",
  "secret_scan",
  "review_gate",
  "dep_scan",
  "public_push",
  "supply_chain",
];

const names = z.array(z.string().trim().min(1));
const server = z.url({ protocol: /^https?$/ }).transform((url) => url.replace(/\/+$/, ""));
const domain = z
  .string()
  .trim()
  .regex(/^(\*?\.)?[\p{L}\p{N}_-][\p{L}\p{N}._-]*$/u, "expected a host name alone, such as example.com")
  .transform((name) => domainToASCII(name.replace(/^\*?\.|\.$/g, "")))
  .refine((name) => name !== "", "expected a valid host name");

const schema = z.strictObject({
  ruleOff: names.default([]),
  ruleOn: names.default([]),
  cooldownDays: z.int().min(0).default(7),
  trustedDomains: z.array(domain).default([]),
  disposableDirs: names.default(["node_modules"]),
  reviewLines: z.int().min(0).default(150),
  observeOnly: z.boolean().default(false),
  policy: z.string().min(1).optional(),
  osvUrl: server.default("https://api.osv.dev"),
  npmRegistry: server.optional(),
  pypiUrl: server.default("https://pypi.org"),
});

export type Configuration = Readonly<z.infer<typeof schema>> & { readonly file: string };

function configurationFile({ environment, managed }: Caller): string {
  return managed ? join(managed, "sasy-guard.json") : join(guardHome(environment), stateFiles.configuration);
}

function requireRootOwned(file: string): void {
  for (const path of [dirname(file), file].filter(existsSync)) {
    const { uid, mode } = statSync(path);
    if (uid !== 0 || mode & 0o022) {
      throw new InputError("a managed install needs this to be owned by root, and writable by nobody else", {
        file: path,
      });
    }
  }
}

/** The configuration as it now stands. No file means the defaults; a broken one throws. */
export function readConfiguration(caller: Caller): Configuration {
  const file = configurationFile(caller);
  if (caller.managed) requireRootOwned(file);
  const present = statSync(file, { throwIfNoEntry: false });
  const result = schema.safeParse(present ? parseSettings(readFileSync(file, "utf8"), file) : {});
  if (!result.success) {
    const problems = result.error.issues.map(({ path, message }) =>
      path.length > 0 ? `${path.join(".")}: ${message}` : message,
    );
    throw new InputError(problems.join("; "), { file });
  }
  const { policy, ruleOn, ruleOff, disposableDirs } = result.data;
  // A user's policy may have groups of its own, so there `configuration.dl` checks the names.
  const unknown = [...ruleOn, ...ruleOff].find((group) => !builtInGroups.includes(group));
  if (unknown !== undefined && policy === undefined) {
    throw new InputError(
      `there is no rule group \`${unknown}\`; the groups are ${builtInGroups.join(", ")}`,
      {
        file,
      },
    );
  }
  const home = userHome(caller.environment);
  return {
    ...result.data,
    file,
    policy: policy && resolve(dirname(file), expandHome(policy, home)),
    disposableDirs: disposableDirs.map((folder) => expandHome(folder, home).replace(/^\.\/|(?<=.)\/+$/g, "")),
  };
}

export function isEnabled({ ruleOn, ruleOff }: Configuration, group: string): boolean {
  return !ruleOff.includes(group) && (ruleOn.length === 0 || ruleOn.includes(group));
}

export function configurationFacts(configuration: Configuration): MetadataFact[] {
  const rows = (relation: string, values: readonly (string | number)[]): MetadataFact[] =>
    values.map((value) => [relation, String(value)]);
  return [
    ...rows("rule_off", configuration.ruleOff),
    ...rows("rule_on", configuration.ruleOn),
    ...rows("cooldown_days", [configuration.cooldownDays]),
    ...rows("review_lines", [configuration.reviewLines]),
    ...rows("trusted_domain", configuration.trustedDomains),
    ...rows("disposable_dir", configuration.disposableDirs),
  ];
}
