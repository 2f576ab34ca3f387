import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../frame/errors.ts";
import { note } from "../../frame/output.ts";
import { distinct, filesUnder, identityOf, isFolder } from "../folders.ts";
import { resemblesSession, sessionFilesAt, sessionFilesBeside } from "../sessions/discover.ts";

/** A policy and the session files to run it on. */
export interface Suite {
  readonly policy: string;
  readonly files: readonly string[];
}

const policyName = "policy.dl";

export function findSuites(args: readonly string[]): Suite[] {
  const policies = args.filter((path) => !isFolder(path) && /\.dl$/i.test(path));
  const paths = args.filter((path) => !policies.includes(path));
  if (policies.length === 0) return merge((paths.length > 0 ? paths : ["."]).flatMap(suitesAt));
  if (paths.length === 0) return merge(policies.map(withFilesBeside));
  const files = sessionFilesAt(paths);
  return merge(policies.map((policy) => ({ policy, files })));
}

function withFilesBeside(policy: string): Suite {
  const files = sessionFilesBeside(policy);
  if (files.length === 0) note(policy, "no session file is beside this policy");
  return { policy, files };
}

function suitesAt(path: string): Suite[] {
  if (!isFolder(path)) {
    const policy = join(dirname(path), policyName);
    if (existsSync(policy)) return [{ policy, files: [path] }];
    throw new InputError(`no ${policyName} is beside this file; name the policy before it`, { file: path });
  }
  const found = filesUnder(path);
  const policies = found.filter((file) => basename(file).toLowerCase() === policyName);
  const folders = new Set(policies.map(dirname));
  for (const file of found.filter((other) => !folders.has(dirname(other))).filter(resemblesSession)) {
    note(file, `skipped, since no ${policyName} is beside it`);
  }
  if (policies.length === 0) note(path, `no ${policyName} is in or under this folder`);
  return policies.map(withFilesBeside);
}

/** Paths may overlap, and each pair of a policy and a file runs once. */
function merge(suites: readonly Suite[]): Suite[] {
  const merged = new Map<string, Suite>();
  for (const { policy, files } of suites) {
    const all = [...(merged.get(identityOf(policy))?.files ?? []), ...files];
    merged.set(identityOf(policy), { policy, files: distinct(all) });
  }
  return [...merged.values()];
}
