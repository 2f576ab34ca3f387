import { existsSync, lstatSync } from "node:fs";
import { dirname, join, posix, relative, resolve, sep } from "node:path";
import { compile } from "../../compiler/index.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { writeAtomically } from "../../frame/files.ts";
import { print, printJson } from "../../frame/output.ts";
import { starterPolicy, starterProgram, starterSessions } from "./starter.ts";

export interface InitOptions extends CommonOptions {
  readonly folder: string;
}

const schema = "node_modules/sasy/dist/session.schema.json";

/** From `folder` to the nearest installed copy, or to where installing the package there would put it. */
function schemaPath(folder: string): string {
  for (let above = resolve(folder); above !== dirname(above); above = dirname(above)) {
    if (existsSync(join(above, schema))) return posix.join(...relative(folder, above).split(sep), schema);
  }
  return schema;
}

export function runInit({ folder, json }: InitOptions): ExitStatus {
  const { code, declarations } = compile(starterPolicy, { file: "policy.dl", language: "js" });
  if (code === undefined || declarations === undefined)
    throw new Error("the starter policy does not compile");
  const files = [
    { name: "policy.dl", text: starterPolicy, purpose: "the rules" },
    { name: "sessions.yaml", text: starterSessions(schemaPath(folder)), purpose: "their tests" },
    { name: "agent.mjs", text: starterProgram, purpose: "a program that checks a call" },
    { name: "policy.dl.mjs", text: code, purpose: "the compiled policy, which it imports" },
    { name: "policy.dl.d.mts", text: declarations, purpose: "its types" },
  ].map((file) => ({ ...file, path: join(folder, file.name) }));

  const taken = files.find(({ path }) => lstatSync(path, { throwIfNoEntry: false }));
  if (taken !== undefined) {
    throw new InputError("this file exists, so nothing was written; name another folder", {
      file: taken.path,
    });
  }
  for (const { path, text } of files) writeAtomically(path, text);

  if (json) printJson({ files: files.map(({ path }) => path) });
  else {
    for (const { name, purpose } of files) print(`wrote ${join(folder, name.padEnd(16))} ${purpose}`);
    print(`\nNext${folder === "." ? "" : `, in ${folder}`}:\n  npx sasy test\n  node agent.mjs`);
  }
  return exitStatus.fine;
}
