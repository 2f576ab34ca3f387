// Reads manifests, lockfiles and settings. A missing file is empty; a broken one throws, since it may ask for anything.
import { existsSync, readFileSync } from "node:fs";
import { parse as parseIni } from "ini";
import { parse as parseToml, TomlError } from "smol-toml";
import { parseAllDocuments } from "yaml";
import { type JsonObject, objectOf } from "../json.ts";
import { parseSettings } from "../settings/parse.ts";

export function readText(file: string): string {
  const text = existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : "";
  if (text.includes("\0")) throw new Error(`${file} looks like UTF-16`);
  return text;
}

/** bun and deno take comments and final commas. */
export function readJson(file: string): JsonObject {
  return parseSettings(readText(file), file);
}

export function readToml(file: string, text = readText(file)): JsonObject {
  try {
    return parseToml(text);
  } catch (error) {
    throw error instanceof TomlError ? new Error(`${file}:${error.line} is not valid TOML`) : error;
  }
}

export function readYamlDocuments(file: string): JsonObject[] {
  // The check for repeated keys is quadratic, and a lockfile has thousands.
  return parseAllDocuments(readText(file), { uniqueKeys: false, merge: true, schema: "failsafe" }).map(
    (document) => {
      const [error] = document.errors;
      if (error) throw new Error(`${file}:${error.linePos?.[0].line} is not valid YAML`);
      return objectOf(document.toJS());
    },
  );
}

/** Every scalar is a string, so that the version 1.10 stays what it is. */
export function readYaml(file: string): JsonObject {
  return readYamlDocuments(file)[0] ?? {};
}

export function readIni(file: string, text = readText(file)): JsonObject {
  return parseIni(text);
}

/** The table at a path of keys, or an empty one. */
export function tableAt(value: unknown, ...keys: string[]): JsonObject {
  return keys.reduce((table, key) => objectOf(table[key]), objectOf(value));
}

/** The strings of a list, or a string alone. */
export function stringsOf(value: unknown): string[] {
  return [value].flat().filter((each) => typeof each === "string");
}
