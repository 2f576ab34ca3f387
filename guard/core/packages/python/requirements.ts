// Requirements, one at a time and in files.
import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { readText } from "../files.ts";
import { normalName, standardRange } from "./names.ts";

export interface Requirement {
  /** Empty for a path or URL that comes without one. */
  readonly name: string;
  /** Empty for any version. */
  readonly range: string;
  readonly extras: readonly string[];
  readonly marker?: string | undefined;
  /** The folder or archive on this machine that it comes from. */
  readonly path?: string | undefined;
  /** The URL of the one index that it comes from. */
  readonly index?: string | undefined;
  /** Why it cannot be looked up. */
  readonly problem?: string | undefined;
  /** The version that a lockfile gives it. */
  readonly locked?: string | undefined;
  readonly isIncidental?: boolean;
}

export const notFromPyPi = "it does not come from PyPI";

const named = /^([a-z0-9][\w.-]*)\s*(?:\[([^\]]*)\])?\s*(?:\(?([<>=!~][^()]*)\)?|@\s*(.+))?$/is;

function extrasIn(list = ""): string[] {
  return (list.match(/[\w.-]+/g) ?? []).map(normalName);
}

/** Reads `requests[socks]>=2`, `.[dev]` or `name @ URL`. A path is relative to `folder`. */
export function parseRequirement(text: string, folder: string): Requirement {
  const [, written = "", marker] = /^\s*([^;]*?)\s*(?:;(.*))?$/s.exec(text) ?? [];
  const isArchive = /^[^@]*\.(whl|zip|tar\.gz)(\[.*\])?$/.test(written);
  const [, name = "", extras, range, at] = (isArchive ? undefined : named.exec(written)) ?? [];
  const plain = { name: normalName(name), range: "", extras: extrasIn(extras), marker };
  if (name !== "" && !/[/:]|^\./.test(at ?? "")) return { ...plain, range: standardRange(range ?? at ?? "") };

  const [, place = "", more] = /^(.*?)(?:\[([^\]]*)\])?$/s.exec(at ?? written) ?? [];
  const local = place.replace(/^file:(\/\/)?(\/?\$\{PROJECT_ROOT\}|\{root:uri\})?|^\{root:uri\}/, (all) =>
    all.includes("{") ? "." : "",
  );
  const isPath = !/[$`]|^[\w+]+:|^\w+@/.test(local) && (isArchive || /^\.|\//.test(local));
  if (isPath)
    return { ...plain, extras: extrasIn(extras ?? more), path: resolve(folder, local.replace(/#.*/, "")) };
  return {
    ...plain,
    name: plain.name || text,
    problem: place.includes(":") ? notFromPyPi : "it is not a plain requirement",
  };
}

export interface RequirementsFile {
  readonly requirements: Requirement[];
  /** They narrow versions and install nothing. */
  readonly constraints: Requirement[];
  /** Its other options, such as those that name indexes. */
  readonly options: { name: string; value: string }[];
}

/** The paths of packages are relative to `cwd`, and those of further files to the file that names them. */
export function readRequirements(file: string, cwd: string, seen = new Set<string>()): RequirementsFile {
  const found: RequirementsFile = { requirements: [], constraints: [], options: [] };
  if (seen.has(file)) return found;
  seen.add(file);
  if (!existsSync(file)) throw new Error(`${file} does not exist`);
  for (const written of readText(file)
    .replace(/\\\r?\n/g, "")
    .split(/\r\n?|\n/)) {
    const line = written.replace(/(^|\s)#.*/s, "").trim();
    const [, long, letter, quoted = ""] = /^(?:--([\w-]+)|-(\w))[=\s]*(.*)$/s.exec(line) ?? [];
    const [name, value] = [long ?? letter, quoted.replace(/^(["'])(.*)\1$/, "$2")];
    if (name === undefined) {
      if (line !== "") found.requirements.push(parseRequirement(line.replace(/\s--\w.*/s, ""), cwd));
    } else if (name === "e" || name === "editable")
      found.requirements.push(parseRequirement(asPath(value), cwd));
    else if (["r", "requirement", "c", "constraint"].includes(name)) {
      const nested = readRequirements(resolve(dirname(file), value), cwd, seen);
      found[name.startsWith("r") ? "requirements" : "constraints"].push(...nested.requirements);
      found.constraints.push(...nested.constraints);
      found.options.push(...nested.options);
    } else found.options.push({ name, value });
  }
  return found;
}

/** What follows `-e` is a folder even without a slash. */
export function asPath(editable: string): string {
  return /^[\w-]+(\[.*\])?$/.test(editable) ? `./${editable}` : editable;
}
